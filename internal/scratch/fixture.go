package scratch

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
)

// Spellings are the ways in which people save a file.
var Spellings = map[string]func(string) string{
	"as written":      func(text string) string { return text },
	"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"blank last line": func(text string) string { return text + "      \n" },
	"byte-order mark": func(text string) string { return "\uFEFF" + text },
	"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	},
}

// Header holds the lines above a fixture's files, by their first word.
type Header map[string][]string

// Words returns the words of all lines that start with a verb.
func (h Header) Words(verb string) []string { return strings.Fields(strings.Join(h[verb], " ")) }

// Exactly fails the test unless a verb's words are the given ones, in any order.
func (h Header) Exactly(t testing.TB, verb string, got []string) {
	t.Helper()
	missing, extra := without(h.Words(verb), got), without(got, h.Words(verb))
	if len(missing)+len(extra) > 0 {
		t.Errorf("%s lacks %v and also has %v", verb, missing, extra)
	}
}

// Among fails the test unless each of a verb's lines is among the given ones.
func (h Header) Among(t testing.TB, verb string, got []string) {
	t.Helper()
	missing := without(h[verb], got)
	if len(missing) > 0 {
		t.Errorf("no %s %q among %q", verb, missing, got)
	}
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(others, name) })
}

// Fixtures lays out each txtar archive that a pattern names as a repository, in every spelling, and checks it.
func Fixtures(t *testing.T, pattern string, check func(t *testing.T, dir string, want Header)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want := Header{}
		for line := range strings.Lines(string(archive.Comment)) {
			verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			want[verb] = append(want[verb], rest)
		}
		for spelling, spell := range Spellings {
			t.Run(filepath.Base(path)+"/"+spelling, func(t *testing.T) {
				Home(t)
				files := Git(append(want["remote"], Origin)[0])
				for _, file := range archive.Files {
					files[file.Name] = spell(string(file.Data))
				}
				check(t, Repository(t, files), want)
			})
		}
	}
}

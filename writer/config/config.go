// Package config reads and prints the file in which decisions are written down. trustmap never writes that file, and
// never looks for one in a repository.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"trustmap/internal/textfile"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// File is what a config file says.
type File struct {
	Path      string
	Orgs      []writer.OrgDecisions // by name
	Sentences map[string][]string   // by list
}

// The values of scope.
const (
	userScope    = "user"
	projectScope = "project"
)

// Load reads the file at a path, or else the user's own, which need not exist.
func Load(path string) (File, error) {
	isNamed := path != ""
	if !isNamed {
		path = defaultPath()
	}
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) && !isNamed {
		return File{}, nil
	} else if err != nil {
		return File{}, fmt.Errorf("%s: %w", settings.Short(path), textfile.Cause(err))
	}
	file, err := Parse(text)
	if err != nil {
		return File{}, fmt.Errorf("%s:%w", settings.Short(path), err)
	}
	file.Path = path
	return file, nil
}

// defaultPath takes no relative folder, which could lie in a repository. Without a home it is empty.
func defaultPath() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(home, ".config")
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "trustmap", "config.toml")
}

// Parse reads a config file's text. An unknown key or a refused value is an *Invalid.
func Parse(text string) (File, error) {
	var top map[string]toml.Primitive
	meta, err := toml.Decode(text, &top)
	if err != nil {
		return File{}, syntaxError(err)
	}
	p := &parser{text: text, meta: meta}
	file := File{Sentences: map[string][]string{}}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		switch key {
		case "org":
			p.eachKey(field{key, top[key]}, func(org field) { file.Orgs = p.withOrg(file.Orgs, org) })
		case "sentences":
			p.eachKey(field{key, top[key]}, func(list field) { file.Sentences[list.key] = p.sentences(list) })
		default:
			p.unknown(field{key, top[key]}, `org."HOST/NAME" and sentences`)
		}
	}
	p.refuseContradictions(file.Orgs)
	return file, p.fault()
}

func (p *parser) withOrg(orgs []writer.OrgDecisions, table field) []writer.OrgDecisions {
	org, err := target.ParseOrg(table.key)
	if err != nil {
		p.refuse(table, "", fmt.Errorf(`%w, and in quotes: [org."github.com/acme"]`, err))
		return orgs
	}
	if slices.ContainsFunc(orgs, func(other writer.OrgDecisions) bool { return other.Org == org }) {
		p.refuse(table, "", fmt.Errorf("%s has a table already", org.Name))
	}
	decisions := writer.OrgDecisions{Org: org}
	p.eachKey(table, func(f field) {
		switch f.key {
		case "name":
			decisions.Name = p.word(f, entry.CheckOrgName)
		case "domains":
			for _, domain := range p.targets(f, target.ParseDomain) {
				decisions.Domains = append(decisions.Domains, domain.Name)
			}
		case "trust":
			decisions.Trust = p.targets(f, ParseTrusted)
		case "skip":
			decisions.Skip = p.targets(f, target.Parse)
			p.skips = append(p.skips, skipList{f, decisions.Skip})
		case "scope":
			decisions.IsScoped = p.word(f, checkScope) == projectScope
		default:
			p.unknown(f, "name, domains, trust, skip and scope")
		}
	})
	return append(orgs, decisions)
}

func checkScope(scope string) error {
	if scope != userScope && scope != projectScope {
		return fmt.Errorf("it must be %q or %q", userScope, projectScope)
	}
	return nil
}

func (p *parser) sentences(list field) []string {
	if !slices.Contains(settings.Lists, list.key) {
		p.unknown(list, entry.List(settings.Lists))
		return nil
	}
	var sentences []string
	for _, typed := range p.words(list) {
		sentence, _, err := Sentence(list.key, typed)
		if err != nil {
			p.refuse(list, typed, fmt.Errorf("%s: %w", list.key, err))
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// skipList is a skip key with its targets.
type skipList struct {
	field
	targets []target.Target
}

func (p *parser) refuseContradictions(orgs []writer.OrgDecisions) {
	var trusted []target.Target
	for _, org := range orgs {
		trusted = append(trusted, org.Trust...)
	}
	for _, list := range p.skips {
		if t, ok := Contradiction(trusted, list.targets); ok {
			p.refuse(list.field, t.Name, fmt.Errorf("%s is both trusted and skipped", t.Name))
		}
	}
}

// Contradiction returns a skipped target that is also to be trusted, itself or from above.
func Contradiction(trust, skip []target.Target) (target.Target, bool) {
	for _, skipped := range skip {
		includes := func(t target.Target) bool { return t.Name == skipped.Name || target.Covers(t.Name, skipped.Name) }
		if slices.ContainsFunc(trust, includes) {
			return skipped, true
		}
	}
	return target.Target{}, false
}

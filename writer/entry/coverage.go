package entry

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// Coverage is what the entries that trustmap did not write already name. It looks at identifiers alone, which are
// the same in every language.
type Coverage struct {
	names    table.Words
	patterns []string
	texts    []string
}

// Identifiers returns the words of a text that could be names: runs of the characters that targets are made of.
func Identifiers(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool {
		isPlain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		return !isPlain && !strings.ContainsRune("*.:/-_@~", c)
	})
	for i, word := range words {
		if strings.HasPrefix(word, "**") && !strings.HasPrefix(word, "**.") { // Markdown's bold
			word = strings.TrimSuffix(strings.TrimRight(word[2:], ".:"), "**")
		}
		words[i] = strings.TrimLeft(strings.TrimRight(word, ".:-_"), "-_:")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// CoverageOf reads entries.
func CoverageOf(texts []string) *Coverage {
	c := &Coverage{names: table.Words{}, texts: texts}
	for _, text := range texts {
		for _, word := range Identifiers(strings.ToLower(text)) {
			if strings.ContainsAny(word, "-.:0123456789") { // a plain word is prose, even where a bucket has that name
				c.add(word)
			}
		}
	}
	return c
}

func (c *Coverage) add(word string) {
	word = strings.TrimSuffix(strings.TrimSuffix(word, "/*"), "/")
	c.names[word] = ""
	t, err := target.ParseTrusted(word)
	switch scheme, name, _ := strings.Cut(word, "://"); {
	case err != nil && len(scheme) == 2 && len(strings.Trim(name, "*")) > 2 && strings.Contains(name, "*"):
		c.patterns = append(c.patterns, word)
	case err != nil:
	case t.IsWildcard():
		c.patterns = append(c.patterns, t.Name)
	case t.Kind == target.SourceControl && !strings.HasSuffix(word, "/"+t.Identity().Label) && t.Identity().Platform != nil:
		// One repository is not its whole org.
	default:
		c.names[t.Name] = ""
		if t.Identity().Platform == nil && !strings.HasSuffix(word, ".git") {
			c.names[t.Host()] = "" // ci.acme.com/jobs names the host too
		}
	}
}

// Covers reports whether an entry names a target, or has a pattern that includes it.
func (c *Coverage) Covers(t target.Target) bool {
	if c.names.Has(t.Name, t.ID()) {
		return true
	}
	return slices.ContainsFunc(c.patterns, func(pattern string) bool {
		return target.Covers(pattern, t.Name) || t.Kind == target.Bucket && pattern[0] != '*' && table.Match(pattern, t.Name)
	})
}

// States reports whether an entry of the claim's slot already gives its fact.
func (c *Coverage) States(fact Claim) bool {
	return slices.ContainsFunc(c.texts, func(text string) bool {
		return Label(text) == string(fact.Slot) && strings.Contains(text, fact.Subject)
	})
}

// Label returns the label that an entry starts with, plain or in bold.
func Label(text string) string {
	label, _, ok := strings.Cut(text, ":")
	if !ok || len(label) > 60 {
		return ""
	}
	return strings.Trim(label, "*- ")
}

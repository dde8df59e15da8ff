package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"trustmap/internal/secret"
	"trustmap/scanners/target"
)

// Invalid is a fault in a config file.
type Invalid struct {
	Line    int
	Problem string
}

func (e *Invalid) Error() string { return fmt.Sprintf("%d: %s", e.Line, secret.Redact(e.Problem)) }

func syntaxError(err error) error {
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return &Invalid{parse.Position.Line, "not valid TOML: " + parse.Message}
	}
	return &Invalid{1, "not valid TOML"}
}

// field is a key with its value, which is still to be decoded.
type field struct {
	key   string
	value toml.Primitive
}

// parser reads on after a fault, and reports the one on the first line.
type parser struct {
	text   string
	meta   toml.MetaData
	skips  []skipList
	faults []*Invalid
}

func (p *parser) fault() error {
	if len(p.faults) == 0 {
		return nil
	}
	return slices.MinFunc(p.faults, func(a, b *Invalid) int { return cmp.Compare(a.Line, b.Line) })
}

// refuse notes a fault of a field. In a list over several lines, the line is that of the value.
func (p *parser) refuse(f field, value string, err error) {
	line := p.lineOf(f.value)
	rest := strings.Split(p.text, "\n")[line-1:]
	below := slices.IndexFunc(rest, func(text string) bool {
		return strings.Contains(text, `"`+value+`"`) || strings.Contains(text, `'`+value+`'`)
	})
	if value != "" && below > 0 {
		line += below
	}
	p.faults = append(p.faults, &Invalid{line, err.Error()})
}

func (p *parser) unknown(f field, known string) {
	p.refuse(f, "", fmt.Errorf("unknown key %q; the keys here are %s", f.key, known))
}

// locator fails to decode, since the library tells where a value stands only in an error.
type locator struct{}

func (*locator) UnmarshalTOML(any) error { return errors.New("here") }

// lineOf gives a table that has no header of its own the line of its first key.
func (p *parser) lineOf(value toml.Primitive) int {
	parse, _ := errors.AsType[toml.ParseError](p.meta.PrimitiveDecode(value, &locator{}))
	if parse.Position.Line > 0 {
		return parse.Position.Line
	}
	var table map[string]toml.Primitive
	_ = p.meta.PrimitiveDecode(value, &table) // what is no table has no keys
	var lines []int
	for _, inner := range table {
		lines = append(lines, p.lineOf(inner))
	}
	if len(lines) == 0 {
		return 1
	}
	return slices.Min(lines)
}

func (p *parser) eachKey(f field, visit func(field)) {
	var table map[string]toml.Primitive
	if p.meta.PrimitiveDecode(f.value, &table) != nil || table == nil {
		p.refuse(f, "", fmt.Errorf("%s must be a table", f.key))
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		visit(field{key, table[key]})
	}
}

func (p *parser) word(f field, check func(string) error) string {
	var word string
	if p.meta.PrimitiveDecode(f.value, &word) != nil {
		p.refuse(f, "", fmt.Errorf("%s must be a string", f.key))
	} else if err := check(word); err != nil {
		p.refuse(f, "", fmt.Errorf("%s: %w", f.key, err))
	}
	return word
}

func (p *parser) words(f field) []string {
	var words []string
	if p.meta.PrimitiveDecode(f.value, &words) != nil {
		p.refuse(f, "", fmt.Errorf("%s must be a list of strings", f.key))
		return nil
	}
	return words
}

// targets does not repeat a value that is no target, since it may hold a credential.
func (p *parser) targets(f field, parse func(string) (target.Target, error)) []target.Target {
	var targets []target.Target
	for i, word := range p.words(f) {
		t, err := parse(word)
		if err != nil {
			p.refuse(f, word, fmt.Errorf("%s, value %d: %w", f.key, i+1, err))
			continue
		}
		targets = append(targets, t)
	}
	return targets
}

package formats

import (
	"errors"
	"path"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

type (
	rule   = reader.Rule
	parser = func(text string) ([]*tree.Node, error)
)

var (
	declares  = reader.RuleFor(finding.Declares)
	publishes = reader.RuleFor(finding.Publishes)
	uses      = reader.RuleFor(finding.Uses)
	fetches   = reader.RuleFor(finding.Fetches)
)

func mentions(at string) rule { return rule{At: at, As: reader.Anything, Role: finding.Mentions} }
func ignores(at string) rule  { return rule{At: at, As: reader.Ignored} }
func runs(at string) rule     { return rule{At: at, As: reader.Script} }

// each parses the reader's file and reads each of its documents, the good ones beside a bad one too.
func each(r reader.Reader, parse parser, read func(document *tree.Node)) error {
	documents, err := parse(r.Text)
	for _, document := range documents {
		read(document)
	}
	return err
}

// byRules is the reader of a format that needs nothing but rules.
func byRules(parse parser, rules []rule) func(reader.Reader) error {
	return func(r reader.Reader) error {
		return each(r, parse, func(document *tree.Node) { r.Walk(document, rules...) })
	}
}

func yaml(rules ...rule) func(reader.Reader) error { return byRules(parseYAML, rules) }
func json(rules ...rule) func(reader.Reader) error { return byRules(tree.JSON, rules) }
func toml(rules ...rule) func(reader.Reader) error { return byRules(tree.TOML, rules) }
func ini(rules ...rule) func(reader.Reader) error  { return byRules(tree.INI, rules) }

const maxShort = 1 << 20

var errLong = errors.New("larger than 1 MiB, which is too large for its format")

// short guards the reader of a format that people write by hand, and that takes tens of times its size in memory.
func short(read func(reader.Reader) error) func(reader.Reader) error {
	return func(r reader.Reader) error {
		if len(r.Text) > maxShort {
			return errLong
		}
		return read(r)
	}
}

// parseYAML reads YAML that is a template, or that a tool fills in before it is parsed. Of the ways to read a text that
// has a bad document, the one that gives the most documents counts.
func parseYAML(text string) ([]*tree.Node, error) {
	blanked := vars.Blank(text)
	documents, err := tree.YAML(blanked)
	if !tree.IsInvalid(err) {
		return documents, err
	}
	for _, other := range []string{vars.Mask(blanked), text} { // blanking can upset the indentation of a text block
		if other == blanked {
			continue
		}
		more, otherErr := tree.YAML(other)
		if otherErr == nil || len(more) > len(documents) {
			documents, err = more, otherErr
		}
		if err == nil {
			break
		}
	}
	return documents, err
}

func parseJSON(text string) ([]*tree.Node, error) { return tree.JSON(vars.BlankJSON(text)) }

// parserFor serves the formats that come in more than one syntax.
func parserFor(file string) parser {
	switch path.Ext(rendered(reader.Base(file))) {
	case ".toml":
		return tree.TOML
	case ".json", ".jsonc":
		return tree.JSON
	}
	return parseYAML
}

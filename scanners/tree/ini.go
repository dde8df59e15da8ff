package tree

import (
	"errors"
	"strings"

	"github.com/magiconair/properties"
	"gopkg.in/ini.v1"
)

// maxSettings bounds the time of the INI library, which is quadratic in a section's keys.
const maxSettings = 20_000

var errTooManySettings = errors.New("holds over 20,000 lines")

// INI parses INI files and .npmrc. The keys that are in no section, or in [DEFAULT], are at the top.
func INI(text string) ([]*Node, error) {
	if strings.Count(text, "\n") > maxSettings {
		return nil, errTooManySettings
	}
	file, err := ini.LoadSources(ini.LoadOptions{
		KeyValueDelimiters: "=", AllowShadows: true, AllowDuplicateShadowValues: true, AllowNonUniqueSections: true,
		SkipUnrecognizableLines: true, SpaceBeforeInlineComment: true,
	}, []byte(text))
	if err != nil {
		return nil, Invalid(0, "INI")
	}
	root, lines := &Node{Kind: Map, Line: 1}, indexLines(text)
	for _, section := range file.Sections() {
		parent := root
		if section.Name() != ini.DefaultSection {
			parent = &Node{Key: section.Name(), Kind: Map}
			root.Children = append(root.Children, parent)
		}
		for _, key := range section.Keys() {
			name := strings.TrimSpace(strings.TrimPrefix(key.Name(), "export "))
			for _, value := range key.ValueWithShadows() {
				if !strings.HasPrefix(value, "#") {
					parent.Children = append(parent.Children, Leaf(name, value, lines.take(name)))
				}
			}
		}
	}
	return []*Node{root}, nil
}

// Properties parses a Java properties file.
func Properties(text string) ([]*Node, error) {
	if strings.Count(text, "\n") > maxValues {
		return nil, ErrTooMany
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	file, err := loader.LoadBytes([]byte(text))
	if err != nil {
		return nil, Invalid(0, "properties")
	}
	root, lines := &Node{Kind: Map, Line: 1}, indexLines(text)
	for _, key := range file.Keys() {
		value, _ := file.Get(key)
		root.Children = append(root.Children, Leaf(key, strings.TrimSpace(value), lines.takeLast(key)))
	}
	return []*Node{root}, nil
}

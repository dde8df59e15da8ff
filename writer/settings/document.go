// Package settings reads and edits Claude Code's settings files. An edit is a splice: every byte outside the edited
// list stays as it was.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"trustmap/scanners/tree"
)

// The names in the settings.
const (
	Block       = "autoMode"
	Environment = "environment"
	SoftDeny    = "soft_deny"
	Allow       = "allow"
	// Defaults stands for Claude Code's built-in entries. A list without it replaces them.
	Defaults = "$defaults"
	// Switch is the block's one key that is not a list.
	Switch = "classifyAllShell"
)

// Lists are the block's lists.
var Lists = []string{Environment, "hard_deny", SoftDeny, Allow}

// Invalid is a fault for which Claude Code ignores a whole file. It never quotes the file, which can hold API keys.
type Invalid struct {
	Line, Column int
	List         string // the list that is at fault, if one is
	Problem      string
}

func (e *Invalid) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Problem) }

// Document is a valid settings file.
type Document struct {
	text []byte // as UTF-8, without a byte-order mark
	root hujson.Value
}

// Parse reads a settings file's bytes. Only a blank file counts as empty.
func Parse(content []byte) (*Document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	d := &Document{text: text}
	if err := tree.CheckJSONNesting(string(text)); err != nil {
		return nil, d.invalid(0, "", err.Error())
	}
	if !json.Valid(text) {
		return nil, d.syntaxError()
	}
	d.root, err = hujson.Parse(text)
	if err != nil {
		line, column := tree.JSONErrorPlace(err)
		return nil, &Invalid{Line: line, Column: column, Problem: "not valid JSON"}
	}
	if err := d.checkTypes(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Document) syntaxError() error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(json.RawMessage)))
	if !ok {
		return d.invalid(0, "", "not valid JSON")
	}
	at := max(int(syntax.Offset)-1, 0)
	before := bytes.TrimRight(d.text[:at], " \t\r\n")
	c := d.text[at]
	switch {
	case c == '/' || c == '#':
		return d.invalid(at, "", "a comment, which JSON does not allow")
	case (c == '}' || c == ']') && bytes.HasSuffix(before, []byte(",")):
		return d.invalid(len(before)-1, "", "trailing comma")
	case syntax.Error() == "unexpected end of JSON input":
		return d.invalid(len(d.text), "", "the JSON ends too early")
	}
	return d.invalid(at, "", "not valid JSON")
}

func (d *Document) invalid(offset int, list, problem string) error {
	before := d.text[:offset]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return &Invalid{Line: bytes.Count(before, []byte("\n")) + 1, Column: column, List: list, Problem: problem}
}

func (d *Document) checkTypes() error {
	if d.root.Value.Kind() != '{' {
		return d.invalid(d.root.StartOffset, "", "the settings must be a JSON object")
	}
	block := d.find(Block)
	if block != nil && block.Value.Kind() != '{' {
		return d.invalid(block.StartOffset, "", Block+" must be an object")
	}
	value := d.find(Block, Switch)
	if value != nil && value.Value.Kind() != 't' && value.Value.Kind() != 'f' {
		return d.invalid(value.StartOffset, "", Block+"."+Switch+" must be true or false")
	}
	for _, name := range Lists {
		list := d.find(Block, name)
		if list == nil {
			continue
		}
		array, ok := list.Value.(*hujson.Array)
		if !ok {
			return d.invalid(list.StartOffset, name, Block+"."+name+" must be a list of strings")
		}
		for _, element := range array.Elements {
			if element.Value.Kind() != '"' {
				return d.invalid(element.StartOffset, name, Block+"."+name+" must hold only strings")
			}
		}
	}
	return nil
}

func members(value *hujson.Value) []hujson.ObjectMember {
	if value != nil {
		if object, ok := value.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func elements(value *hujson.Value) []hujson.Value {
	if value != nil {
		if array, ok := value.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func textOf(value hujson.Value) string {
	literal, _ := value.Value.(hujson.Literal)
	return literal.String()
}

// indexOf finds the last member of a name, which is the one that Claude Code takes.
func indexOf(object *hujson.Value, name string) int {
	for i, member := range slices.Backward(members(object)) {
		if textOf(member.Name) == name {
			return i
		}
	}
	return -1
}

func (d *Document) find(path ...string) *hujson.Value {
	value := &d.root
	for _, name := range path {
		i := indexOf(value, name)
		if i < 0 {
			return nil
		}
		value = &members(value)[i].Value
	}
	return value
}

// Bytes returns the document as UTF-8.
func (d *Document) Bytes() []byte { return d.text }

// Has reports whether keys lead to a value.
func (d *Document) Has(path ...string) bool { return d.find(path...) != nil }

// Keys returns the keys of the object that a path leads to, repeated ones too.
func (d *Document) Keys(path ...string) []string {
	var keys []string
	for _, member := range members(d.find(path...)) {
		keys = append(keys, textOf(member.Name))
	}
	return keys
}

// Value returns the first character of a value's kind, as in JSON, and its text if it is a literal.
func (d *Document) Value(path ...string) (kind byte, text string) {
	value := d.find(path...)
	if value != nil {
		return byte(value.Value.Kind()), textOf(*value)
	}
	return 0, ""
}

// List returns the entries of one of the block's lists.
func (d *Document) List(name string) []string {
	var entries []string
	for _, element := range elements(d.find(Block, name)) {
		entries = append(entries, textOf(element))
	}
	return entries
}

// MentionsBlock reports whether a file has a block, or seems to have one if it is not valid.
func MentionsBlock(content []byte) bool {
	if d, err := Parse(content); err == nil {
		return d.Has(Block)
	}
	return bytes.Contains(content, []byte(Quote(Block)))
}

// Package code reads configuration that is written in a programming language, and gives it the shape of a YAML file.
//
// One tokenizer and one tolerant parser turn a file into a few forms of expression, and one evaluator works out what can
// be known without running it: constants, interpolation, imports, each arm of a condition, and the defaults of look-ups in
// the environment. All else is unknown, and so is the result of any function that is not in the file or in builtins.go.
package code

import (
	"errors"

	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

// Source is a file to read, with what it can reach.
type Source struct {
	Language Language
	Path     string
	Text     string
	Cache    *Cache
	// Import, if set, finds the module that a file names. It returns "" for one that is not the repository's.
	Import func(from, module string) (path, text string)
	// Prelude is a module that has run before this file, as Capistrano's deploy.rb has before a stage.
	Prelude string
	// Property, if set, gives the value of a name that the file does not define, or "".
	Property func(name string) string
	// Option, if set, gives what a NixOS module finds at a path below config, each value under the name of its case.
	Option func(path string) []*tree.Node
	// Data, if set, gives the documents that a path with an unknown part can name, each under its file's name.
	Data func(from, name string) []*tree.Node
	// Setting, if set, gives a setting of CDK's context or of Pulumi's stacks, each value under its stack's name.
	Setting func(name string) []*tree.Node
	// Silent holds patterns for the names of more calls whose arguments name no destination, and are not worked out.
	Silent string
	// IsTelling, if set, picks the variables whose name stays with their value, as a key above it.
	IsTelling func(name string) bool
}

// Program is what a file states.
type Program struct {
	// Tree holds each variable and each call under its names: a.b = 1 gives a/b, and c.d("x", e: 2) gives c/d/0 and c/d/e.
	// What a block holds stands under its call, and what the file exports or returns stands under "exports". A value that
	// depends on a condition is a list, with the environment that the condition names as an item's key.
	Tree *tree.Node
	// Calls lists the calls of unknown functions.
	Calls []*Call
	// Arguments lists the strings in the tree that such functions take by position. Only a rule can say what they mean.
	Arguments []*tree.Node
	// Compared lists the strings that a setting is tested for, each under the setting's name.
	Compared []*tree.Node
}

// Call is a call of a function that is not known.
type Call struct {
	// Name is the function's last names, in lower case and joined by dots.
	Name string
	// Node holds the arguments, as in the program's tree.
	Node *tree.Node
	// Parts lists the calls whose results are among the arguments.
	Parts       []*Call
	Environment finding.Environment
}

// maxText is the size of the largest file: people write these by hand, and tokens take tens of times the text's size.
const maxText = 1 << 20

var (
	errLong    = errors.New("larger than 1 MiB, which is too large for its format")
	errTooMuch = errors.New("its values take too long to work out")
)

// Read works out what a file states.
func Read(source Source) (*Program, error) {
	program := &Program{Tree: &tree.Node{Kind: tree.Map, Line: 1}}
	e := &evaluator{Source: source, isFirst: true, program: program, into: program.Tree, work: &work{modules: map[string]*value{}}}
	file, err := e.run()
	if err != nil {
		return nil, err
	}
	e.emit(file.order)
	return program, e.err
}

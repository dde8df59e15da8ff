// Package azure works out Bicep and ARM templates. Both are parsed into the same expressions, since Bicep's operators
// are ARM's functions.
package azure

import (
	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// Template is a Bicep file, a file of Bicep parameters, or an ARM template.
type Template struct {
	// Using is the template that a file of parameters is for.
	Using string
	// Modules are the files that the template deploys as modules, as it names them.
	Modules []string

	parameters []parameter
	symbols    map[string]*expr // variables, functions, resources and modules
	deployed   []string         // the symbols of resources and modules
	outputs    []*expr          // members
}

type parameter struct {
	name     string
	symbol   string
	line     int
	fallback *expr
	allowed  []*tree.Node
}

// Parameters describes the template's parameters.
func (t *Template) Parameters() []stack.Parameter {
	var all []stack.Parameter
	for _, p := range t.parameters {
		all = append(all, stack.Parameter{Name: p.name, HasDefault: p.fallback != nil, Allowed: p.allowed})
	}
	return all
}

func (t *Template) deploy(symbol string, value *expr) {
	t.symbols[symbol] = value
	t.deployed = append(t.deployed, symbol)
}

// operation is the sort of an expression. Beside each is what its text and its operands are.
type operation uint8

const (
	opLiteral  operation = iota // the text
	opName                      // a symbol
	opCall                      // a function, and its arguments
	opIndex                     // "?" if a missing member is null; a value and a key
	opList                      // its items
	opObject                    // its members
	opMember                    // a key and a value
	opSpread                    // a list or an object whose content stands here
	opLambda                    // the body
	opLoop                      // a list, and the body for each item and index
	opWhen                      // a condition, and what is deployed unless it is false
	opResource                  // the type; the body
	opExisting                  // as opResource, for one that is only looked up
	opModule                    // the file or registry address; the body
)

type expr struct {
	op       operation
	text     string
	operands []*expr
	names    []string  // that a lambda or a loop binds
	inner    *Template // of a module that stands in its caller's file
	line     int       // of a member
}

func literal(text string) *expr { return &expr{op: opLiteral, text: text} }

func call(function string, arguments ...*expr) *expr {
	return &expr{op: opCall, text: function, operands: arguments}
}

func node(op operation, operands ...*expr) *expr { return &expr{op: op, operands: operands} }

func member(key, value *expr, line int) *expr {
	return &expr{op: opMember, operands: []*expr{key, value}, line: line}
}

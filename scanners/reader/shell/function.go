package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// The bounds on following calls, which keep the work within a multiple of the script's size.
const (
	maxCalls     = 12
	maxRepeated  = 4096 // bytes of one function that are walked again
	maxCallDepth = 8
	maxArguments = 9
)

// function is walked where it is called, since only there are its arguments and the script's variables known.
type function struct {
	body  *syntax.Stmt
	calls int
	depth int // as the walker's, where it is declared
}

func (f *function) mayRepeat() bool {
	size := int(f.body.End().Offset() - f.body.Pos().Offset())
	return f.calls < maxCalls && f.calls*size <= maxRepeated
}

// frame is one call of a function.
type frame struct {
	arguments []*tree.Node
	depth     int
	scopes    []*vars.Scope
	// hidden holds, for each of the scopes, what the call's local variables hide.
	hidden map[string][][]vars.Value
}

func (w walker) declare(declaration *syntax.FuncDecl) {
	if declaration.Name == nil {
		return
	}
	if earlier, ok := w.functions[declaration.Name.Value]; ok && w.depth == 0 {
		w.uncalled(earlier)
	}
	w.functions[declaration.Name.Value] = &function{body: declaration.Body, depth: w.depth}
}

func (w walker) callFunction(words []*tree.Node) {
	if called, ok := w.functions[words[0].Text]; ok {
		w.enter(called, words[1:])
	}
}

// uncalledFunctions reads the functions that another script may call, in the order of the file.
func (w walker) uncalledFunctions() {
	byPlace := func(a, b *function) int { return cmp.Compare(a.body.Pos().Offset(), b.body.Pos().Offset()) }
	if len(w.functions) == 0 {
		return
	}
	for _, f := range slices.SortedFunc(maps.Values(w.functions), byPlace) {
		w.uncalled(f)
	}
}

func (w walker) uncalled(f *function) {
	if f.calls == 0 && f.depth == 0 {
		w.inBranch("", w.line(f.body)).enter(f, nil)
	}
}

func (w walker) enter(f *function, arguments []*tree.Node) {
	call := &frame{scopes: append(slices.Clip(w.enclosing), w.Vars), hidden: map[string][][]vars.Value{}}
	if w.frame != nil {
		call.depth = w.frame.depth + 1
	}
	if !f.mayRepeat() || call.depth == maxCallDepth {
		return
	}
	f.calls++
	w.frame, w.depth = call, max(w.depth, f.depth)
	w.bindArguments(arguments)
	w.walk(f.body)
	call.leave()
}

// bindArguments sets $1, $2 and so on. Those that are not given are unknown.
func (w walker) bindArguments(arguments []*tree.Node) {
	var values [maxArguments][]vars.Value
	for i, argument := range arguments[:min(len(arguments), maxArguments)] {
		values[i] = w.Vars.Expand(argument.Text)
	}
	w.frame.arguments = arguments[:min(len(arguments), maxAlternatives)]
	for i := range values {
		name := strconv.Itoa(i + 1)
		if len(values[i]) > 0 || len(w.Vars.Values(name)) > 0 {
			w.frame.makeLocal(name)
			w.Vars.Set(name, values[i]...)
		}
	}
}

func (f *frame) makeLocal(name string) {
	if _, ok := f.hidden[name]; ok {
		return
	}
	for _, scope := range f.scopes {
		f.hidden[name] = append(f.hidden[name], scope.Values(name))
	}
}

func (f *frame) leave() {
	for name, hidden := range f.hidden {
		for i, scope := range f.scopes {
			scope.Set(name, hidden[i]...)
		}
	}
}

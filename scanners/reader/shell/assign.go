package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// assignsOf returns the assignments of a statement that does nothing else.
func assignsOf(statement *syntax.Stmt) []*syntax.Assign {
	switch command := statement.Cmd.(type) {
	case *syntax.DeclClause:
		return command.Args
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			return command.Assigns
		}
	}
	return nil
}

func isAssignment(statement *syntax.Stmt) bool { return len(assignsOf(statement)) > 0 }

// withoutOverwritten leaves out each assignment of a literal that another replaces before anything can have read it.
func withoutOverwritten(statements []*syntax.Stmt) []*syntax.Stmt {
	var kept []*syntax.Stmt
	replaced := map[string]bool{}
	for _, statement := range slices.Backward(statements) {
		name, ok := literalAssignment(statement)
		if !replaced[name] {
			kept = append(kept, statement)
		}
		if ok {
			replaced[name] = true
		} else if len(replaced) > 0 {
			replaced = map[string]bool{}
		}
	}
	slices.Reverse(kept)
	return kept
}

func literalAssignment(statement *syntax.Stmt) (name string, ok bool) {
	assigns := assignsOf(statement)
	if len(assigns) != 1 || assigns[0].Name == nil || assigns[0].Value == nil {
		return "", false
	}
	assign := assigns[0]
	if assign.Append || assign.Index != nil || strings.ContainsAny(textOf(assign.Value), "$"+target.Unknown) {
		return "", false
	}
	return assign.Name.Value, true
}

func (w walker) declaration(clause *syntax.DeclClause) {
	if clause.Variant.Value == "local" && w.frame != nil {
		for _, assign := range clause.Args {
			if assign.Name != nil {
				w.frame.makeLocal(assign.Name.Value)
			}
		}
	}
	w.assignments(clause.Args)
}

func (w walker) assignments(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		name, text, line := assign.Name.Value, textOf(assign.Value), w.line(assign)
		switch {
		case assign.Array != nil:
			w.array(name, assign.Array)
		case assign.Index != nil:
			w.tell(name, text, line)
		case assign.Append:
			w.assign(name, "${"+name+"}"+text, line)
		default:
			w.assign(name, text, line)
		}
	}
}

func (w walker) array(name string, array *syntax.ArrayExpr) {
	var texts []string
	for _, element := range array.Elems {
		texts = append(texts, textOf(element.Value))
		if len(texts) == 1 || !TakesSecret(texts[len(texts)-2]) {
			w.tell(name, textOf(element.Value), w.line(element))
		}
	}
	w.set(name, unknown())
	w.set(name+everyElement, w.alternatives(name, texts))
}

func (w walker) loop(loop *syntax.WordIter) {
	var texts []string
	for _, item := range loop.Items {
		texts = append(texts, textOf(item))
	}
	w.set(loop.Name.Value, w.alternatives(loop.Name.Value, texts))
}

// maxAlternatives is how many of the items of a loop or an array are followed.
const maxAlternatives = 32

// alternatives returns a value for each word that the texts expand to. No two of them combine in one name.
func (w walker) alternatives(group string, texts []string) []vars.Value {
	var values []vars.Value
	for _, text := range texts[:min(len(texts), maxAlternatives)] {
		for _, value := range w.Vars.Expand(text) {
			words := strings.Fields(value.Text)
			if len(words) > 1 && !strings.HasPrefix(text, "$") { // a quoted sentence
				continue
			}
			for _, word := range words {
				when := append(slices.Clip(value.When), vars.Choice{Group: group, Arm: strconv.Itoa(len(values))})
				values = append(values, vars.Value{Text: word, When: when, Foreign: value.Foreign})
			}
		}
	}
	return values[:min(len(values), maxAlternatives)]
}

func unknown() []vars.Value { return []vars.Value{{Text: target.Unknown}} }

func (w walker) tell(name, text string, line int) {
	if w.depth == 0 {
		w.Listener.Setting(tree.Leaf(name, text, line))
	}
}

func (w walker) assign(name, text string, line int) {
	w.tell(name, text, line)
	w.set(name, w.Vars.Expand(text))
}

// set gives a variable its values. Outside the branch that sets them, they are one arm among others.
func (w walker) set(name string, values []vars.Value) {
	if w.arm == "" {
		w.Vars.Set(name, values...)
		return
	}
	arm := vars.Choice{Group: vars.Branches, Arm: w.arm}
	w.Vars.Set(name)
	w.Vars.Add(name, arm, values...)
	for _, scope := range w.enclosing {
		scope.Add(name, arm, values...)
	}
}

// builtin reads the commands that change variables, and reports whether the words were one of them.
func (w walker) builtin(words []*tree.Node) bool {
	arguments := words[1:]
	switch words[0].Text {
	case "source", ".":
		if len(arguments) > 0 {
			w.source(arguments[0].Text)
		}
	case ":": // : "${NAME:=default}"
		for _, word := range arguments {
			name, _, hasDefault := strings.Cut(strings.TrimPrefix(word.Text, "${"), ":-")
			if hasDefault && table.IsName(name) {
				w.assign(name, word.Text, word.Line)
			}
		}
	case "read", "unset":
		for _, word := range arguments {
			w.set(word.Text, unknown())
		}
	case "shift":
		if w.frame != nil {
			w.bindArguments(nil)
		}
	default:
		return false
	}
	return true
}

// exports reads `echo NAME=value >> $GITHUB_ENV`, and reports whether the words were that.
func (w walker) exports(words []*tree.Node, redirects []*syntax.Redirect) bool {
	last := words[len(words)-1]
	toRunner := func(redirect *syntax.Redirect) bool { return strings.Contains(textOf(redirect.Word), "GITHUB_") }
	if w.Exports == nil || !isSetting(last.Text) || !slices.ContainsFunc(redirects, toRunner) {
		return false
	}
	name, text, _ := strings.Cut(last.Text, "=")
	w.tell(name, text, last.Line)
	values := w.Vars.Expand(text)
	if w.arm == "" {
		w.Exports.Set(name, values...)
	} else {
		w.Exports.Add(name, vars.Choice{Group: vars.Branches, Arm: w.arm}, values...)
	}
	return true
}

// assignsLikePowerShell reads `$name = value`, `[string]$name = value` and a table's `name = value`, which parse as
// commands. It reports whether the words were one of them.
func (w walker) assignsLikePowerShell(words []*tree.Node) bool {
	if len(words) < 3 || words[1].Text != "=" && words[1].Text != "+=" {
		return false
	}
	variable := words[0].Text[strings.LastIndexByte(words[0].Text, ']')+1:]
	name := strings.Trim(variable, "${}")
	switch {
	case !table.IsName(name):
		return false
	case len(words) > 3 || words[1].Text == "+=": // a command's output, or an expression
		w.set(name, unknown())
		if w.depth == 0 && !slices.ContainsFunc(words, func(word *tree.Node) bool { return word.Text == "+" }) {
			w.Listener.Command(words[2:])
		}
	case name == variable:
		w.tell(name, words[2].Text, words[2].Line)
	default:
		w.assign(name, words[2].Text, words[2].Line)
	}
	return true
}

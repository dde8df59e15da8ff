package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Listener is told what a script does. Texts still hold their variables, whose values are in the script's scope.
type Listener interface {
	// InBranch returns the listener for a branch, which has a scope of its own, and a label if it tests for a value.
	InBranch(label string, scope *vars.Scope) Listener
	// Setting is an assignment.
	Setting(value *tree.Node)
	// Command is a simple command.
	Command(words []*tree.Node)
	// Text is a here-document, or a line that is not shell.
	Text(text *tree.Node)
	// Sourced returns the files that `source NAME` may read, each as its text under its path.
	Sourced(name string) []*tree.Node
}

// Script is the setting in which shell text is read.
type Script struct {
	Parser   *Parser
	Listener Listener
	// Vars takes the script's assignments.
	Vars *vars.Scope
	// Exports, if set, takes what the script writes to $GITHUB_ENV and $GITHUB_OUTPUT.
	Exports *vars.Scope
	// ParenVars says that $(NAME) is a variable, and not a command.
	ParenVars bool
}

// Run reads a script that starts on the given line, up to its first error.
func (s Script) Run(text string, line int) error {
	statements, err := s.parse(text)
	s.Parser.tooDeep = false
	walker{Script: s, firstLine: line}.script(statements)
	if s.Parser.tooDeep {
		return tree.ErrTooDeep
	}
	return err
}

// RunLoosely reads a script that may be in another shell's syntax. If it does not parse, it is read a line at a time.
func (s Script) RunLoosely(text string, line int) {
	if statements, err := s.parse(text); err == nil {
		walker{Script: s, firstLine: line}.script(statements)
		return
	}
	inBlock, inComment := walker{Script: s}, false
	for number, part := range ContinuedLines(fromPowerShell(text), line) {
		trimmed := strings.TrimSpace(part)
		isComment := inComment || table.MatchAny("#* <#*", trimmed)
		inComment = (inComment || strings.HasPrefix(trimmed, "<#")) && !strings.Contains(trimmed, "#>")
		if trimmed == "" || isComment {
			continue
		}
		if part == strings.TrimLeft(part, " \t") {
			inBlock = walker{Script: s}
		}
		inBlock.looseLine(trimmed, number)
		if table.MatchAny("*{ *then", trimmed) {
			inBlock = walker{Script: s}.inBranch("", number)
		}
	}
}

func (w walker) looseLine(text string, line int) {
	if !strings.ContainsAny(text, ".:/=-") { // a keyword or a bracket
		return
	}
	statements, err := w.parse(strings.TrimSuffix(text, ","))
	if err != nil {
		w.Listener.Text(tree.Leaf("", text, line))
		return
	}
	w.firstLine = line
	w.script(statements)
}

// walker goes through parsed statements. It is passed by value: a change holds for the part that the copy walks.
type walker struct {
	Script
	firstLine int
	nesting   int
	functions map[string]*function

	arm       string        // set inside a branch, where an assignment is one of several
	enclosing []*vars.Scope // the scopes around that branch, innermost last
	frame     *frame        // of the function that is being walked
	depth     int           // of files that source each other; their commands are read in their own right
}

func (w walker) line(node syntax.Node) int { return w.firstLine + int(node.Pos().Line()) - 1 }

func (w walker) script(statements []*syntax.Stmt) {
	w.functions = map[string]*function{}
	w.statements(withoutOverwritten(statements))
	w.uncalledFunctions()
}

// walk goes no deeper than a file may nest, since each level takes much of the stack.
func (w walker) walk(root syntax.Node) {
	w.nesting++
	if w.nesting > tree.MaxDepth {
		w.Parser.tooDeep = true
		return
	}
	syntax.Walk(root, w.visit)
}

// visit reports whether the walk is to go on below a node.
func (w walker) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.IfClause:
		w.ifClause(n)
		return false
	case *syntax.CaseItem:
		w.inBranch(textOf(n.Patterns[0]), w.line(n)).statements(n.Stmts)
		return false
	case *syntax.BinaryCmd:
		w.binary(n)
		return false
	case *syntax.FuncDecl:
		w.declare(n)
		return false
	case *syntax.WordIter:
		w.loop(n)
	case *syntax.DeclClause:
		w.declaration(n)
	case *syntax.Stmt:
		if call, ok := n.Cmd.(*syntax.CallExpr); ok {
			w.call(call, n.Redirs)
		}
	}
	return true
}

func (w walker) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		w.walk(statement)
	}
}

func (w walker) call(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	if len(call.Args) == 0 {
		w.assignments(call.Assigns)
		return
	}
	words := w.words(call.Args)
	if len(words) == 0 || w.assignsLikePowerShell(words) || w.exports(words, redirects) || w.builtin(words) {
		return
	}
	if w.depth == 0 {
		w.hereDocuments(words, redirects)
		w.Listener.Command(append(w.prefixes(call.Assigns), words...))
	}
	w.callFunction(words)
}

func (w walker) words(arguments []*syntax.Word) []*tree.Node {
	words := make([]*tree.Node, 0, len(arguments))
	for _, argument := range arguments {
		text := textOf(argument)
		if text == "${@}" && w.frame != nil {
			words = append(words, w.frame.arguments...)
		} else {
			words = append(words, tree.Leaf("", text, w.line(argument)))
		}
	}
	return words
}

// prefixes returns the assignments before a command as words. They hold for that command alone.
func (w walker) prefixes(assigns []*syntax.Assign) (words []*tree.Node) {
	for _, assign := range assigns {
		words = append(words, tree.Leaf("", assign.Name.Value+"="+textOf(assign.Value), w.line(assign)))
	}
	return words
}

func (w walker) hereDocuments(words []*tree.Node, redirects []*syntax.Redirect) {
	for _, redirect := range redirects {
		if redirect.Hdoc == nil {
			continue
		}
		document := tree.Leaf("", textOf(redirect.Hdoc)+"\n", w.line(redirect.Hdoc))
		if Parse(words).runsInput() {
			w.Listener.Command([]*tree.Node{tree.Leaf("", "sh", document.Line), document})
		} else {
			w.Listener.Text(document)
		}
	}
}

// The bounds on files that source each other.
const (
	maxSourced     = 1 << 20 // bytes in all
	minSourced     = 4096    // what the smallest file counts for
	maxSourceDepth = 3
)

// source takes the assignments of a file. Where the name fits several, as config/$STAGE.sh does, each is one arm.
func (w walker) source(name string) {
	w.depth++
	if w.depth > maxSourceDepth || w.Parser.sourced >= maxSourced {
		return
	}
	files := w.Listener.Sourced(name)
	for i, file := range files {
		w.Parser.sourced += max(len(file.Text), minSourced)
		if w.Parser.sourced > maxSourced {
			return
		}
		inFile := w
		if len(files) > 1 {
			inFile = w.inBranch(file.Key, -i)
		}
		statements, _ := inFile.parse(file.Text) // a fault is reported where the file is read for itself
		inFile.statements(withoutOverwritten(statements))
	}
}

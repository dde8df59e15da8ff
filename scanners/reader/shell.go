package reader

import (
	"errors"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// maxScript bounds the stack that the shell parser can use: `if` and `&&` nest without brackets.
const maxScript = 256 << 10

var errLongScript = errors.New("a script over 256 KiB")

// Shell reads every scalar at or below a node as a part of one script.
func (r Reader) Shell(node *tree.Node) {
	r.Vars = r.Vars.Inner()
	for scalar := range node.Scalars() {
		r.Lines(scalar.Text, scalar.Line)
	}
}

// Lines is Script for one that may be in another shell's syntax. If it does not parse, as PowerShell does not, it is read
// a line at a time.
func (r Reader) Lines(text string, line int) {
	if r.depth++; r.depth > maxEmbedding || r.Script(text, line) == nil {
		return
	}
	for part := range strings.Lines(text) {
		if part = strings.TrimRight(strings.TrimSpace(part), "`\\"); part != "" && part[0] != '#' && r.Script(part, line) != nil {
			for _, value := range r.Vars.Expand(part) {
				r.reading(value).atBest(finding.ByShape).scan(value.Text, line, finding.Fetches)
			}
		}
		line++
	}
}

// Script reads a shell script that starts on the given line, keeping its assignments in the reader's scope.
func (r Reader) Script(text string, line int) error {
	file, err := r.parseScript(text)
	if r.inScript = true; err == nil {
		scriptWalk{Reader: r, firstLine: line}.statements(file)
	}
	return err
}

func (r Reader) parseScript(text string) (*syntax.File, error) {
	if len(text) > maxScript {
		return nil, errLongScript
	}
	if err := tree.CheckNesting(text); err != nil {
		return nil, err
	}
	if r.Out.shell == nil {
		r.Out.shell = syntax.NewParser()
	}
	file, err := r.Out.shell.Parse(strings.NewReader(r.asShell(text)), "")
	if err != nil {
		parse, _ := errors.AsType[syntax.ParseError](err)
		return nil, tree.Invalid(int(parse.Pos.Line()), "shell")
	}
	return file, nil
}

// asShell replaces the references of CI systems and templates with shell variables that stand for them.
func (r Reader) asShell(text string) string {
	return vars.Replace(text, func(ref vars.Reference) string {
		original := text[ref.Start:ref.End]
		name, _, _ := strings.Cut(ref.Inner, ":")
		switch {
		case ref.Opening == "$" || ref.Opening == "$${":
			return "$" + strings.TrimLeft(original, "$")
		case ref.Opening == "${" && (!table.IsName(name) || !strings.Contains(name, ".")), ref.Opening == "$(" && (!r.ParenVars || !table.IsName(ref.Inner)):
			return original[:2] + r.asShell(original[2:])
		case ref.Opening == "#{" || ref.Opening == "%{" || ref.Opening == "((":
			return original
		}
		r.Out.aliases++
		alias := "__" + strconv.Itoa(r.Out.aliases)
		r.Vars.SetText(alias, original)
		return "${" + alias + "}" + strings.Repeat("\\\n", strings.Count(original, "\n"))
	})
}

// shell walks a parsed script.
type scriptWalk struct {
	Reader
	firstLine int
	arm       string // set inside a branch, where an assignment is one of several
	onlyVars  bool   // in a sourced file, which is read for its targets in its own right
}

func (s scriptWalk) line(node syntax.Node) int { return s.firstLine + int(node.Pos().Line()) - 1 }

func (s scriptWalk) statements(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.IfClause:
			s.branch(n, "", n.Cond...)
			s.branch(n, s.condition(n), n.Then...)
			if n.Else != nil {
				s.statements(n.Else)
			}
			return false
		case *syntax.CaseItem:
			s.branch(n, s.text(n.Patterns[0]), n.Stmts...)
			return false
		case *syntax.WordIter:
			s.loop(n)
		case *syntax.DeclClause:
			s.assignments(n.Args)
		case *syntax.Stmt:
			if call, ok := n.Cmd.(*syntax.CallExpr); ok {
				s.call(call, n.Redirs)
			}
		}
		return true
	})
}

// condition returns the value that `[ "$ENV" = prod ]` tests for.
func (s scriptWalk) condition(clause *syntax.IfClause) (value string) {
	for _, test := range clause.Cond {
		negated := false
		syntax.Walk(test, func(node syntax.Node) bool {
			if word, ok := node.(*syntax.Word); ok && finding.EnvironmentNamed(s.text(word)) != "" {
				value = s.text(word)
			} else if binary, isTest := node.(*syntax.BinaryTest); ok && word.Lit() == "!=" || isTest && binary.Op == syntax.TsNoMatch {
				negated = true
			}
			return true
		})
		if negated {
			return ""
		}
	}
	return value
}

func (s scriptWalk) branch(at syntax.Node, label string, body ...*syntax.Stmt) {
	if s.arm = label; finding.EnvironmentIn(label) == "" {
		s.arm = strconv.Itoa(s.line(at))
	}
	s.Reader = s.In(label)
	for _, statement := range body {
		s.statements(statement)
	}
}

func (s scriptWalk) loop(loop *syntax.WordIter) {
	var values []vars.Value
	for i, item := range loop.Items {
		for _, value := range s.Vars.Expand(s.text(item)) {
			if !strings.Contains(value.Text, " ") {
				value.When = append(value.When, vars.Choice{Group: loop.Name.Value, Arm: strconv.Itoa(i)})
				values = append(values, value)
			}
		}
	}
	s.Vars.Set(loop.Name.Value, values...)
}

// text returns a word without its quotes. Variables stay as ${NAME}; the output of a command is unknown.
func (s scriptWalk) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return partsText(word.Parts)
}

func partsText(parts []syntax.WordPart) string {
	var out strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			out.WriteString(p.Value)
		case *syntax.SglQuoted:
			out.WriteString(p.Value)
		case *syntax.DblQuoted:
			out.WriteString(partsText(p.Parts))
		case *syntax.ParamExp:
			out.WriteString(parameterText(p))
		default:
			out.WriteString(target.Unknown)
		}
	}
	return out.String()
}

func parameterText(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return target.Unknown
	}
	if p.Exp == nil {
		return "${" + p.Param.Value + "}"
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if p.Exp.Word != nil {
			return "${" + p.Param.Value + ":-" + partsText(p.Exp.Word.Parts) + "}"
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull, syntax.LowerAll:
	default:
		return target.Unknown
	}
	return "${" + p.Param.Value + "}"
}

func (s scriptWalk) assignments(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked || assign.Append || assign.Index != nil {
			continue
		}
		if assign.Array == nil {
			s.assign(s.Vars, assign.Name.Value, s.text(assign.Value), s.line(assign))
			continue
		}
		for _, element := range assign.Array.Elems {
			s.read(assign.Name.Value, s.text(element.Value), s.line(element))
		}
	}
}

func (s scriptWalk) read(name, text string, line int) {
	if !s.onlyVars {
		s.Walk(tree.Leaf(name, text, line))
	}
}

func (s scriptWalk) assign(scope *vars.Scope, name, text string, line int) {
	s.read(name, text, line)
	if values := s.Vars.Expand(text); s.arm == "" {
		scope.Set(name, values...)
	} else {
		scope.Add(name, vars.Choice{Group: vars.Branches, Arm: s.arm}, values...)
	}
}

func (s scriptWalk) call(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	s.assignments(call.Assigns)
	words := make([]*tree.Node, len(call.Args))
	for i, arg := range call.Args {
		words[i] = tree.Leaf("", s.text(arg), s.line(arg))
	}
	if len(words) == 0 {
		return
	}
	for _, redirect := range redirects {
		if redirect.Hdoc != nil && !s.onlyVars {
			s.AtMost(finding.Fetches).Walk(tree.Leaf("", s.text(redirect.Hdoc)+"\n", s.line(redirect.Hdoc)))
		}
		last := words[len(words)-1]
		if name, value, ok := strings.Cut(last.Text, "="); ok && table.IsName(name) && s.Exports != nil && strings.Contains(s.text(redirect.Word), "GITHUB_") {
			s.assign(s.Exports, name, value, last.Line)
			return
		}
	}
	switch program := words[0].Text; {
	case (program == "source" || program == ".") && len(words) > 1:
		s.Source(words[1].Text, s.arm)
	case program == ":" && len(words) == 2: // : "${NAME:=default}"
		if name, _, ok := strings.Cut(strings.TrimPrefix(words[1].Text, "${"), ":-"); ok && table.IsName(name) {
			s.assign(s.Vars, name, words[1].Text, words[1].Line)
		}
	case !s.onlyVars:
		s.Command(words)
	}
}

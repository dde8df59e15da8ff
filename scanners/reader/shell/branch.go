package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

func (w walker) ifClause(clause *syntax.IfClause) {
	for ; clause != nil; clause = clause.Else {
		w.statements(clause.Cond)
		if !isFalse(clause.Cond) {
			w.inBranch(testedFor(clause.Cond...), w.line(clause)).statements(clause.Then)
		}
	}
}

// isFalse recognises `if false`, with which people switch a part of a script off.
func isFalse(tests []*syntax.Stmt) bool {
	if len(tests) != 1 || tests[0].Negated {
		return false
	}
	call, isCall := tests[0].Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) == 1 && call.Args[0].Lit() == "false"
}

// binary reads a chain of &&, || and pipes. The parser nests it to the left, as deep as it is long.
func (w walker) binary(last *syntax.BinaryCmd) {
	var chain []*syntax.BinaryCmd
	for link := last; link != nil; link, _ = link.X.Cmd.(*syntax.BinaryCmd) {
		chain = append(chain, link)
	}
	slices.Reverse(chain)
	if !pipesSecret(chain[0]) {
		w.walk(chain[0].X)
	}
	for _, link := range chain {
		switch {
		case !isAssignment(link.Y) || link.Op != syntax.OrStmt && !isTest(link.X):
			w.walk(link.Y)
		case link.Op == syntax.AndStmt: // [ "$STAGE" = prod ] && BUCKET=...
			w.inBranch(testedFor(link.X), w.line(link.Y)).walk(link.Y)
		default:
			w.inBranch("", w.line(link.Y)).walk(link.Y)
		}
	}
}

// isTest reports whether a statement, or the last of its chain, asks something. After any other, && only means "then".
func isTest(statement *syntax.Stmt) bool {
	if chain, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		statement = chain.Y
	}
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if isCall {
		return len(call.Args) > 0 && table.MatchAny("[ test grep", call.Args[0].Lit())
	}
	return !isAssignment(statement)
}

// pipesSecret reports whether what one command prints is the next one's password or token.
func pipesSecret(link *syntax.BinaryCmd) bool {
	call, isCall := link.Y.Cmd.(*syntax.CallExpr)
	return isCall && link.Op == syntax.Pipe && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool {
		return table.MatchAny("--password-stdin --with-token chpasswd login secret secrets", word.Lit())
	})
}

// testedFor returns the environment that `[ "$STAGE" = prod ]` tests for, or "".
func testedFor(tests ...*syntax.Stmt) string {
	const maxNodes = 100
	value, negated, nodes := "", false, 0
	for _, test := range tests {
		negated = negated || test.Negated
		syntax.Walk(test, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.BinaryTest:
				negated = negated || n.Op == syntax.TsNoMatch
			case *syntax.Word:
				negated = negated || n.Lit() == "!="
				if finding.EnvironmentNamed(textOf(n)) != "" {
					value = textOf(n)
				}
				return false
			}
			nodes++
			return nodes < maxNodes
		})
	}
	if negated {
		return ""
	}
	return value
}

// maxBranchDepth bounds the scopes that one assignment reaches, and that a name is sought in.
const maxBranchDepth = 16

// inBranch returns the walker for one arm. Arms that test for the same environment count as the same.
func (w walker) inBranch(label string, line int) walker {
	w.arm = label
	if finding.EnvironmentIn(label) == "" {
		w.arm = strconv.Itoa(line)
	}
	if len(w.enclosing) < maxBranchDepth {
		w.enclosing = append(slices.Clip(w.enclosing), w.Vars)
		w.Vars = w.Vars.Inner()
	}
	w.Listener = w.Listener.InBranch(label, w.Vars)
	return w
}

package shell

import (
	"errors"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// The bounds on a script. Its syntax tree takes some tens of times its size, and the parser recurses into `if` and
// `&&`, which nest without brackets.
const (
	maxScript   = 1 << 20
	maxKeywords = 100_000
)

var (
	errLongScript    = errors.New("a script over 1 MiB")
	errTangledScript = errors.New("a script with over 100,000 lines and branches")
)

// Parser is kept for a job's next script, since making one costs more than parsing a line. The zero Parser is ready.
type Parser struct {
	syntax  *syntax.Parser
	aliases int  // made by asShell
	tooDeep bool // a part of the script was left out
	sourced int  // bytes read for `source`
}

// parse returns a script's statements. With an error, they are those that came before it.
func (s Script) parse(text string) ([]*syntax.Stmt, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	if s.Parser.syntax == nil {
		s.Parser.syntax = syntax.NewParser()
	}
	file, err := s.Parser.syntax.Parse(strings.NewReader(s.asShell(fromPowerShell(text))), "")
	if err == nil {
		return file.Stmts, nil
	}
	failure, _ := errors.AsType[syntax.ParseError](err)
	sound := file.Stmts[:max(len(file.Stmts)-1, 0)] // the last may be cut short
	return sound, tree.Invalid(int(failure.Pos.Line()), "shell")
}

func checkSize(text string) error {
	if len(text) > maxScript {
		return errLongScript
	}
	if len(text) > maxKeywords {
		keywords := strings.Count(text, "\n")
		for keyword := range strings.FieldsSeq("; & | ! () ` if while until for select case time coproc function") {
			keywords += strings.Count(text, keyword)
		}
		if keywords > maxKeywords {
			return errTangledScript
		}
	}
	return tree.CheckNesting(text)
}

// fromPowerShell rewrites PowerShell's continued lines and its $env:NAME, which CI files hold beside shell.
func fromPowerShell(text string) string {
	text = strings.ReplaceAll(text, " `\n", " \\\n")
	if !strings.Contains(text, "nv:") {
		return text
	}
	parts := strings.Split(strings.ReplaceAll(text, "$Env:", "$env:"), "$env:")
	for i := 1; i < len(parts); i++ {
		if parts[i] != "" && 'A' <= parts[i][0] && parts[i][0] <= 'Z' {
			parts[i] = "$" + parts[i]
		} else {
			parts[i] = "$env:" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// asShell replaces the references of CI systems and templates with shell variables that stand for them.
func (s Script) asShell(text string) string {
	return vars.Replace(text, func(ref vars.Reference) string {
		original := text[ref.Start:ref.End]
		switch {
		case ref.Opening == "$" || ref.Opening == "$${":
			return "$" + strings.TrimLeft(original, "$")
		case s.isShellsOwn(ref):
			return ref.Opening + s.asShell(original[len(ref.Opening):])
		}
		s.Parser.aliases++
		alias := "__" + strconv.Itoa(s.Parser.aliases)
		s.Vars.SetText(alias, original)
		return "${" + alias + "}" + strings.Repeat("\\\n", strings.Count(original, "\n"))
	})
}

// isShellsOwn reports whether brackets mean something to the shell, or nothing to any tool that writes scripts.
func (s Script) isShellsOwn(ref vars.Reference) bool {
	switch ref.Opening {
	case "${":
		name := table.Before(ref.Inner, ":-")
		return !table.IsName(name) || !strings.Contains(name, ".")
	case "$(":
		return !s.ParenVars || !table.IsName(ref.Inner)
	case "#{", "%{", "%(", "((":
		return true
	}
	return false
}

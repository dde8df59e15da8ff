package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/scanners/target"
)

// textOf returns a word without its quotes. Variables stay as ${NAME}; the output of a command is unknown.
func textOf(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return partsText(word.Parts)
}

func partsText(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		return partText(parts[0])
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(partText(part))
	}
	return text.String()
}

func partText(part syntax.WordPart) string {
	switch p := part.(type) {
	case *syntax.Lit:
		return p.Value
	case *syntax.SglQuoted:
		return p.Value
	case *syntax.DblQuoted:
		return partsText(p.Parts)
	case *syntax.ParamExp:
		return parameterText(p)
	case *syntax.CmdSubst:
		return loweredText(p)
	}
	return target.Unknown
}

// loweredText reads $(echo NAME | tr A-Z a-z), with which scripts make an image's name. Names are lowered anyway.
func loweredText(substitution *syntax.CmdSubst) string {
	if len(substitution.Stmts) != 1 {
		return target.Unknown
	}
	pipe, ok := substitution.Stmts[0].Cmd.(*syntax.BinaryCmd)
	if !ok || pipe.Op != syntax.Pipe {
		return target.Unknown
	}
	lowering := strings.Join(wordsOf(pipe.Y), " ")
	if lowering != "tr [:upper:] [:lower:]" && lowering != "tr A-Z a-z" && lowering != "tr [A-Z] [a-z]" {
		return target.Unknown
	}
	echo := wordsOf(pipe.X)
	if len(echo) != 2 || echo[0] != "echo" {
		return target.Unknown
	}
	return echo[1]
}

func wordsOf(statement *syntax.Stmt) (words []string) {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			words = append(words, textOf(word))
		}
	}
	return words
}

func parameterText(p *syntax.ParamExp) string {
	isChanged := p.Excl || p.Length || p.Slice != nil
	switch {
	case p.Param == nil || isChanged:
		return target.Unknown
	case p.Repl != nil:
		return replacementText(p)
	case p.Index != nil && p.Exp == nil:
		return elementText(p)
	case p.Index != nil:
		return target.Unknown
	case p.Exp == nil:
		return "${" + p.Param.Value + "}"
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if p.Exp.Word != nil {
			return "${" + p.Param.Value + ":-" + textOf(p.Exp.Word) + "}"
		}
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		edit := p.Exp.Op.String() + textOf(p.Exp.Word)
		if edit != "%/" { // which leaves a name as it is, also where a part of it is unknown
			return "${" + p.Param.Value + edit + "}"
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull, syntax.LowerAll:
	default:
		return target.Unknown
	}
	return "${" + p.Param.Value + "}"
}

func replacementText(p *syntax.ParamExp) string {
	old, operator := textOf(p.Repl.Orig), "/"
	if p.Repl.All {
		operator = "//"
	}
	if p.Index != nil || old == "" || strings.Contains(old, "/") {
		return target.Unknown
	}
	return "${" + p.Param.Value + operator + old + "/" + textOf(p.Repl.With) + "}"
}

// everyElement ends the name of the variable that holds the elements of an array.
const everyElement = "[@]"

func elementText(p *syntax.ParamExp) string {
	if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		return "${" + p.Param.Value + everyElement + "}"
	}
	return target.Unknown
}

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
	}
	return target.Unknown
}

func parameterText(p *syntax.ParamExp) string {
	isChanged := p.Excl || p.Length || p.Slice != nil || p.Repl != nil
	switch {
	case p.Param == nil || isChanged:
		return target.Unknown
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
	case syntax.RemSmallSuffix: // ${URL%/} leaves the name as it is
		if textOf(p.Exp.Word) != "/" {
			return target.Unknown
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull, syntax.LowerAll:
	default:
		return target.Unknown
	}
	return "${" + p.Param.Value + "}"
}

// everyElement ends the name of the variable that holds the elements of an array.
const everyElement = "[@]"

func elementText(p *syntax.ParamExp) string {
	if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		return "${" + p.Param.Value + everyElement + "}"
	}
	return target.Unknown
}

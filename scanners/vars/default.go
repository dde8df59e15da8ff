package vars

import (
	"cmp"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// cutDefault separates a name from the text that is its default, in ${A:-x}, ${A-x} and Spring's ${a.b:x}.
func cutDefault(inner string) (name, text string, ok bool) {
	name = table.Before(inner, ":-|, $")
	after := inner[len(name):]
	isUpper := name != "" && name == strings.ToUpper(name)
	switch {
	case after == "" || strings.Contains(inner, "&&"):
		return "", "", false
	case table.MatchAny(":-* :=*", after):
		text = strings.Trim(after[2:], `"'`)
	case strings.HasPrefix(after, ":?"):
		text = target.Unknown
	case isUpper && after[0] == '-' && after != strings.ToUpper(after):
		text = after[1:]
	default:
		name, text, _ = strings.Cut(inner, ":")
		isProperty := table.IsName(name) && (isUpper || strings.Contains(name, "."))
		return name, text, isProperty && !isShellOperation(text)
	}
	return name, cmp.Or(text, target.Unknown), true
}

// isShellOperation recognises what follows the colon in ${A:+x}, ${A:0:7} and ${A: -1}.
func isShellOperation(text string) bool {
	return strings.Trim(text, "0123456789:") == "" || strings.ContainsAny(text[:1], ":+ ")
}

// cutAlternative separates a reference from the one that stands in for it, in GitHub's a || 'x' and Serverless'
// ${opt:a, 'x'}.
func cutAlternative(inner string) (first, rest string, ok bool) {
	separator := "||"
	if table.MatchAny("opt:* self:* env:* param:* sls:*", inner) {
		separator = ","
	}
	if !strings.Contains(inner, separator) || strings.Contains(inner, "&&") {
		return "", "", false
	}
	depth := 0
	for i := range len(inner) {
		switch inner[i] {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		}
		after, found := strings.CutPrefix(inner[i:], separator)
		if found && depth == 0 {
			rest = strings.TrimSpace(after)
			return strings.TrimSpace(inner[:i]), rest, rest != ""
		}
	}
	return "", "", false
}

func isQuoted(text string) bool {
	if len(text) <= 2 || text[0] != '\'' && text[0] != '"' {
		return false
	}
	return strings.IndexByte(text[1:], text[0]) == len(text)-2
}

package vars

import (
	"regexp"
	"strings"
	"sync"

	"trustmap/internal/table"
)

// maxAction bounds the search for the end of a string or a comment in an action.
const maxAction = 4096

// actionFinder remembers the openings that nothing closes, so that a text full of them takes linear time.
type actionFinder struct{ unclosed map[string]bool }

// at returns the length and the inside of the template action at an offset. The length is 0 if there is none.
func (f actionFinder) at(text string, i int) (length int, inner string) {
	if text[i] != '{' && text[i] != '<' || i+2 > len(text) || strings.HasSuffix(text[:i], "$") {
		return 0, ""
	}
	text = text[i:]
	open := text[:2]
	closer := closerOf(open)
	if closer == "" || f.unclosed[open] {
		return 0, ""
	}
	end := actionEnd(text, closer)
	if end < 0 {
		f.unclosed[open] = true
		return 0, ""
	}
	return end + len(closer), text[len(open):end]
}

func closerOf(open string) string {
	switch open {
	case "{{":
		return "}}"
	case "{%":
		return "%}"
	case "{#":
		return "#}"
	case "<%":
		return "%>"
	}
	return ""
}

// actionEnd passes over an action's comment and strings, which may hold its closing bracket.
func actionEnd(text, closer string) int {
	for i := 2; i < len(text); i++ {
		rest := text[i:min(len(text), i+maxAction)]
		switch {
		case strings.HasPrefix(rest, closer):
			return i
		case i < 8 && strings.HasPrefix(rest, "/*"):
			i += lengthThrough(rest[1:], "*/")
		case closer == "}}" && rest[0] == '`':
			i += lengthThrough(rest[1:], "`")
		case closer == "}}" && rest[0] == '"':
			length := lengthThrough(rest[1:], `"`)
			if !strings.Contains(rest[:length], "\n") {
				i += length
			}
		}
	}
	return -1
}

// lengthThrough returns the length of a text up to and with the first end in it, or 0 if it has none.
func lengthThrough(text, end string) int {
	at := strings.Index(text, end)
	if at < 0 {
		return 0
	}
	return at + len(end)
}

// rubyDefault finds the literal in ENV.fetch("NAME", "literal") and ENV["NAME"] || "literal".
var rubyDefault = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^=\s*ENV(?:\.fetch\(|\[)["']\w+["']\s*(?:,|\)\s*\{|\]\s*\|\|)\s*["']([\w.:/-]+)["'][\s)}-]*$`)
})

// standIn returns what takes an action's place: a reference, which has a name if the action prints a variable as it is.
func standIn(action string) string {
	if strings.Contains(action, "ENV") {
		literal := rubyDefault().FindStringSubmatch(action)
		if literal != nil {
			return literal[1]
		}
	}
	return openMark + variableIn(action) + closeMark
}

func variableIn(action string) string {
	value, filters, _ := strings.Cut(strings.Trim(action, "-=~{ \t\n"), "|")
	name := withoutSubscripts(strings.TrimLeft(withoutCall(strings.TrimSpace(value)), "$."))
	isFromEnvironment := table.MatchAny("lookup(*env'*,*) lookup(*env\"*,*)", name)
	if isFromEnvironment {
		name = "environ." + strings.Trim(name[strings.IndexByte(name, ',')+1:], ` '")`)
	}
	if !table.IsName(name) {
		return ""
	}
	fallback := ""
	for filter := range strings.SplitSeq(filters, "|") {
		filter = strings.TrimSpace(filter)
		switch {
		case strings.HasPrefix(filter, "default"):
			fallback = literalIn(filter[len("default"):])
		case makesList(filter):
			name += "." + Each
		case filter != "" && !table.MatchAny(harmlessFilters, filter):
			return ""
		}
	}
	// A default that is no address is a part of a name, which is nearly always replaced in a file that is read elsewhere.
	if fallback == "" || !isFromEnvironment && !strings.Contains(fallback, ".") {
		return name
	}
	return name + ":-" + fallback
}

// harmlessFilters leave a name, or the items of a collection, as they are.
const harmlessFilters = "quote squote lower trim toString string required* mandatory list sort unique dict2items"

// makesList recognises Jinja's join with spaces or commas, between which each item stands by itself.
func makesList(filter string) bool {
	separator, isJoin := strings.CutPrefix(filter, "join(")
	return isJoin && strings.ContainsAny(separator, ", ") && strings.Trim(separator, `'", )`) == ""
}

// withoutSubscripts spells site['name'] as site.name.
func withoutSubscripts(name string) string {
	if !table.MatchAny(`*['*']* *["*"]*`, name) {
		return name
	}
	return strings.NewReplacer(`['`, ".", `["`, ".", `']`, "", `"]`, "").Replace(name)
}

// withoutCall returns the variable in `quote .Values.x`, `required "why" .Values.x` and `tpl .Values.x .`.
func withoutCall(value string) string {
	function, arguments, _ := strings.Cut(value, " ")
	switch function {
	case "quote", "squote":
		return arguments
	case "tpl":
		return table.Before(arguments, " ")
	case "required":
		return strings.TrimSpace(arguments[strings.LastIndexByte(arguments, '"')+1:])
	}
	return value
}

// literalIn returns the first argument of a filter, if it is one quoted word.
func literalIn(argument string) string {
	quoted := strings.Trim(table.Before(argument, ","), " ()")
	if !isQuoted(quoted) {
		return ""
	}
	literal := quoted[1 : len(quoted)-1]
	if strings.ContainsAny(literal, " #,[]{}\"'\\\n") {
		return ""
	}
	return literal
}

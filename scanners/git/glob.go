package git

import (
	"strings"

	"trustmap/internal/table"
)

// glob is one of git's wildcard patterns, split at its slashes. Libraries lack its [[:alpha:]] classes, and read
// braces as alternatives.
type glob []string

const anyFolders = "**"

func newGlob(pattern string) glob {
	var parts glob
	start := 0
	for i := 0; i < len(pattern); i += elementLength(pattern[i:]) {
		if pattern[i] == '/' {
			parts = append(parts, pattern[start:i])
			start = i + 1
		}
	}
	parts = append(parts, pattern[start:])
	for i, part := range parts {
		if len(part) > 1 && strings.Trim(part, "*") == "" {
			parts[i] = anyFolders
		}
	}
	if parts[len(parts)-1] == anyFolders {
		parts = append(parts, "*") // a/** is what is inside a, and not a itself
	}
	return parts
}

func matchesPath(pattern, path string) bool {
	return newGlob(pattern).matches(strings.Split(path, "/"))
}

// matches goes back only to the last **, as matchesName does to the last *, so that no pattern takes long.
func (g glob) matches(names []string) bool {
	part, name := 0, 0
	retryPart, retryName := -1, 0
	for name < len(names) {
		switch {
		case part < len(g) && g[part] == anyFolders:
			part++
			retryPart, retryName = part, name
		case part < len(g) && matchesName(g[part], names[name]):
			part++
			name++
		case retryPart >= 0:
			retryName++
			part, name = retryPart, retryName
		default:
			return false
		}
	}
	return part == len(g)
}

// matchesName matches one part of a pattern with one name.
func matchesName(pattern, name string) bool {
	var retryPattern, retryName string
	canRetry := false
	for name != "" {
		element := pattern[:elementLength(pattern)]
		switch {
		case element == "*":
			pattern = pattern[1:]
			retryPattern, retryName, canRetry = pattern, name, true
		case element != "" && matchesByte(element, name[0]):
			pattern, name = pattern[len(element):], name[1:]
		case canRetry:
			retryName = retryName[1:]
			pattern, name = retryPattern, retryName
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// elementLength measures the first element of a pattern: a character, an escaped one, or a set in brackets.
func elementLength(pattern string) int {
	switch {
	case strings.HasPrefix(pattern, `\`):
		return min(2, len(pattern))
	case strings.HasPrefix(pattern, "["):
		length, _ := readSet(pattern, 0)
		return length
	}
	return min(1, len(pattern))
}

// longestLiteral returns the longest run of a pattern that stands for itself.
func longestLiteral(pattern string) string {
	longest := ""
	for pattern != "" {
		literal := table.Before(pattern, `*?[\`)
		if len(literal) > len(longest) {
			longest = literal
		}
		pattern = pattern[len(literal):]
		pattern = pattern[elementLength(pattern):]
	}
	return longest
}

func matchesByte(element string, c byte) bool {
	switch element[0] {
	case '?':
		return true
	case '\\':
		return len(element) == 2 && element[1] == c
	case '[':
		_, holds := readSet(element, c)
		return holds
	}
	return element[0] == c
}

// classes gives the ends of the ranges in each class.
var classes = [...]struct{ name, ranges string }{
	{"[:alnum:]", "09AZaz"}, {"[:alpha:]", "AZaz"}, {"[:blank:]", "  \t\t"}, {"[:cntrl:]", "\x00\x1f\x7f\x7f"},
	{"[:digit:]", "09"}, {"[:graph:]", "!~"}, {"[:lower:]", "az"}, {"[:print:]", " ~"}, {"[:punct:]", "!/:@[`{~"},
	{"[:space:]", "  \t\n\r\r"}, {"[:upper:]", "AZ"}, {"[:xdigit:]", "09AFaf"},
}

// readSet reads the set that a pattern starts with. One that is never closed takes the rest, and holds nothing.
func readSet(pattern string, c byte) (length int, holds bool) {
	rest := pattern[1:]
	negated := strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "^")
	if negated {
		rest = rest[1:]
	}
	for rest != "" { // the first member may be a bracket
		var inMember bool
		rest, inMember = cutMember(rest, c)
		holds = holds || inMember
		if strings.HasPrefix(rest, "]") {
			return len(pattern) - len(rest) + 1, holds != negated
		}
	}
	return len(pattern), false
}

// cutMember reads a class, a range or one character of a set.
func cutMember(set string, c byte) (rest string, holds bool) {
	for _, class := range classes {
		if rest, ok := strings.CutPrefix(set, class.name); ok {
			return rest, inRanges(class.ranges, c)
		}
	}
	low, rest := cutCharacter(set)
	if len(rest) < 2 || rest[0] != '-' || rest[1] == ']' {
		return rest, c == low
	}
	high, rest := cutCharacter(rest[1:])
	return rest, c == low || low <= c && c <= high
}

func cutCharacter(set string) (c byte, rest string) {
	if set[0] == '\\' && len(set) > 1 {
		return set[1], set[2:]
	}
	return set[0], set[1:]
}

func inRanges(ranges string, c byte) bool {
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i] <= c && c <= ranges[i+1] {
			return true
		}
	}
	return false
}

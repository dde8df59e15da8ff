package table

import "strings"

// Match reports whether text fits a pattern in which * stands for any run of characters.
func Match(pattern, text string) bool {
	if !endsAgree(pattern, text) {
		return false
	}
	first, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, first)
	for ok {
		var part string
		part, rest, starred = strings.Cut(rest, "*")
		if !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// endsAgree compares the first and the last characters, which is enough to refuse most texts.
func endsAgree(pattern, text string) bool {
	if pattern == "" || text == "" {
		return true
	}
	first, last := pattern[0], pattern[len(pattern)-1]
	return (first == text[0] || first == '*') && (last == text[len(text)-1] || last == '*')
}

// MatchAny reports whether text fits one of the patterns, which are separated by single spaces.
func MatchAny(patterns, text string) bool {
	for start := 0; start < len(patterns); {
		end := start
		for end < len(patterns) && patterns[end] != ' ' {
			end++
		}
		pattern := patterns[start:end]
		if endsAgree(pattern, text) && Match(pattern, text) {
			return true
		}
		start = end + 1
	}
	return false
}

package shell

import (
	"iter"
	"strings"
)

// ContinuedLines yields each line of a text with its number, together with the lines that a backslash joins to it.
func ContinuedLines(text string, first int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, start, end := first, 0, 0
		for line := range strings.Lines(text) {
			end += len(line)
			if strings.HasSuffix(line, "\\\n") && end < len(text) {
				continue
			}
			if !yield(number, strings.TrimSuffix(text[start:end], "\n")) {
				return
			}
			number += strings.Count(text[start:end], "\n")
			start = end
		}
	}
}

package tree

import (
	"strings"

	"trustmap/internal/table"
)

// lineIndex gives lines to the values of the TOML, INI and properties libraries, which keep no positions. It lists
// the lines on which each key starts, and those of each quoted string, marked with a leading quote.
type lineIndex map[string][]int

func indexLines(text string) lineIndex {
	index, number := lineIndex{}, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		key := strings.Trim(table.Before(line, "= \t"), `"'`)
		index[key] = append(index[key], number)
		if short, _, ok := strings.Cut(key, ":"); ok {
			index[short] = append(index[short], number)
		}
		for start := strings.IndexAny(line, `"'`); start >= 0; start = strings.IndexAny(line, `"'`) {
			var quoted string
			quoted, line, _ = strings.Cut(line[start+1:], line[start:start+1])
			index[`"`+quoted] = append(index[`"`+quoted], number)
		}
	}
	return index
}

// take returns the next line of the first token that the file has, or 1 if it has none.
func (index lineIndex) take(tokens ...string) int {
	for _, token := range tokens {
		lines := index[token]
		if len(lines) > 1 {
			index[token] = lines[1:]
		}
		if len(lines) > 0 {
			return lines[0]
		}
	}
	return 1
}

// takeLast returns the line of a key whose last setting wins.
func (index lineIndex) takeLast(key string) int {
	if lines, ok := index[key]; ok {
		return lines[len(lines)-1]
	}
	return 1
}

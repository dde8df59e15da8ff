package git

import (
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// option is one setting. The section and the key are in lower case.
type option struct {
	section, subsection, key, value string
	line                            int // of its section
}

func (o option) sharesSubsection(other option) bool { return o.subsection == other.subsection }

// decode returns the options of the sections that trustmap needs. go-git's decoder gives up on a whole file over a
// header that git accepts, such as [credential ""] or [remote.origin], and on a continued line. So it gets one setting
// at a time. The error is for the first that could not be read.
func decode(text string) ([]option, error) {
	var options []option
	var firstErr error
	var header option
	for _, line := range logicalLines(text) {
		setting, ok := strings.TrimLeft(line.text, " \t"), true
		if strings.HasPrefix(setting, "[") {
			header, setting, ok = cutHeader(setting)
			header.line = line.number
		}
		if ok && isNeeded(header.section) {
			options, ok = appendSetting(options, header, setting)
		}
		if !ok && firstErr == nil {
			firstErr = fmt.Errorf("line %d: not valid git configuration", line.number)
		}
	}
	return options, firstErr
}

func isNeeded(section string) bool {
	switch section {
	case "core", "extensions", "include", "includeif", "remote", "submodule", "url":
		return true
	}
	return false
}

func appendSetting(options []option, header option, setting string) ([]option, bool) {
	var decoded config.Config
	if config.NewDecoder(strings.NewReader("[s]\n"+setting+"\n")).Decode(&decoded) != nil {
		return options, false
	}
	for _, o := range decoded.Section("s").Options {
		header.key, header.value = strings.ToLower(o.Key), o.Value
		options = append(options, header)
	}
	return options, true
}

// cutHeader reads [section], [section "subsection"] or the older [section.subsection], and returns the rest of the line.
func cutHeader(line string) (header option, rest string, ok bool) {
	end := strings.IndexAny(line, `]"`)
	if end < 0 {
		return option{}, "", false
	}
	name := strings.ToLower(strings.TrimSpace(line[1:end]))
	if line[end] == ']' {
		header.section, header.subsection, _ = strings.Cut(name, ".")
		return header, line[end+1:], true
	}
	var subsection strings.Builder
	for i := end + 1; i < len(line)-1; i++ {
		switch line[i] {
		case '"':
			rest, ok = strings.CutPrefix(line[i+1:], "]")
			return option{section: name, subsection: subsection.String()}, rest, ok
		case '\\':
			i++
		}
		subsection.WriteByte(line[i])
	}
	return option{}, "", false
}

type logicalLine struct {
	text   string
	number int
}

// logicalLines joins each line that ends in a backslash with the next, and leaves out comments and empty lines.
func logicalLines(text string) []logicalLine {
	var lines []logicalLine
	var joined strings.Builder
	number, quoted := 0, false
	for line := range strings.Lines(text + "\n\n") {
		number++
		line = strings.TrimSuffix(line, "\n")
		end, continued := endOfCode(line, &quoted)
		joined.WriteString(line[:end])
		if continued {
			continue
		}
		code := joined.String()
		if strings.TrimSpace(code) != "" {
			lines = append(lines, logicalLine{code, number})
		}
		joined.Reset()
		quoted = false
	}
	return lines
}

// endOfCode finds a line's comment or its last backslash, and notes whether that is within quotes.
func endOfCode(line string, quoted *bool) (end int, continued bool) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '"':
			*quoted = !*quoted
		case '#', ';':
			if !*quoted {
				return i, false
			}
		case '\\':
			if i == len(line)-1 {
				return i, true
			}
			i++
		}
	}
	return len(line), false
}

// Submodule is an entry of .gitmodules.
type Submodule struct {
	URL  string
	Line int
}

// Submodules reads the text of a .gitmodules file.
func Submodules(text string) ([]Submodule, error) {
	options, err := decode(text)
	var submodules []Submodule
	for _, o := range options {
		if o.section == "submodule" && o.key == "url" {
			submodules = append(submodules, Submodule{o.value, o.line})
		}
	}
	return submodules, err
}

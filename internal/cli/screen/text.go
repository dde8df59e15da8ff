// Package screen holds what trustmap draws on a terminal: safe text, colours, the checklist and the form.
package screen

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"trustmap/internal/secret"
)

// Safe makes outside text fit to print: it escapes what could drive a terminal or reorder a line, and hides tokens.
func Safe(text string) string {
	if secret.InName(strings.ToLower(text)) {
		text = secret.Redact(text)
	}
	return escaped(text, isUnsafe, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SafeJSON returns JSON with the same values, in which nothing can drive a terminal or reorder a line.
func SafeJSON(text string) string {
	if isPlainLines(text) {
		return text
	}
	return escaped(text, func(r rune) bool { return r != '\n' && isUnsafe(r) }, escapeAsJSON)
}

// isPlainLines is the quick test that nearly all of a report's megabytes pass.
func isPlainLines(text string) bool {
	for _, c := range []byte(text) {
		if c > '~' || c < ' ' && c != '\n' {
			return false
		}
	}
	return true
}

func escapeAsJSON(r rune) string {
	escape := ""
	for _, unit := range utf16.AppendRune(nil, r) {
		escape += fmt.Sprintf(`\u%04x`, unit)
	}
	return escape
}

func escaped(text string, needs func(rune) bool, escape func(rune) string) string {
	if !strings.ContainsFunc(text, needs) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if needs(r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	return r < ' ' || r > '~' && (!unicode.IsGraphic(r) || r == unicode.ReplacementChar)
}

// IsTerminal reports whether a file is a terminal that can be drawn on.
func IsTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Width returns a terminal's columns, or 0 for anything else.
func Width(file *os.File) int {
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// Colours is true where text may be coloured.
type Colours bool

// ColoursOf honours NO_COLOR.
func ColoursOf(file *os.File) Colours {
	return Colours(IsTerminal(file) && os.Getenv("NO_COLOR") == "")
}

// Style is a terminal's code for a way to show text.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Paint shows a text in a style.
func (c Colours) Paint(style Style, text string) string {
	if !c || style == "" || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// wrapped breaks a text between words, and paints each line. It breaks a name only if that is longer than a line.
func (c Colours) wrapped(style Style, text string, width int) []string {
	var filled []string
	for word := range strings.FieldsSeq(text) {
		last := len(filled) - 1
		if last >= 0 && ansi.StringWidth(filled[last]+" "+word) <= width {
			filled[last] += " " + word
		} else {
			filled = append(filled, strings.Split(ansi.Hardwrap(word, width, true), "\n")...)
		}
	}
	for i := range filled {
		filled[i] = c.Paint(style, filled[i])
	}
	return filled
}

// CutStart shortens a path to a width, keeping its end.
func CutStart(text string, width int) string {
	excess := ansi.StringWidth(text) - width
	if excess <= 0 {
		return text
	}
	return ansi.TruncateLeft(text, excess+1, "…")
}

// cutMiddle shortens a name to a width. Most is kept of its end, which says whose it is.
func cutMiddle(text string, width int) string {
	if ansi.StringWidth(text) <= width {
		return text
	}
	kept := width / 3
	return ansi.Truncate(text, kept, "") + CutStart(text, width-kept)
}

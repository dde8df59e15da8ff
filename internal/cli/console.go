package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"trustmap/internal/cli/screen"
)

// console is the standard streams. Results go to out; progress, warnings and questions to standard error.
type console struct {
	in      *bufio.Reader
	out     *bufio.Writer
	colours screen.Colours // of out
	width   int            // of out; 0 where lines need not fit
	// terminal says that a person can be asked on a screen.
	terminal bool
}

func newConsole() *console {
	return &console{
		in: bufio.NewReader(os.Stdin), out: bufio.NewWriterSize(os.Stdout, 64<<10), colours: screen.ColoursOf(os.Stdout),
		width: screen.Width(os.Stdout), terminal: screen.IsTerminal(os.Stdin) && screen.IsTerminal(os.Stderr),
	}
}

// say prints a line of results. A failed write shows when out is flushed.
func (c *console) say(format string, args ...any) { c.paint("", format, args...) }

// paint is say in a style.
func (c *console) paint(style screen.Style, format string, args ...any) {
	line := screen.Safe(fmt.Sprintf(format, args...))
	if style != "" {
		line = c.colours.Paint(style, line)
	}
	c.print(line)
}

// print writes a line that is Safe already. On a terminal it wraps between words, under the line's own indentation.
func (c *console) print(line string) {
	if c.width > 20 && len(line) > c.width {
		plain := ansi.Strip(line)
		indent := strings.Repeat(" ", min(len(plain)-len(strings.TrimLeft(plain, " +-!?")), 8))
		column, words := 0, strings.SplitAfter(line, " ")
		for i, word := range words {
			width := ansi.StringWidth(word)
			if column+width > c.width && column > len(indent) {
				words[i] = "\n" + indent + word
				column = len(indent)
			}
			column += width
		}
		line = strings.ReplaceAll(strings.Join(words, ""), " \n", "\n")
	}
	_, _ = c.out.WriteString(line + "\n")
}

// json prints a report as it is encoded, since that of a large repository runs to megabytes.
func (c *console) json(value any) error {
	options := json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "))
	return json.MarshalEncode(jsontext.NewEncoder(safeJSON{c.out}, options), value)
}

// safeJSON takes whole tokens. A failed write shows when out is flushed.
type safeJSON struct{ out *bufio.Writer }

func (w safeJSON) Write(tokens []byte) (int, error) {
	_, _ = w.out.WriteString(screen.SafeJSON(string(tokens)))
	return len(tokens), nil
}

func (c *console) warn(format string, args ...any) {
	_ = c.out.Flush() // keeps the two streams in order; the error comes again at the end
	fmt.Fprintln(os.Stderr, "trustmap:", screen.Safe(fmt.Sprintf(format, args...)))
}

// answer asks a question and returns the line that is typed, in lower case. At the end of input, ok is false.
func (c *console) answer(question string) (line string, ok bool) {
	if c.out.Flush() != nil { // nobody can agree to what they could not see
		return "", false
	}
	fmt.Fprint(os.Stderr, screen.Safe(question))
	line, err := c.in.ReadString('\n')
	if err != nil || !c.terminal {
		fmt.Fprintln(os.Stderr)
	}
	return strings.ToLower(strings.TrimSpace(line)), line != ""
}

func isYes(line string) bool { return line == "y" || line == "yes" }

// confirm takes anything but a yes for a no.
func (c *console) confirm(question string) bool {
	line, _ := c.answer(question + " [y/N] ")
	return isYes(line)
}

// insist has no default: it asks until it gets a yes or a no.
func (c *console) insist(question string) (bool, error) {
	for {
		line, ok := c.answer(question + " [y/n] ")
		switch {
		case !ok:
			return false, screen.ErrCancelled
		case isYes(line):
			return true, nil
		case line == "n" || line == "no":
			return false, nil
		}
	}
}

// count puts a number before a noun, as in "1 repository" and "2 repositories".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		noun = stem + "ie"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

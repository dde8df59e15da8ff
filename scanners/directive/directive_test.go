package directive

import (
	"fmt"
	"strings"
	"testing"
)

var cases = []struct {
	name       string
	syntax     Syntax
	text, want string
}{
	{"blocks", Semicolons, "a{b c\n d;}e;", "0:a{ 1:b,c,d 0:e"},
	{"comments and strings", Semicolons, "# a;\nb 'c; d' \"e\\\"\";", `0:b,c; d,e\"`},
	{"a variable with braces", Semicolons, "a ${B}.c;", "0:a,${B}.c"},
	{"a string that is never closed", Semicolons, "a; b 'c; d;", "0:a 0:b"},
	{"a brace too many", Semicolons, "} a;", "0:a"},
	{"placeholders", Lines, "a {\n b {uri};\n}", "0:a{ 1:b,{uri};"},
	{"a continued line", Lines, "a \\\n b\nit's", "0:a,b 0:it's"},
}

func TestATextIsCutIntoDirectives(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, d := range Parse(c.syntax, c.text) {
			var words []string
			for _, word := range d.Words {
				words = append(words, word.Text)
			}
			line := fmt.Sprintf("%d:%s", d.Depth, strings.Join(words, ","))
			if d.OpensBlock {
				line += "{"
			}
			got = append(got, line)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(uint8(c.syntax), c.text)
	}
	f.Fuzz(func(t *testing.T, syntax uint8, text string) {
		lines := strings.Split(text, "\n")
		for _, d := range Parse(Syntax(syntax%2), text) {
			for _, word := range d.Words {
				start, _, _ := strings.Cut(word.Text, "\n")
				if !strings.Contains(lines[word.Line-1], start) {
					t.Errorf("%q is not on line %d", word.Text, word.Line)
				}
			}
		}
	})
}

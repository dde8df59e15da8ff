package tree

import (
	"fmt"
	"strings"
	"testing"
)

func flat(documents []*Node) string {
	var values []string
	for _, document := range documents {
		for scalar := range document.Scalars() {
			values = append(values, fmt.Sprintf("%d:%s=%s", scalar.Line, scalar.Key, scalar.Text))
		}
	}
	return strings.Join(values, " ")
}

func TestABadDocumentCostsOnlyItself(t *testing.T) {
	documents, err := YAML("a: 1\n---\nb: 2\n c: 3\n--- # last\nd: 4\n")
	if flat(documents) != "1:a=1 6:d=4" || fmt.Sprint(err) != "line 4: not valid YAML" {
		t.Errorf("got %q, %v", flat(documents), err)
	}
}

func TestDotEnvTakesQuotesAndCommentsAsItsToolsDo(t *testing.T) {
	for text, want := range map[string]string{
		"A=x # why\nexport B = y": "1:A=x 2:B=y",
		"A=x#y":                   "1:A=x#y",
		`A="x # y" # why`:         "1:A=x # y",
		"A='x\nB=y'\nC=z":         "1:A=x\nB=y 3:C=z",
		"A=\"open\nB=y":           "1:A= 2:B=y",
		"# A=x\n[part]\nB: y":     "3:B=y",
		"https://host/?a=b":       "",
	} {
		if documents, _ := DotEnv(text); flat(documents) != want {
			t.Errorf("%q gives %q, want %q", text, flat(documents), want)
		}
	}
}

// FuzzLines holds that the parsers that count lines themselves give none outside the text.
func FuzzLines(f *testing.F) {
	f.Add("A='x\ny'\nB=\"\\\"\" # c\n")
	f.Add("%YAML 1.2\n---\na: [\n---\nb: 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, "\r\u0085\u2028\u2029") { // which YAML takes for line ends
			t.Skip()
		}
		settings, _ := DotEnv(text)
		documents, _ := YAML(text)
		for _, document := range append(documents, settings...) {
			for scalar := range document.Scalars() {
				if scalar.Text != "" && (scalar.Line < 1 || scalar.Line > strings.Count(text, "\n")+2) {
					t.Fatalf("line %d", scalar.Line)
				}
			}
		}
	})
}

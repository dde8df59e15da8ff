package tree

import (
	"errors"
	"strings"
	"testing"
)

const hoconSample = `
a { b = "x" ${?c}/d // e
  f: [ "g", { h = i } ] }
url = https://acme.com/j # k
cut = "https://acme.co
l.m += "n"
`

func TestHOCONGivesEachValueUnderItsKeys(t *testing.T) {
	documents, err := HOCON(hoconSample)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{"a/b": "x ${c}/d", "a/f/h": "i", "url": "https://acme.com/j", "cut": "", "l.m": "n"}
	for path, want := range values {
		var got []string
		for node := range documents[0].All(path) {
			got = append(got, node.Text)
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	line := documents[0].Get("url").Line
	if line != 4 {
		t.Errorf("got line %d", line)
	}
}

func TestHOCONThatNestsTooDeeplyFails(t *testing.T) {
	if _, err := HOCON(strings.Repeat("a {", 1000)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func FuzzHOCON(f *testing.F) {
	f.Add(hoconSample)
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := HOCON(text)
		if len(documents[0].Children) > len(text) {
			t.Error("more values than characters")
		}
	})
}

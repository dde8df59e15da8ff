package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"trustmap/internal/scratch"
)

// drawSettings writes settings as people and programs do: any white space, key order and spelling of values.
func drawSettings(t *rapid.T) string {
	space := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", "\n\n    "}).Draw(t, "space")
	}
	join := func(open, close string, items []string) string {
		text := open
		for i, item := range items {
			if i > 0 {
				text += ","
			}
			text += space() + item + space()
		}
		if len(items) == 0 {
			text += space()
		}
		return text + close
	}
	object := func(members ...string) string {
		members = rapid.Permutation(members).Draw(t, "order")
		return join("{", "}", members[:rapid.IntRange(0, len(members)).Draw(t, "members")])
	}
	list := func() string {
		entry := rapid.SampledFrom([]string{`"$defaults"`, `"mine"`, `"caf\u00e9 <&> \/"`, `"a\nb"`})
		return join("[", "]", rapid.SliceOfN(entry, 0, 4).Draw(t, "list"))
	}
	block := func() string {
		return `"autoMode":` + space() + object(`"environment":`+space()+list(), `"allow":`+list(), `"x":null`)
	}
	return space() + object(block(), block(), `"n" : 1.0e0`, `"big":12345678901234567890`, `"env":{"autoMode":"]}"}`) + space()
}

func isSubsequence(part, whole []byte) bool {
	for _, c := range whole {
		if len(part) > 0 && part[0] == c {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// checkMerge adds entries at the front and the end of a list, and takes them out again.
func checkMerge(fatalf func(string, ...any), before *Document, entry string) {
	old := before.List(Environment)
	want := slices.Concat([]string{"first " + entry}, old, []string{"last " + entry})
	after, err := before.WithList(Environment, want)
	if err != nil {
		fatalf("%q: %v", before.text, err)
	}
	var top, block map[string]json.RawMessage
	var got []string
	unreadable := errors.Join(
		json.Unmarshal(after.text, &top), json.Unmarshal(top[Block], &block), json.Unmarshal(block[Environment], &got),
	)
	if unreadable != nil || !slices.Equal(got, want) {
		fatalf("%q became %q: %v", before.text, after.text, unreadable)
	}
	if !isSubsequence(before.text, after.text) {
		fatalf("%q lost bytes: %q", before.text, after.text)
	}
	again, _ := after.WithList(Environment, want)
	if !bytes.Equal(again.text, after.text) {
		fatalf("a second merge made %q of %q", again.text, after.text)
	}
	list := before.find(Block, Environment)
	if list != nil && (!bytes.HasPrefix(after.text, before.text[:list.StartOffset]) ||
		!bytes.HasSuffix(after.text, before.text[list.EndOffset:])) {
		fatalf("%q changed outside the list: %q", before.text, after.text)
	}
	back, _ := after.WithList(Environment, old)
	if len(old) > 0 && !bytes.Equal(back.text, before.text) {
		fatalf("taking the entries out made %q of %q", back.text, before.text)
	}
}

func TestAMergeKeepsEveryOtherByteAndIsIdempotent(t *testing.T) {
	scratch.Check(t, func(t *rapid.T) {
		before, err := Parse([]byte(drawSettings(t)))
		if err != nil {
			t.Fatal(err)
		}
		checkMerge(t.Fatalf, before, rapid.String().Draw(t, "entry"))
	})
}

func FuzzSplice(f *testing.F) {
	f.Add([]byte(`{"autoMode": {"environment": ["a" , "b"]}, "x": 1.0}`), "c")
	f.Add([]byte("\xff\xfe{\x00}\x00"), `"]`)
	f.Fuzz(func(t *testing.T, content []byte, entry string) {
		if before, err := Parse(content); err == nil {
			checkMerge(t.Fatalf, before, strings.ToValidUTF8(entry, ""))
		}
	})
}

func TestNewKeysFollowTheFilesManner(t *testing.T) {
	for before, want := range map[string]string{
		`{"a":1}`:  `{"a":1,"autoMode":{"allow":["x","y"]}}`,
		`{"a": 1}`: `{"a": 1, "autoMode": {"allow": ["x", "y"]}}`,
		"\uFEFF{\r\n\t\"a\": 1\r\n}": "{\r\n\t\"a\": 1,\r\n\t\"autoMode\": {\r\n" +
			"\t\t\"allow\": [\r\n\t\t\t\"x\",\r\n\t\t\t\"y\"\r\n\t\t]\r\n\t}\r\n}",
	} {
		document, err := Parse([]byte(before))
		if err == nil {
			document, err = document.WithList(Allow, []string{"x", "y"})
		}
		if err != nil || string(document.text) != want {
			t.Errorf("%q became %q, %v", before, document.text, err)
		}
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"é\": 1,\n}":                       "2:9: trailing comma",
		"{\n  // mine\n}":                         "2:3: a comment",
		`{"key": "hunter2"`:                       "1:18: the JSON ends too early",
		`{"key": hunter2}`:                        "1:9: not valid JSON",
		"null":                                    "1:1: the settings must be a JSON object",
		`{"autoMode": null}`:                      "1:14: autoMode must be an object",
		`{"autoMode": {"allow": ["a", 5]}}`:       "1:30: autoMode.allow must hold only strings",
		`{"autoMode": {"classifyAllShell": "x"}}`: "1:35: autoMode.classifyAllShell must be true or false",
		strings.Repeat("[", 100_000):              "1:1: nested over 200 deep",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", text, err, want)
		}
	}
}

package vars

import (
	"encoding/json"
	"strings"
	"testing"

	"trustmap/scanners/target"
)

func expanded(s *Scope, text string) string {
	var texts []string
	for _, value := range s.Expand(text) {
		texts = append(texts, strings.ReplaceAll(value.Text, target.Unknown, "?"))
	}
	return strings.Join(texts, " ")
}

func testScope() *Scope {
	s := new(Scope)
	for name, text := range map[string]string{
		"A": "a", "B": "$A-b", "EMPTY": "", "LOOP": "$LOOP$LOOP", "self:x.a": "nested", "app.name": "shop",
	} {
		s.SetText(name, text)
	}
	for _, arm := range []string{"1", "2"} {
		s.Add("LEFT", Choice{Branches, arm}, Value{Text: "l" + arm})
		s.Add("RIGHT", Choice{Branches, arm}, Value{Text: "r" + arm})
		s.Add("OTHER", Choice{"other", arm}, Value{Text: "o" + arm})
	}
	return s
}

func TestExpansion(t *testing.T) {
	t.Setenv("FROM_PROCESS", "leaked")
	for text, want := range map[string]string{
		"$A ${B} $(A) ${{ env.A }} {{ A }} << A >>": "a a-b a a a a",
		"$FROM_PROCESS":               "?",
		"${X:-${Y:-$A}}":              "a",
		"${X-d}${EMPTY:-e}":           "de",
		"x${EMPTY}":                   "x?",
		"${my-property}":              "?",
		"${X:0:7} ${X:+x}":            "? ?",
		"${db.url:http://h}":          "http://h",
		"${app.name:other}":           "shop",
		"${ssm:/a/b} ${env:NAME}":     "? ?",
		"${self:x.${opt:stage, 'a'}}": "nested",
		"${{ inputs.x || 'd' }}":      "d",
		"${{ x && 'p' || 'd' }}":      "?",
		"@app.name@ me@A@ %(A)s":      "shop me@A@ a",
		"$(A:a=b)":                    "?",
		"$LOOP":                       "??",
		"$LEFT$RIGHT":                 "l1r1 l2r2",
		"$LEFT$OTHER":                 "l1o1 l1o2 l2o1 l2o2",
	} {
		if got := expanded(testScope(), text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestBlankingKeepsLinesAndValues(t *testing.T) {
	for text, want := range map[string]string{
		"{{- if .x }}\nk: {{ .A | quote }}\n{{ end }}":              "\nk: a\n",
		"k: {{ include\n \"x\" . }}!\nl: 1":                         "k: ?!\n\nl: 1",
		"{% if x %}\nk: {{ A | upper }}":                            "\nk: ?",
		`k: <%= ENV["X"] || "d.acme.com" %>`:                        "k: d.acme.com",
		"k: {{- include \"x\" . }}\n  l: 1":                         "k: \n  l: 1",
		`k: {{ required "why" .A }} {{ tpl .A . }}`:                 "k: a a",
		`k: {{ X | default('d.acme.com') }} {{ X | default('d') }}`: "k: d.acme.com ?",
		"k: {{ open": "k: {{ open",
	} {
		if got := expanded(testScope(), Blank(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// FuzzExpand holds that expansion ends, and stays small.
func FuzzExpand(f *testing.F) {
	f.Add("${A:-${B}}$(C)", "$X$X$X")
	f.Add("${{ a || 'b' }}", "${self:${X}, 'c'}")
	f.Fuzz(func(t *testing.T, text, definition string) {
		s := testScope()
		s.SetText("X", definition)
		values := s.Expand(text)
		if len(values) == 0 || len(values) > maxResults {
			t.Fatalf("%d results", len(values))
		}
		for _, value := range values {
			if len(value.Text) > 3*len(text)+maxResults*maxGrowth {
				t.Fatalf("a result of %d bytes", len(value.Text))
			}
		}
	})
}

// FuzzBlank holds that no line moves down, which would make evidence point past its place, and that valid JSON stays as it is.
func FuzzBlank(f *testing.F) {
	f.Add("{{- /* a\nb */ -}}\nk: {{ \"}}\" }}\n{% x %}<%= y %>\n")
	f.Add(`{"a": "${", "b": {"c": "\"}"}, "d": ["<%", "%>"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if before, after := strings.Count(text, "\n"), strings.Count(Blank(text), "\n"); after > before {
			t.Fatalf("%d lines became %d", before, after)
		}
		blanked := BlankJSON(text)
		if strings.Count(blanked, "\n") != strings.Count(text, "\n") || json.Valid([]byte(text)) && blanked != text {
			t.Fatalf("as JSON it became %q", blanked)
		}
	})
}

func TestAFileRunsOutOfWorkAndItsVariablesBecomeUnknown(t *testing.T) {
	s := NewScope()
	s.SetText("A", strings.Repeat("a", 4000))
	s.SetText("B", "b")
	for range maxWork / 100 {
		s.Inner().Expand("$A")
	}
	if got := expanded(s, "${B:-default}"); !s.IsSpent() || got != "?" {
		t.Errorf("got %q", got)
	}
}

func TestWhatALookupFindsAsItRunsOutOfWorkIsUnknown(t *testing.T) {
	scope := NewScope()
	scope.Lookup = func(string) []Value {
		scope.Spend(maxWork)
		return []Value{{Text: "default"}}
	}
	if text, _ := scope.One("${a}"); text != target.Unknown {
		t.Errorf("got %q", text)
	}
}

package azure

import (
	"errors"
	"strings"
	"testing"

	"trustmap/scanners/stack"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// deploy gives a template's outputs. Its only module is itself.
func deploy(template *Template) (*tree.Node, error) {
	e := &Evaluator{
		Module: func(string) *Template { return template },
		Data:   func(string) *tree.Node { return nil },
		Found:  func(string, stack.Result) {},
	}
	outputs := e.Deploy("main.bicep", template, nil)
	return outputs, e.Err()
}

const declarations = `
param open string
param anything object
var names = { b: 'two', a: 'one', deep: { c: 'three' } }
func label(kind string, place { code: string }) string => '${kind}-${place.code}'
`

func TestExpressionsGiveTheirValueOrNone(t *testing.T) {
	for _, c := range [][2]string{ // ? stands for what is unknown
		{`'a${1 + 2 * 3}-${(7 - 1) / 2 % 2}\'\${x}'`, "a7-1'${x}"},
		{"'''\na'b'''", "a'b"},
		{`'${open}.acme.com'`, "?.acme.com"},
		{`1 < 2 && 2 <= 2 && 3 > 2 && !(1 >= 2) && 'a' != 'b' && 'A' =~ 'a' && 'a' !~ 'b'`, "true"},
		{"true\n ? 'a'\n : 'b'", "a"},
		{`open == 'x' ? 'a' : 'b'`, "?"},
		{`open == 'x' && false ? 'a' : 'b'`, "b"},
		{`open == 'x' || true ? 'a' : 'b'`, "a"},
		{`1 / 0`, "?"},
		{`names.deep!['c']`, "three"},
		{`names.?none.?more ?? 'd'`, "d"},
		{`anything.?none ?? 'd'`, "?"},
		{`names.none`, "?"},
		{`names.?none == null`, "true"},
		{"[\n'a'\n-1\n][1]", "-1"},
		{`['a', null, ...['b', 'c']][^2]`, "b"},
		{`concat(anything, ['a'])[1]`, "?"},
		{`length(concat(['a'], anything))`, "?"},
		{`join(union(['a', 'b'], ['b', 'c']), '')`, "abc"},
		{`union(names, { deep: { d: 'four' } }).deep.c`, "three"},
		{`{ ...names, deep: { d: 'four' } }.deep.?c ?? 'gone'`, "gone"},
		{`union(names, anything).a`, "?"},
		{`union(anything, names).a`, "one"},
		{`union(anything, names).?none ?? 'd'`, "?"},
		{`join([for (x, i) in range(5, 2): '${i}${x}'], ',')`, "05,16"},
		{`join(map(items(names.deep), m => '${m.key}=${m.value}'), '')`, "c=three"},
		{`first(items(names)).key`, "a"},
		{`last(filter(['a', 'bb', 'c'], (x, i) => length(x) > 1))`, "bb"},
		{`first(filter(['a', 'b'], x => x == 'b' || x == open))`, "?"},
		{`first(sort(['b', 'a'], (a, b) => a < b))`, "?"},
		{`[contains(names, 'a')][?0]`, "true"},
		{`'${contains(['a'], 'b')} ${contains('abc', 'b')}'`, "false true"},
		{`'${empty([])} ${empty(null)} ${empty('a')}'`, "true true false"},
		{`'True' == 'true'`, "?"},
		{`'${startsWith('Abc', 'a')} ${endsWith('abc', 'b')}'`, "true false"},
		{`sys.toLower(toUpper(trim(' a ')))`, "a"},
		{`names.toLower('A')`, "?"},
		{`replace('a-b-c', '-', '')`, "abc"},
		{`'${take('abcd', 2)} ${skip('abcd', 9)}${padLeft(7, 3, '0')}'`, "ab 007"},
		{`'${substring('abcd', 1, 2)} ${substring('abcd', 3)}'`, "bc d"},
		{`take('acme${open}', 24)`, "?"},
		{`split('a.b.${open}', '.')[1]`, "b"},
		{`split('${open}.b', '.')[1]`, "?"},
		{`format('{1}-{0}-{0:D2}', 1, 'a')`, "a-1-?"},
		{`uri('https://acme.com/', open)`, "https://acme.com/?"},
		{`json('{"a": "b"}').a`, "b"},
		{`createObject('a', createArray('b')).a[0]`, "b"},
		{`'a.blob.${environment().suffixes.storage}'`, "a.blob.core.windows.net"},
		{`readEnvironmentVariable('A', 'b')`, "b"},
		{`readEnvironmentVariable('A')`, "?"},
		{`label('a', { code: 'eu' })`, "a-eu"},
		{`guid('a')`, "?"},
	} {
		template, err := ParseBicep(declarations + "output it string = " + c[0])
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
			continue
		}
		outputs, _ := deploy(template)
		got := strings.ReplaceAll(stack.TextOf(outputs.Get("it")), target.Unknown, "?")
		if got != c[1] {
			t.Errorf("%s gives %q, want %q", c[0], got, c[1])
		}
	}
}

func TestAFaultGivesItsLine(t *testing.T) {
	for _, text := range []string{
		"var a = 'open", "var a = [1", "var a = {b}", "var a = ()", "func f(a string", "resource a b", "var a",
	} {
		if _, err := ParseBicep("// first\n" + text); err == nil || err.Error() != "line 2: not valid Bicep" {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestARMQuotesAndBracketsAreEscapedByDoubling(t *testing.T) {
	for text, want := range map[string]string{
		"[[a]": "[a]", "['it''s ${a}']": "it's ${a}", "[a] b": "[a] b", "['a' 'b']": target.Unknown,
	} {
		got := armText(text).text
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAllowedValuesGiveDeployments(t *testing.T) {
	template, _ := ParseBicep(`
		@allowed(['small', 'large'])
		param size string = 'small'
		param place 'eu' | 'us'
		@allowed(['a', 'b'])
		param kinds array
		@allowed(['dev', 'prod'])
		param stage string = 'dev'`)
	var got []string
	for _, d := range stack.Deployments(nil, template.Parameters()) {
		got = append(got, d.Name+"-"+d.Values["place"].Text)
	}
	if strings.Join(got, " ") != "dev-eu dev-us prod-eu prod-us" {
		t.Errorf("got %v", got)
	}
}

func FuzzBicep(f *testing.F) {
	f.Add(declarations + "output a string = label(names.a, {code: join([for x in range(0, 3): x], '')})")
	f.Add("module m 'a' = [for i in [1, 2]: if (i > 0) {\nparams: {}\nresource c 'd' existing = {name: m::c.name}\n}]")
	f.Fuzz(func(t *testing.T, text string) {
		template, err := ParseBicep(text)
		if err != nil {
			if !tree.IsInvalid(err) && !errors.Is(err, tree.ErrTooDeep) {
				t.Fatalf("%q gives %v", text, err)
			}
			return
		}
		outputs, _ := deploy(template)
		if outputs == nil {
			t.Fatalf("%q gives no outputs", text)
		}
	})
}

func FuzzARM(f *testing.F) {
	f.Add(`{"variables": {"copy": [{"name": "a", "count": 2, "input": "[copyIndex('a')]"}]}, "resources": [{"copy": {"count": 2},
		"type": "a/b", "name": "[format('{0}', variables('a')[copyIndex()])]",
		"resources": [{"type": "c", "condition": "[true()]"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := tree.JSON(text)
		for _, document := range documents {
			outputs, _ := deploy(FromARM(document))
			if outputs == nil {
				t.Fatalf("%q gives no outputs", text)
			}
		}
	})
}

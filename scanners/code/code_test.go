package code

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// describe lists a tree's known values as path=value. An unknown part of one is a question mark.
func describe(node *tree.Node, path string) (lines []string) {
	if node.Key != "" {
		path = strings.TrimPrefix(path+"/"+node.Key, "/")
	}
	if node.Kind == tree.Scalar && node.Text != target.Unknown && node.Text != "" {
		return []string{path + "=" + strings.ReplaceAll(node.Text, target.Unknown, "?")}
	}
	for _, child := range node.Children {
		lines = append(lines, describe(child, path)...)
	}
	return lines
}

var modules = map[string]string{
	"./dns":    `export const zone = "acme.com"; export default { cdn: "cdn." + zone }`,
	"./index":  `export * from "./dns"`,
	"./circle": `import { a } from "./circle"; export const b = a`,
	".base":    "ZONE = 'acme.com'\nHOSTS = ['a']",
	"./stack":  "export class S { constructor(a, id, props: P) { new B(this, { name: `x-${props.stage}` }) } }",
	"./n.nix":  `{ zone = "acme.com"; }`,
}

func source(language Language, text string) Source {
	return Source{Language: language, Text: text, Import: func(_, module string) (string, string) {
		if modules[module] == "" {
			return "", ""
		}
		return module, modules[module]
	}}
}

// The values of a case are separated by " | ".
var cases = []struct {
	name       string
	language   Language
	text, want string
}{
	{"interpolation", Ruby, `z = "acme.com"; config.host = "a.#{z}"`, "z=acme.com | config/host=a.acme.com"},
	{"a later setting overrides", Ruby, "c.host = 'a'\nc.host = 'b'", "c/host=b"},
	{"a call without brackets", Ruby, `server "a", user: "u", roles: %w[x y]`,
		"server/0=a | server/user=u | server/roles=x | server/roles=y"},
	{"a block", Ruby, "App.configure do |c|\n c.o = { :host => 'a' }\nend\nb = 'b'", "App/configure/c/o/host=a | b=b"},
	{"defaults", Ruby, "a = ENV.fetch('A', 'x')\nb = ENV['B'] || 'y'\nc = ENV.fetch('C') { 'z' }", "a=x | b=y | c=z"},
	{"comments, patterns and messages", Ruby, "# a = 'x'\n=begin\nb = 'x'\n=end\nc = /'x/\nraise 'x'\nputs 'x'\nd = 'd'", "d=d"},
	{"a here document", Ruby, "a = <<~T\nit's #{1}\nT\nb = 'b'", "a=it's 1\n | b=b"},
	{"a modifier", Ruby, "a = 'x'\na = 'y' if Rails.env.production?", "a/production=y | a=x"},
	{"case", Ruby, "a = case Rails.env\nwhen 'staging' then 's'\nelse 'o'\nend", "a/staging=s | a=o"},
	{"each", Ruby, `%w[a b].each { |n| server "#{n}.x" }`, "server/0=a.x | server/0=b.x"},
	{"set and fetch", Ruby, "set :app, 'shop'\nserver \"#{fetch(:app)}.x\"", "app=shop | server/0=shop.x"},
	{"append", Ruby, `config.hosts << "a" << "b"`, "config/hosts=a | config/hosts=b"},
	{"a list without brackets", Ruby, "c.store = :redis, { url: 'u' }", "c/store=redis | c/store/url=u"},
	{"a range", Ruby, `(1..2).each { |i| server "w#{i}" }`, "server/0=w1 | server/0=w2"},
	{"rescue", Ruby, "begin\n a = 'x'\nrescue E => e\n b = 'y'\nend", "a=x | b=y"},

	{"strings", Python, "z = 'acme'\nA = f'a.{z}'\nB = 'b.%s' % z\nC = 'c.{}'.format(z)\nD = ('d.'\n 'e')",
		"z=acme | A=a.acme | B=b.acme | C=c.acme | D=d.e"},
	{"defaults", Python, "A = os.getenv('A', 'x')\nB = env.list('B', default=['y'])\nC: str = config('C', default='z')",
		"A=x | B=y | C=z"},
	{"an empty default is a blank", Python, "A = os.getenv('A', '') + '.acme.com'", "A=?.acme.com"},
	{"an unknown function", Python, "A = 'a.' + pick('x')\nB = 'a.co'.replace('co', 'com')",
		"A=a.? | pick/0=x | a.co/replace/0=co | a.co/replace/1=com"},
	{"an untaken branch", Python, "ON = False\nif ON:\n    A = 'x'\nelse:\n    A = 'y'", "ON=false | A=y"},
	{"arms do not mix", Python, "if s == 'prod':\n  A = 'p'\n  B = 'q'\nelse:\n  A = 'd'\n  B = 'e'\nC = A + B",
		"A/production=p | A=d | B/production=q | B=e | C/production=pq | C=de"},
	{"a default is not used against a test", Python, "s = os.getenv('S', 'dev')\nif s == 'prod':\n  A = s + '.x'",
		"s=dev | A/production=prod.x"},
	{"typed settings", Python, "A = HttpUrl('a')\nB = values.URLValue('b')\nC = f.Value('c')", "f/Value/0=c | A=a | B=b"},
	{"a class", Python, "class Prod(Base):\n    '''doc'''\n    A = 'x'\nB = Prod.A", "Prod/A=x | B=x"},
	{"a star import", Python, "from .base import *\nA = 'a.' + ZONE\nHOSTS += ['b']", "A=a.acme.com | HOSTS=a | HOSTS=b"},
	{"a member is replaced", Python, "D = {'db': {'HOST': 'a', 'N': 'n'}}\nD['db']['HOST'] = 'b'", "D/db/HOST=b | D/db/N=n"},
	{"a comprehension", Python, "A = [f'{n}.x' for n in ('a', 'b')]", "A=a.x | A=b.x"},
	{"a range", Python, "A = ['w{n}'.format(n=i) for i in range(1, 3)]", "A=w1 | A=w2"},
	{"split", Python, "A = os.getenv('A', 'a,b').split(',')", "A=a | A=b"},

	{"types", JavaScript, "type T = 'x' | 'y'\nconst a: Record<string, T> = { b: 'b' as T } satisfies U", "a/b=b"},
	{"exports that are wrapped again", JavaScript, "module.exports = { a: 'a' }\nmodule.exports = withX(module.exports)", "exports/a=a"},
	{"wrappers", JavaScript, "const c = { a: 'a' }\nexport default withX(defineConfig(c))", "exports/a=a"},
	{"a spread is overridden", JavaScript, "const c = { a: 'a', b: 'b' }; module.exports = { ...c, a: 'x' }",
		"exports/a=x | exports/b=b"},
	{"imports", JavaScript, "import d, { zone as z } from './dns'\nconst a = `a.${z}`, b = d.cdn",
		"a=a.acme.com | b=cdn.acme.com"},
	{"an index file", JavaScript, "const { zone } = require('./index')", "zone=acme.com"},
	{"files that import each other", JavaScript, "import { b } from './circle'; const c = 'c' + b", "c=c?"},
	{"a table by stage", JavaScript, "export const a = { prod: 'p', dev: 'd' }[stage]", "a/production=p | a/development=d"},
	{"a pattern's default", JavaScript, "const { A = 'x' } = process.env", "A=x"},
	{"a parameter hides a constant", JavaScript, "const d = 'x'; class S { constructor(d: string) { f({ a: d + '.y' }) } }",
		"d=x | f/a=?.y"},
	{"a class is read with its object's arguments", JavaScript,
		"class S { constructor(p) { f({ a: p.on ? 'x' : 'y' }) } }\nnew S({ on: true })", "f/a=x | S/on=true"},
	{"a local function", JavaScript, "function h(s) { if (s === 'a') return 'x'; return 'y' }\nconst a = h('b')",
		"a=y | h=x | h=y"},
	{"a stack with its options", JavaScript, "import { S } from './stack'; new S(app, 'id', { stage: 'a' })",
		"B/name=x-a | S/1=id | S/stage=a"},
	{"a function that calls itself", JavaScript, "const f = (n) => { const g = () => f(n); return g() }; const a = f(1)", ""},
	{"a switch", JavaScript, "let a; switch (s) { case 'x': case 'prod': a = 'p'; break; default: a = 'o' }",
		"a=p | a/production=p | a=o"},
	{"a loop over keys", JavaScript, "const m = { a: 1 }; var r = []; for (var k in m) { r.push(k + m[k]) }", "m/a=1 | r=a1"},
	{"patterns and errors", JavaScript, "const a = /['\"]/g, b = 4 / 2; throw new Error('x'); console.log('x')", ""},

	{"config", Elixir, "h = System.get_env(\"H\") || \"a\"\nconfig :shop, Web.Endpoint,\n url: [host: h <> \".x\"]",
		"h=a | config/shop/Endpoint/url/host=a.x"},
	{"a condition", Elixir, "if config_env() == :prod do\n config :a, b: ~s(x)\nend", "config/a/b/production=x"},
	{"a pipe", Elixir, `a = "A" |> System.get_env("x")`, "a=x"},

	{"arrays", PHP, "<?php\n$z = 'acme';\nreturn ['a' => env('A', \"a.$z\"), 'b' => array('c' => 'c.' . $z)];",
		"$z=acme | exports/a=a.acme | exports/b/c=c.acme"},
	{"an attribute", PHP, "<?php #[A(\n)]\n$a = 'a';", "$a=a"},
	{"constants", PHP, "text'<?php define('A', getenv('A') ?: 'x'); $s['k'][] = A; ?> it's", "A=x | $s/k=x"},

	{"let in any order", Nix, `{ lib, ... }: let a = "a.${z}"; z = "x"; in { s.v.${a}.on = true; s.w = lib.mkDefault z; }`,
		"a=a.x | z=x | exports/s/v/a.x/on=true | exports/s/w=x"},
	{"rec and inherit", Nix, `let s = rec { a = "a"; b = a + "b"; }; in { inherit (s) b; }`,
		"a=a | b=ab | s/a=a | s/b=ab | exports/b=ab"},
	{"a switched-off set", Nix, `{ a = lib.mkIf false { b = "b"; }; c = ''it''${x}''; }`, "exports/c=it${x}"},
	{"an import", Nix, `{ a = (import ./n.nix).zone; }`, "exports/a=acme.com"},
	{"an option's example", Nix, `{ a = mkOption { default = "d"; example = "e"; }; }`, "exports/a=d"},

	{"a struct", Go, "func main() {\n z := \"x\"\n _, err := s3.NewBucket(c, &s3.Args{Bucket: pulumi.String(z + \"y\")})\n}",
		"z=x | s3/NewBucket/Bucket=xy"},
	{"an initializer", CSharp, `class S { S(int a) : base(a) { var z = "x"; new Bucket(this, new Props { Name = $"{z}y" }); } }`,
		"z=x | Bucket/Name=xy"},
	{"a builder", Java, `class S { public S() { final String z = "x"; Bucket.Builder.create(this).name(z).build(); } }`,
		"z=x | bucket/name=x"},
	{"blocks", Groovy, "ext { z = 'x' }\nrepositories { maven { url \"$z/a\" } }", "ext/z=x | repositories/maven/url/0=x/a"},
	{"blocks", Kotlin, `val z = "x"; maven { url = uri("${z}/a") }`, "z=x | maven/url=x/a"},
}

func TestAProgramGivesTheValuesThatCanBeKnown(t *testing.T) {
	for _, c := range cases {
		t.Run(c.language.String()+"/"+c.name, func(t *testing.T) {
			program, err := Read(source(c.language, c.text))
			if err != nil {
				t.Fatal(err)
			}
			got, want := describe(program.Tree, ""), strings.Split(c.want, " | ")
			slices.Sort(got)
			slices.Sort(want)
			if strings.Join(got, " | ") != strings.Join(want, " | ") {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func TestAValueHasTheLineOfItsLiteralOrOfItsKeyIfItIsImported(t *testing.T) {
	program, err := Read(source(JavaScript, "import { zone } from './dns'\n/*\n*/ export default {\n a: [\n 'x'],\n b: zone }"))
	if err != nil {
		t.Fatal(err)
	}
	exports := program.Tree.Get("exports")
	a, b := exports.Get("a").Children[0].Line, exports.Get("b").Line
	if a != 5 || b != 6 {
		t.Errorf("got lines %d and %d", a, b)
	}
}

func TestPositionalArgumentsAreListedAndOptionsAreNot(t *testing.T) {
	program, err := Read(source(Ruby, `f "a", ["b"], c: "c"`))
	if err != nil {
		t.Fatal(err)
	}
	got := program.Arguments
	if len(got) != 2 || got[0].Text != "a" || got[1].Text != "b" {
		t.Errorf("got %v", got)
	}
}

func TestABrokenFileFailsWithItsLineAndWithoutItsText(t *testing.T) {
	for _, text := range []string{"a = 1\nb = 'secret", "a = 1\nb = [secret", "a = 1\nsecret)"} {
		if _, err := Read(source(Python, text)); err == nil || err.Error() != "line 2: not valid Python" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnOutsizedProgramFailsWithItsReason(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "a%d = [a%d, a%d]\n", i+1, i, i)
	}
	for text, want := range map[string]error{
		strings.Repeat("[", 100_000):       tree.ErrTooDeep,
		strings.Repeat("`${", 100_000):     tree.ErrTooDeep,
		strings.Repeat("!", 100_000):       tree.ErrTooDeep,
		strings.Repeat("if (a) ", 50_000):  tree.ErrTooDeep,
		"a" + strings.Repeat(".b", 50_000): tree.ErrTooDeep,
		strings.Repeat("a;", maxTokens):    errTooMuch,
		doubling.String():                  errTooMuch,
		strings.Repeat(" ", maxText+1):     errLong,
	} {
		if _, err := Read(source(JavaScript, text)); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}

func TestTheCacheKeepsFilesUntilItIsFull(t *testing.T) {
	var cache Cache
	isKept := func(text string) bool {
		first, _ := cache.parse(Python, text)
		second, _ := cache.parse(Python, text)
		return first == second
	}
	if !isKept("a = 1") || isKept(strings.Repeat(" ", maxCached)) || !isKept("a = 1") {
		t.Error("want the first file kept, and not the one past the bound")
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(uint8(c.language), c.text)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		program, err := Read(source(Language(language)%(Groovy+1), text))
		if err != nil {
			return
		}
		for scalar := range program.Tree.Scalars() {
			if scalar.Line > strings.Count(text, "\n")+2 {
				t.Errorf("line %d is not in the text", scalar.Line)
			}
		}
	})
}

func TestAListThatALoopJoinsWithItselfStaysShort(t *testing.T) {
	text := "queues = {'a': [], 'b': []}\nfor host in [" + strings.Repeat("'x.acme.com', ", 30) + "]:\n" +
		"    key = 'a' if busy(host) else 'b'\n    queues[key] = queues[key] + [host]\nZONE = 'acme.com'\n"
	program, err := Read(source(Python, text))
	if err != nil {
		t.Fatal(err)
	}
	if got := program.Tree.String("ZONE"); got != "acme.com" {
		t.Errorf("got %q", got)
	}
}

func TestBothOfTwoLongListsAreKept(t *testing.T) {
	var first, second strings.Builder
	for i := range 50 {
		fmt.Fprintf(&first, "'a%d',\n", i)
		fmt.Fprintf(&second, "'b%d',\n", i)
	}
	program, err := Read(source(Python, "HOSTS = ["+first.String()+"] if x else ["+second.String()+"]"))
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(program.Tree, ""); len(got) != 100 {
		t.Errorf("got %q", got)
	}
}

package shell

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

func parsed(line string) string {
	var words []*tree.Node
	for word := range strings.FieldsSeq(line) {
		words = append(words, tree.Leaf("", word, 1))
	}
	c := Parse(words)
	parts := []string{c.Program}
	for _, flag := range c.Flags {
		parts = append(parts, flag.Name+"="+flag.Value.String())
	}
	for _, operand := range c.Operands {
		parts = append(parts, operand.Text)
	}
	for _, word := range c.Runs {
		parts = append(parts, ">"+word.Text)
	}
	return strings.Join(parts, " ")
}

func TestWordsAreSortedAsTheProgramSortsThem(t *testing.T) {
	for line, want := range map[string]string{
		"rsync -avz a b":                       "rsync -a= -v= -z= a b",
		"curl -sSLo out url":                   "curl -s= -S= -L= -o=out url",
		"psql -hdb shop":                       "psql -h=db shop",
		"aws s3 sync --delete --acl private a": "aws --delete= --acl=private s3 sync a",
		"/usr/bin/AWS.exe --no-sign a":         "aws --no-sign= a",
		"A=1 sudo -u ci timeout 30s env B=2 x": "x",
		"npx -y wrangler@3 deploy":             "wrangler deploy",
		"uv run python -m twine upload":        "twine upload",
		"--flag value":                         " --flag=value",
		"ssh -t host ls -l":                    "ssh -t= host >ls >-l",
		"kubectl exec pod -- ls -l":            "kubectl exec pod >ls >-l",
		"unknown -k https://host":              "unknown -k= https://host",
	} {
		if got := parsed(line); got != want {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func TestNoSecretLeavesACommand(t *testing.T) {
	for _, line := range []string{
		"x -p S", "x -p=S", "x --password S", "x --password=S", "x --password -S", "x -storepass S", "x --api-key S", "x -k S",
		"x --client-secret S", "x --secret-string S", "x -u S", "x -H S", "x --header S", "mysql -pS", "docker login -pS",
		"curl -sSu S", "curl -b S", "gh secret set A -b S", "sshpass -p S ssh", "npm config set _authToken S", "cf auth u S",
		"aws configure set aws_secret_access_key S", "htpasswd -b f u S", "mc alias set a url S S",
	} {
		if got := parsed(strings.ReplaceAll(line+" ", "S ", "hidden ")); strings.Contains(got, "hidden") {
			t.Errorf("%s gives %q", line, got)
		}
	}
}

// recorder counts what a script tells its listener, and sources the script itself.
type recorder struct {
	text     string
	commands *int
}

func (r recorder) InBranch(string, *vars.Scope) Listener { return r }
func (r recorder) Setting(*tree.Node)                    {}
func (r recorder) Text(*tree.Node)                       {}
func (r recorder) Sourced(string) []*tree.Node           { return []*tree.Node{tree.Leaf("self", r.text, 1)} }
func (r recorder) Command(words []*tree.Node) {
	Parse(words)
	*r.commands++
}

func run(text string) (commands int, err error) {
	s := Script{Parser: new(Parser), Listener: recorder{text, &commands}, Vars: vars.NewScope(), Exports: vars.NewScope()}
	err = s.Run(text, 1)
	return commands, err
}

func TestLongScriptsAreReadWhole(t *testing.T) {
	for name, text := range map[string]string{
		"lines": strings.Repeat("if true; then echo some more words; fi\n", 10_000),
		"chain": strings.Repeat("true && ", 19_999) + "true",
	} {
		if commands, err := run(text); commands != 20_000 || err != nil {
			t.Errorf("%s: %d commands, %v", name, commands, err)
		}
	}
}

func TestOutsizedScriptsAreRefused(t *testing.T) {
	for want, text := range map[error]string{
		errLongScript:    strings.Repeat("a ", 600_000),
		errTangledScript: strings.Repeat("a&&", 200_000) + "a",
		tree.ErrTooDeep:  strings.Repeat("if a; then ", 300) + "a" + strings.Repeat("; fi", 300),
	} {
		if _, err := run(text); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestFunctionsThatCallEachOtherAreWalkedABoundedNumberOfTimes(t *testing.T) {
	var text strings.Builder
	for i := range 50 {
		fmt.Fprintf(&text, "f%d() { f%d; f%d; f0; . self; }\n", i, i+1, i+1)
	}
	if commands, _ := run(text.String() + "f0"); commands > 50*3*maxCalls {
		t.Errorf("%d commands", commands)
	}
}

// FuzzScript holds that any text is read without a crash, and with work in proportion to its size.
func FuzzScript(f *testing.F) {
	f.Add("f() { local a=$1; shift; \"$@\"; }\nA=(x y); for a in ${A[@]}; do f $a && B+=1; done; . lib")
	f.Add("param([string]$a = 'x',\n)\nif ($a) {\n $env:B = \"$a\" `\n}\nssh h <<E\nsudo -u\nE\necho A=1 >> $GITHUB_ENV")
	f.Fuzz(func(t *testing.T, text string) {
		commands, _ := run(text)
		s := Script{Parser: new(Parser), Listener: recorder{text, &commands}, Vars: vars.NewScope(), ParenVars: true}
		s.RunLoosely(text, 1)
		if commands > 2*maxCalls*(len(text)+1) {
			t.Fatalf("%d commands", commands)
		}
	})
}

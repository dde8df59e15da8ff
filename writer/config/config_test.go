package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestAFaultIsGivenWithItsLine(t *testing.T) {
	const org = "# ours\n[org.\"github.com/acme\"]\n"
	for text, want := range map[string]string{
		org + "skips = []":                                               `3: unknown key "skips"`,
		org + "Name = 'Acme'":                                            `3: unknown key "Name"`,
		"\n[orgs.\"github.com/acme\"]\n":                                 `2: unknown key "orgs"`,
		"\nscope = 'user'":                                               `2: unknown key "scope"`,
		"[sentences]\ndeny = ['x']":                                      `2: unknown key "deny"`,
		"\n[org.acme]\n":                                                 "2: not an org",
		"\n[org.github.com]\nname = 'x'":                                 "2: not an org",
		"org = 5":                                                        "1: org must be a table",
		"[[org]]\nname = 'x'":                                            "1: org must be a table",
		org + "trust = [\n  'a.acme.com',\n  '*.com',\n]":                "5: trust, value 2: *.com is never trusted",
		org + "trust = ['https://me:hunter2@']":                          "3: trust, value 1: not a host",
		org + "trust = 'a.acme.com'":                                     "3: trust must be a list of strings",
		org + "domains = ['herokuapp.com']":                              "3: domains, value 1: herokuapp.com cannot",
		org + "scope = 'team'":                                           "3: scope: it must be",
		org + "name = \"two\\nlines\"":                                   "3: name: the name must be one line",
		org + "trust = ['*.acme.com']\nskip = ['a.acme.com']":            "4: a.acme.com is both",
		org + "[org.\"https://github.com/Acme\"]\n":                      "3: github.com/acme has a table already",
		org + "name = \n":                                                "3: not valid TOML",
		"[sentences]\nallow = ['Use https://ci:hunter2@ci.acme.com']":    "2: allow: the sentence was refused",
		"[sentences]\nenvironment = ['Trusted internal domains: *.com']": "2: environment: the sentence was refused",
	} {
		_, err := Parse(text)
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestWhatIsPrintedReadsBack(t *testing.T) {
	file, err := Parse(`
		[sentences]
		environment = ["Línea \"uno\"\n\tcon <b> & \\", "Primary use of Claude Code: 🧾"]
		[org."git.acme.com/platform"]
		scope = "project"
		name = "O'Neil & \"Sons\""
		trust = ["https://Wiki.Acme.com/home", "10.20.0.0/16"]
		[org."github.com/acme"]
	`)
	if err != nil {
		t.Fatal(err)
	}
	again, err := Parse(file.String())
	if err != nil || !reflect.DeepEqual(again, file) || file.Orgs[0].Trust[0].Name != "wiki.acme.com" {
		t.Errorf("%s reads as %+v, %v", file, again, err)
	}
}

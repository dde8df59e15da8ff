package git

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

const (
	own       = "src/shop/.git/config"
	shop      = "origin github.com/acme/shop"
	shorthand = `[url "git@github.com:acme/"]
		insteadOf = w
		insteadOf = work:
		[url "https://other.com/x/"]
		insteadOf = wo
	`
)

func origin(url string) string { return "[remote \"origin\"]\n\turl = " + url + "\n" }

func includeIf(condition, path string) string {
	return fmt.Sprintf("[includeIf %q]\n\tpath = %s\n", condition, path)
}

func remotesIn(home string) string {
	var got []string
	for _, remote := range CurrentUser().Open(filepath.Join(home, "src", "shop")).Remotes() {
		got = append(got, remote.Name+" "+remote.String())
	}
	return strings.Join(got, ", ")
}

type files = map[string]string

func TestRemotesAreSpeltOutAsGitAndSSHWould(t *testing.T) {
	aliased := origin("work:shop.git")
	mirror := "[url \"https://speedclone.io/hub/\"]\ninsteadOf = https://github.com/\ninsteadOf = github.com:\n" +
		"insteadOf = https://git.acme.com/\n"
	pushRule := "[url \"git@github.com:me/\"]\npushInsteadOf = https://github.com/acme/\n"
	for name, c := range map[string]struct {
		files files // below the home
		want  string
	}{
		"sections that go-git rejects": {files{own: "[credential \"\"]\nhelper =\n" + origin(scratch.Origin)}, shop},
		"the longest insteadOf":        {files{own: aliased, ".gitconfig": shorthand}, shop},
		"a shorthand like a host": {
			files{own: origin("work.dev:pay/shop") + "[url \"git@github.com:acme/\"]\ninsteadOf = work.dev:pay/\n"}, shop,
		},
		"a mirror":                {files{own: origin("https://github.com/acme/shop"), ".gitconfig": mirror}, shop},
		"a mirror of a bare host": {files{own: origin("github.com:acme/shop"), ".gitconfig": mirror}, shop},
		"a mirror of an own forge": {
			files{own: origin("https://git.acme.com/a/b"), ".gitconfig": mirror}, "origin git.acme.com/a/b",
		},
		"an includeIf that holds": {
			files{own: aliased, ".config/git/config": includeIf("gitdir:~/src/", "~/work"), "work": shorthand}, shop,
		},
		"an includeIf in any case": {
			files{own: aliased, ".gitconfig": includeIf("gitdir/i:SRC/", "work"), "work": shorthand}, shop,
		},
		"an includeIf on the URL": {
			files{own: aliased, ".gitconfig": includeIf("hasconfig:remote.*.url:work:*", "work"), "work": shorthand}, shop,
		},
		"an includeIf that does not": {
			files{own: aliased, ".gitconfig": includeIf("gitdir:~/x/", "work"), "work": shorthand}, "",
		},
		"an includeIf on no branch": {
			files{own: aliased, ".gitconfig": includeIf("onbranch:**", "work"), "work": shorthand}, "",
		},
		"a cycle of includes": {
			files{own: aliased, ".gitconfig": "[include]\npath = .gitconfig\npath = .gitconfig\n" + shorthand}, shop,
		},
		"a list that is cleared": {files{own: origin("git@github.com:old/shop") + "url =\nurl = " + scratch.Origin}, shop},
		"a push URL elsewhere": {
			files{own: origin(scratch.Origin) + "pushurl = git@github.com:me/shop"}, shop + ", origin (push) github.com/me/shop",
		},
		"a pushInsteadOf": {
			files{own: origin("https://github.com/acme/shop") + pushRule}, shop + ", origin (push) github.com/me/shop",
		},
		"a push URL before pushInsteadOf": {
			files{own: origin("https://github.com/acme/shop") + "pushurl = " + scratch.Origin + "\n" + pushRule}, shop,
		},
		"an ssh alias in an included file": {files{
			own:                origin("gh:acme/shop"),
			".ssh/config":      "Match exec \"true\"\n  HostName wrong.com\nHost *\nInclude conf.d/*\n  HostName late.com\n",
			".ssh/conf.d/work": "Host other gh # mine\n  Hostname=github.com\n",
		}, shop},
		"an ssh alias before an included file": {files{
			own:           origin("gh:acme/shop"),
			".ssh/config": "Match originalhost a,gh\n  HostName github.com\nMatch all\nInclude more\n",
			".ssh/more":   "Host *\n  HostName %h.corp.globex.com\n",
		}, shop},
		"a real name that ssh sends to an address": {
			files{own: origin("git@git.acme.com:pay/shop"), ".ssh/config": "Host git.acme.com\n  HostName 10.0.0.7\n"},
			"origin git.acme.com/pay/shop",
		},
		"a linked worktree": {files{
			"src/shop/.git":                                "gitdir: ../main/.git/worktrees/shop\n",
			"src/main/.git/worktrees/shop/commondir":       "../..\n",
			"src/main/.git/config":                         "[extensions]\n\tworktreeConfig\n" + origin(scratch.Origin),
			"src/main/.git/worktrees/shop/config.worktree": "[remote \"fork\"]\n\turl = git@github.com:me/shop\n",
		}, shop + ", fork github.com/me/shop"},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t)
			scratch.Write(t, home, c.files)
			got := remotesIn(home)
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestIncludesAreFoundThroughLinks(t *testing.T) {
	for _, config := range []string{
		includeIf("gitdir:~/work/", "~/dotfiles/work"),
		includeIf("gitdir:~/work/sh*/.git", "~/dotfiles/work"),
		includeIf("gitdir:./../../src/", "~/dotfiles/work"),
		"[include]\npath = ../work\n",
	} {
		home := newHome(t)
		scratch.Write(t, home, files{
			own: origin("work:shop"), "dotfiles/git/config": config, "dotfiles/work": shorthand, ".config/x": "",
		})
		link(t, "src", filepath.Join(home, "work"))
		link(t, "../dotfiles/git", filepath.Join(home, ".config", "git"))
		got := remotesIn(home)
		if got != shop {
			t.Errorf("%q gives %q", config, got)
		}
	}
}

func TestTheSystemsConfigurationCounts(t *testing.T) {
	home := newHome(t)
	scratch.Write(t, home, files{own: origin("work:shop"), "system": shorthand})
	t.Setenv("GIT_CONFIG_SYSTEM", filepath.Join(home, "system"))
	without := remotesIn(home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "0")
	with := remotesIn(home)
	if with != shop || without != "" {
		t.Errorf("got %q with it and %q without", with, without)
	}
}

func TestConfigurationIsReadAsGitReadsIt(t *testing.T) {
	const text = `[remote.Origin]
	url = git@github.com:\
acme/shop.git
[Remote "Two"] URL = "a;b" ; [remote "no"] \
	url = one   two # "
[alias]
	x = "!f() { \
[ -n x ]; }"
[remote "q\"u\\o\te"]
	url = "a\
b"\\
	pushurl=c\td
[remote   "a.b"]url=x
`
	c := newClone(t)
	want := slices.DeleteFunc(strings.Split(c.gitWith(text, "config --list --file -"), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "alias")
	})
	options, err := decode(text)
	var got []string
	for _, o := range options {
		got = append(got, fmt.Sprintf("%s.%s.%s=%s", o.section, o.subsection, o.key, o.value))
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestWhatHidesAnOrgIsReported(t *testing.T) {
	for config, want := range map[string]string{
		"[core]\n" + origin("git@github-work:acme/shop"): "line 2: ~/.ssh/config gives no host",
		origin("git@github.com-work:acme/shop"):          "ssh alias",
		origin("\"open"):                                 "line 2: not valid",
		"[remote \"origin]\n":                            "line 1: not valid",
		origin("git@known:acme/shop"):                    "<nil>",
		origin("git@localhost:shop"):                     "<nil>",
		origin("../shop.git"):                            "<nil>",
		origin("codecommit::eu-west-1://shop"):           "<nil>",
		origin("keybase::team/shop"):                     "<nil>",
	} {
		home := newHome(t)
		scratch.Write(t, home, files{".git/config": config, ".ssh/config": "Host known\nHostName github.com\n"})
		got := fmt.Sprint(CurrentUser().Open(home).Broken)
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", config, got, want)
		}
	}
}

func TestAHostOfTheSSHConfigurationIsATarget(t *testing.T) {
	scratch.Write(t, newHome(t), files{".ssh/config": `Host Build-Box nas
		HostName 10.0.0.7
		Host plain !negated
		Host gh
		HostName github.com
		Host tunnel
		HostName 0.tcp.ngrok.io
		Host web-*
	`})
	for name, want := range map[string]string{
		"Build-Box": "ssh://build-box", "nas": "ssh://nas", "plain": "ssh://plain",
		"gh": "", "tunnel": "", "web-1": "", "web-*": "", "other": "", "negated": "", "*": "",
	} {
		if got, ok := CurrentUser().SSHHost(name); got.Name != want || ok != (want != "") {
			t.Errorf("%s gives %q, want %q", name, got.Name, want)
		}
	}
}

func FuzzConfiguration(f *testing.F) {
	f.Add(origin(scratch.Origin) + shorthand)
	f.Add("[remote.a] url = \"b\\\n;\" # c\n[url \"\\")
	f.Fuzz(func(t *testing.T, text string) {
		options, _ := decode(text)
		for _, o := range options {
			if !isNeeded(o.section) || o.key == "" || o.line < 1 {
				t.Fatalf("%q gives %v", text, o)
			}
		}
	})
}

package git

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

var everything = Filter{Folder: func(string) bool { return true }, File: func(string) bool { return true }}

func (c clone) checkWalk(situation string) {
	c.t.Helper()
	want := strings.FieldsFunc(c.git("ls-files -z --cached --others --exclude-standard"), func(c rune) bool { return c == 0 })
	slices.Sort(want)
	got, _ := c.open().Files(everything)
	if !slices.Equal(got, want) {
		c.t.Errorf("%s:\n got %q\nwant %q", situation, got, want)
	}
}

func (c clone) touch(names string) {
	for name := range strings.FieldsSeq(names) {
		c.write(files{name: "x"})
	}
}

func TestTheWalkShowsWhatGitShows(t *testing.T) {
	for setup, initFlag := range map[string]string{
		"status":                          "",
		"update-index --index-version 4":  "",
		"update-index --split-index":      "",
		"add --intent-to-add c.txt":       "--object-format=sha256",
		"config core.excludesFile listed": "",
		"config core.ignoreCase true":     "",
	} {
		c := newClone(t, initFlag)
		c.touch(`.env config/.env config/app.yml sub/.env sub/only sub/in/only top.yml sub/top.yml build/a build/tracked sub/build
			a.state B.STATE keep.state logs/a logs/kept.yml x/deep/x a.txt c.txt c {c,d} space #hash excluded global relative
			tracked.state .env.production .env.1 Up.key low.key`)
		c.write(files{
			".gitignore": "\uFEFF.env\r\n!config/\n/top.yml\nbuild/\n*.state\n!keep.state\nlogs/**\n!logs/kept.yml\n**/deep/x\n" +
				"[ab].txt\n{c,d}\nspace \n\\#hash\n.env.[[:alpha:]]*\n[[:upper:]]*.key\n",
			"sub/.gitignore":    "!.env\n/only\n",
			".git/info/exclude": "excluded\n",
			"listed":            "relative\n",
		})
		scratch.Write(t, c.home, files{".config/git/ignore": "global\n"})
		c.git("add -f build/tracked tracked.state")
		c.git(setup)
		c.checkWalk("after git " + setup)
	}
}

func TestAFileThatLeftASplitIndexIsIgnoredAgain(t *testing.T) {
	c := newClone(t)
	c.write(files{".gitignore": "*.env\n"})
	for i := range 300 {
		c.touch(fmt.Sprintf("%03d.env", i))
	}
	c.git("config splitIndex.maxPercentChange 100")
	c.git("add -f .")
	c.git("update-index --split-index")
	c.git("rm --cached 000.env")
	c.git("update-index --split-index") // leaves the first shared index behind
	c.git("rm --cached 003.env 1??.env 299.env")
	c.write(files{"new.env": "x", "004.env": "changed"})
	c.git("add -f new.env 004.env")
	c.checkWalk("with deletions")
}

func TestRandomPatternsIgnoreWhatGitIgnores(t *testing.T) {
	c := newClone(t)
	pieces := strings.Fields(`a b a b * * ? / / /**/ **/ [ab] [!a] [^b] []a] [a-] [a-c] [\]] [a/]
		[[:digit:]] [![:alpha:]-] [ ] \ \* - 1 !`)
	random := rand.New(rand.NewPCG(1, 1))
	for dir := range 150 {
		var pattern strings.Builder
		for range 1 + random.IntN(4) {
			pattern.WriteString(pieces[random.IntN(len(pieces))])
		}
		// git before 2.52 lets a**/ match any depth, against its documentation.
		c.write(files{fmt.Sprintf("%d/.gitignore", dir): strings.ReplaceAll(pattern.String(), "a**/", "a*/")})
		for _, name := range []string{"a/a", "a/b/a", "a/1", "b", "ab", "ba/b", "a1", "]", "-"} {
			c.touch(fmt.Sprintf("%d/%s", dir, name))
		}
	}
	c.checkWalk("with random patterns")
}

func TestLinksAreFollowedOnlyToFilesThatGitShows(t *testing.T) {
	home := newHome(t)
	scratch.Write(t, home, files{"outside.tf": "x"})
	dir := scratch.Repository(t, files{
		".gitignore": ".env\n", ".env": "x", "shared.tf": "x", "nested/.git/HEAD": "x", "nested/a.tf": "x",
	})
	links := files{
		"in.tf": "shared.tf", "out.tf": filepath.Join(home, "outside.tf"), "ignored.env": ".env", "loop": ".", "dir": home,
	}
	for at, to := range links {
		link(t, to, filepath.Join(dir, at))
	}
	got, _ := CurrentUser().Open(dir).Files(everything)
	if !slices.Equal(got, []string{".gitignore", "in.tf", "shared.tf"}) {
		t.Errorf("got %v", got)
	}
}

// FuzzGlob holds that a pattern with every byte escaped matches just itself.
func FuzzGlob(f *testing.F) {
	f.Add(`a/**/[![:alpha:]-\]]*`, "a/b/1")
	f.Add(strings.Repeat("*a", 50)+"b", strings.Repeat("a", 200))
	f.Fuzz(func(t *testing.T, pattern, name string) {
		matchesPath(pattern, name)
		var escaped []byte
		for _, c := range []byte(pattern) {
			escaped = append(escaped, '\\', c)
		}
		if matchesName(string(escaped), name) != (pattern == name) {
			t.Fatalf("%q and %q", pattern, name)
		}
	})
}

// FuzzIndex holds that a damaged index gives no name that it does not have the bytes for.
func FuzzIndex(f *testing.F) {
	entry := strings.Repeat("\x00", 62)
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a\x00link\x00\x00\x00\x20" + strings.Repeat("\x00", 52))
	f.Add("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00ab\x00" + entry + "\x01c\x00")
	dir := scratch.Dir(f)
	f.Fuzz(func(t *testing.T, content string) {
		scratch.Write(t, dir, files{"index": content})
		clearDeleted(make([]string, 100), &cursor{rest: []byte(content)})
		paths := (&Repository{gitDir: dir}).tracked()
		if len(paths)*len(entry) > len(content) {
			t.Fatalf("%q gives %q", content, paths)
		}
	})
}

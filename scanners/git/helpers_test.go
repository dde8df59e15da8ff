package git

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

// gitProgram is looked up before any test has changed the PATH.
var gitProgram, _ = exec.LookPath("git")

func newHome(t testing.TB) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return scratch.Home(t)
}

// clone is a repository that the installed git works on.
type clone struct {
	t         testing.TB
	home, dir string
}

func newClone(t testing.TB, initFlags ...string) clone {
	t.Helper()
	if gitProgram == "" {
		t.Skip("git is not installed")
	}
	c := clone{t, newHome(t), scratch.Dir(t)}
	scratch.Write(t, c.home, map[string]string{".gitconfig": "[user]\nname = Ann\nemail = ann@acme.com\n"})
	c.git("init -b main " + strings.Join(initFlags, " "))
	return c
}

func (c clone) git(args string) string {
	c.t.Helper()
	return c.gitWith("", args)
}

func (c clone) gitWith(input, args string) string {
	c.t.Helper()
	var problems strings.Builder
	command := exec.Command(gitProgram, strings.Fields(args)...)
	command.Dir, command.Stdin, command.Stderr = c.dir, strings.NewReader(input), &problems
	command.Env = append(scratch.Env(c.home), "GIT_CONFIG_NOSYSTEM=1")
	out, err := command.Output()
	if err != nil {
		c.t.Fatalf("git %s: %v: %s", args, err, &problems)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (c clone) write(files map[string]string) { scratch.Write(c.t, c.dir, files) }

func (c clone) open() *Repository { return CurrentUser().Open(c.dir) }

func link(t *testing.T, to, at string) {
	t.Helper()
	if err := os.Symlink(to, at); err != nil {
		t.Skip("links cannot be made here")
	}
}

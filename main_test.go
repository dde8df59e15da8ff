package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"trustmap/internal/cli"
	"trustmap/internal/scratch"
	"trustmap/writer/state"
)

func TestMain(m *testing.M) {
	cli.HookPatience = time.Minute
	testscript.Main(m, map[string]func(){"trustmap": main})
}

// programDir is where testscript.Main has put trustmap: first on the PATH.
func programDir() string { return filepath.SplitList(os.Getenv("PATH"))[0] }

// TestScripts runs the scenarios in testdata/scripts, each in a home of its own at $WORK/home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, scratch.Env(home)...)
			env.Setenv("PATH", programDir()+string(os.PathListSeparator)+filepath.Join(home, "bin"))
			env.Setenv("SETTINGS", filepath.Join(home, ".claude", "settings.json"))
			return os.MkdirAll(filepath.Join(home, ".claude"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo": makeRepo, "put": put, "exits": exits, "mode": mode, "swap": swap, "stored": stored,
		},
	})
}

// makeRepo is `repo DIR REMOTE [BUCKET...]`: a repository whose main.tf creates the buckets.
func makeRepo(ts *testscript.TestScript, _ bool, args []string) {
	files := scratch.Git(args[1])
	files["main.tf"] = scratch.Buckets(args[2:]...)
	for name, content := range files {
		put(ts, false, []string{filepath.Join(args[0], name), content})
	}
}

// put is `put FILE TEXT`.
func put(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(args[1]), 0o600))
}

// swap is `swap FILE OLD NEW`: an edit by hand.
func swap(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	put(ts, false, []string{args[0], strings.Replace(text, args[1], args[2], 1)})
}

// stored is `stored FOLDER`: the settings and the state that a release wrote, from testdata. It sets $STATE. The fixtures
// have GHP- for the mark of a made-up token, which no secret scanner should trip over.
func stored(ts *testscript.TestScript, _ bool, args []string) {
	name := state.Fingerprint(ts.Getenv("SETTINGS")) + ".json"
	ts.Setenv("STATE", filepath.Join(ts.Getenv("HOME"), ".local", "state", "trustmap", name))
	for file, variable := range map[string]string{"settings.json": "SETTINGS", "state.json": "STATE"} {
		content, err := os.ReadFile(filepath.Join("testdata", args[0], file))
		ts.Check(err)
		text := strings.NewReplacer("GHP-", "ghp_", "/home/dev", filepath.ToSlash(ts.Getenv("WORK"))).Replace(string(content))
		put(ts, false, []string{ts.Getenv(variable), text})
	}
}

// exits is `exits CODE PROGRAM ARG...`.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// mode is `mode FILE -rw-------`, which does not follow a link.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Lstat(ts.MkAbs(args[0]))
	ts.Check(err)
	if !strings.HasPrefix(info.Mode().String(), args[1]) {
		ts.Fatalf("%s has mode %s", args[0], info.Mode())
	}
}

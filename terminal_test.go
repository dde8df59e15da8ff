//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"

	"trustmap/internal/scratch"
)

// terminal is trustmap running on a pseudo-terminal of 80 by 24.
type terminal struct {
	*testing.T
	command *exec.Cmd
	pty     *os.File
	initial *term.State

	mutex  sync.Mutex
	output strings.Builder
	seen   int
}

func command(home, dir string, args ...string) *exec.Cmd {
	c := exec.Command(filepath.Join(programDir(), "trustmap"), args...)
	c.Dir, c.Env = dir, append(scratch.Env(home), "TERM=xterm")
	return c
}

func settingsIn(home string) string {
	content, _ := os.ReadFile(filepath.Join(home, ".claude", "settings.json"))
	return string(content)
}

func onTerminal(t *testing.T, c *exec.Cmd) *terminal {
	t.Helper()
	file, err := pty.StartWithSize(c, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	s := &terminal{T: t, command: c, pty: file}
	t.Cleanup(func() { _, _ = c.Process.Kill(), file.Close() })
	go func() {
		buffer := make([]byte, 4096)
		for {
			n, err := file.Read(buffer)
			s.mutex.Lock()
			s.output.Write(buffer[:n])
			s.mutex.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return s
}

func (s *terminal) printed() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.output.String()
}

// sees looks for a text after the last one that was seen. Spaces do not count, since a screen moves the cursor for them.
func (s *terminal) sees(text string) bool {
	plain := strings.Join(strings.Fields(ansi.Strip(s.printed())), "")
	at := strings.Index(plain[s.seen:], strings.ReplaceAll(text, " ", ""))
	s.seen += at + 1
	return at >= 0
}

// answer waits for a text to appear, and then types.
func (s *terminal) answer(text, keys string) {
	s.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for !s.sees(text) {
		if time.Now().After(deadline) {
			s.Fatalf("%q never appeared in:\n%s", text, ansi.Strip(s.printed()))
		}
		time.Sleep(5 * time.Millisecond)
	}
	if s.initial == nil {
		s.initial, _ = term.GetState(int(s.pty.Fd()))
	}
	if _, err := s.pty.WriteString(keys); err != nil && keys != "" {
		s.Fatal(err)
	}
}

func (s *terminal) exitCode() int {
	s.Helper()
	if err := s.command.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.Fatal(err)
	}
	return s.command.ProcessState.ExitCode()
}

// The texts that tests wait for, and the keys that they press.
const (
	orgQuestion  = "your own org?"
	reviewShown  = "ticked"
	aboutShown   = "skip the rest"
	confirmation = "[y/N]"

	keyRight = "\x1b[C"
	keyEnd   = "\x1b[F"
	skipAll  = "\r\r\r"
)

// confirm agrees to the write, and expects a clean exit.
func (s *terminal) confirm() {
	s.Helper()
	s.answer(confirmation, "y\n")
	s.expectSuccess()
}

func (s *terminal) expectSuccess() {
	s.Helper()
	if code := s.exitCode(); code != 0 {
		s.Fatalf("exit %d after:\n%s", code, ansi.Strip(s.printed()))
	}
}

// expectSettings checks that the settings hold each text, or lack it if it starts with "!".
func expectSettings(t *testing.T, home string, texts ...string) {
	t.Helper()
	got := settingsIn(home)
	for _, text := range texts {
		text, isUnwanted := strings.CutPrefix(text, "!")
		if strings.Contains(got, text) == isUnwanted {
			t.Errorf("%q is wanted: %t, in %s", text, !isUnwanted, got)
		}
	}
}

func fiftyTargets(t *testing.T) string {
	var names []string
	for i := range 48 {
		names = append(names, fmt.Sprintf("acme-store-%02d", i))
	}
	return scratch.Repository(t, map[string]string{
		"main.tf": scratch.Buckets(names...), "app.yml": "api_url: https://api.partnerco.io",
	})
}

func TestNoColorIsHonoured(t *testing.T) {
	c := command(scratch.Dir(t), fiftyTargets(t), "--yes")
	c.Env = append(c.Env, "NO_COLOR=1")
	s := onTerminal(t, c)
	s.answer("wrote", "")
	if strings.Contains(strings.ReplaceAll(s.printed(), "\x1b[K", ""), "\x1b") {
		t.Errorf("colour in %q", s.printed())
	}
}

func TestInAFolderTheUserPicksTheirOrgs(t *testing.T) {
	home, src := scratch.Dir(t), scratch.Dir(t)
	for name, org := range map[string]string{"shop": "acme", "api": "acme", "tool": "stranger"} {
		scratch.Write(t, filepath.Join(src, name), scratch.Git("https://github.com/"+org+"/"+name))
		scratch.Write(t, filepath.Join(src, name), map[string]string{"main.tf": scratch.Buckets(org + "-" + name)})
	}
	s := onTerminal(t, command(home, src))
	s.answer("2 repositories: api, shop", " \r")
	s.answer("2 buckets", "\r")
	s.answer(aboutShown, skipAll)
	s.confirm()
	expectSettings(t, home, "acme-api", "acme-shop", "!stranger")
}

func TestLeavingAtAnyPromptWritesNothingAndRestoresTheTerminal(t *testing.T) {
	for name, steps := range map[string][]string{
		"not my org":                   {orgQuestion, "n\n"},
		"Ctrl-C at the org":            {orgQuestion, "\x03"},
		"Ctrl-D at the org":            {orgQuestion, "\x04"},
		"Ctrl-C at the checklist":      {orgQuestion, "y\n", reviewShown, "\x03"},
		"q at the checklist":           {orgQuestion, "y\n", reviewShown, "q"},
		"Ctrl-C in the filter":         {orgQuestion, "y\n", reviewShown, "/a\x03"},
		"Ctrl-C at the last questions": {orgQuestion, "y\n", reviewShown, "\r", aboutShown, "\x03"},
		"Ctrl-C at the confirmation":   {orgQuestion, "y\n", reviewShown, "\r", aboutShown, skipAll, confirmation, "\x03"},
	} {
		t.Run(name, func(t *testing.T) {
			home := scratch.Dir(t)
			s := onTerminal(t, command(home, fiftyTargets(t)))
			for i := 0; i < len(steps); i += 2 {
				s.answer(steps[i], steps[i+1])
			}
			code := s.exitCode()
			final, _ := term.GetState(int(s.pty.Fd()))
			if code == 0 || settingsIn(home) != "" || !reflect.DeepEqual(final, s.initial) {
				t.Errorf("exit %d, settings %q, terminal %v after %v", code, settingsIn(home), final, s.initial)
			}
		})
	}
}

func TestAFileNameCannotDriveTheTerminal(t *testing.T) {
	dir := scratch.Repository(t, map[string]string{
		"a\x1b[2K\u202e\n/main.tf": scratch.Buckets("acme-builds"), "b\u009b2K/package.json": "{",
	})
	for _, args := range [][]string{{"scan"}, {"scan", "--json"}, {"explain", "s3://acme-builds"}, {"--dry-run"}} {
		out, err := command(scratch.Dir(t), dir, args...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "acme-builds") || strings.ContainsAny(string(out), "\x1b\u202e\u009b") {
			t.Errorf("%v gives %v and %q", args, err, out)
		}
	}
	s := onTerminal(t, command(scratch.Dir(t), dir))
	s.answer(orgQuestion, "y\n")
	s.answer(reviewShown, keyEnd)
	s.answer("main.tf", "q")
	if strings.Contains(s.printed(), "\u202e") {
		t.Errorf("the review prints %q", s.printed())
	}
}

func TestAFullDiskLeavesTheSettingsWhole(t *testing.T) {
	home, original := scratch.Dir(t), `{"padding": "`+strings.Repeat("x", 100_000)+`"}`
	scratch.Write(t, home, map[string]string{".claude/settings.json": original})
	dir := scratch.Repository(t, map[string]string{"main.tf": scratch.Buckets("acme-builds")})
	c := command(home, dir)
	c.Path, c.Args = "/bin/sh", []string{"sh", "-c", `ulimit -f 40; exec "$0" --yes`, c.Path}
	out, err := c.CombinedOutput()
	left, _ := os.ReadDir(filepath.Join(home, ".claude"))
	isRefused := err != nil && strings.Contains(string(out), "nothing was written")
	if !isRefused || settingsIn(home) != original || len(left) != 1 {
		t.Fatalf("got %v, %s, and %d files", err, out, len(left))
	}
	mustRun(t, home, dir, "--yes")
	expectSettings(t, home, "acme-builds")
}

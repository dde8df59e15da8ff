package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"trustmap/internal/scratch"
	"trustmap/writer/settings"
)

// homeWithClient returns a scratch home whose PATH holds the real Claude Code that TRUSTMAP_TEST_CLAUDE names.
func homeWithClient(t *testing.T) string {
	client := os.Getenv("TRUSTMAP_TEST_CLAUDE")
	if client == "" {
		t.Skip("TRUSTMAP_TEST_CLAUDE is not set; .ci/run installs the client and sets it")
	}
	home := scratch.Dir(t)
	scratch.Write(t, home, map[string]string{"bin/.keep": ""})
	if err := os.Symlink(client, filepath.Join(home, "bin", "claude")); err != nil {
		t.Fatal(err)
	}
	return home
}

// offline runs a command in a network namespace of its own, with its output in a file as the client needs it.
func offline(t *testing.T, c *exec.Cmd) (stdout []byte, stderr string) {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	var errors strings.Builder
	c.Stdout, c.Stderr, c.Env = out, &errors, append(c.Env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	c.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	err = c.Run()
	if c.ProcessState == nil {
		t.Fatal(err)
	}
	stdout, _ = os.ReadFile(out.Name())
	return stdout, errors.String()
}

func runClient(t *testing.T, home, question string) []byte {
	t.Helper()
	c := exec.Command(filepath.Join(home, "bin", "claude"), "auto-mode", question)
	c.Dir, c.Env = t.TempDir(), scratch.Env(home)
	out, _ := offline(t, c)
	return out
}

func askClient(t *testing.T, home, question string) (lists map[string][]string) {
	t.Helper()
	out := runClient(t, home, question)
	if json.Unmarshal(out, &lists) != nil {
		t.Fatalf("claude auto-mode %s gives %.200s", question, out)
	}
	return lists
}

func TestTheRealClientReadsWhatTrustmapWrote(t *testing.T) {
	home := homeWithClient(t)
	dir := scratch.Repository(t, map[string]string{"main.tf": scratch.Buckets("acme-builds")})
	_, stderr := offline(t, command(home, dir, "--yes"))
	if !strings.Contains(stderr, "has the new entries in effect") {
		t.Errorf("apply says %s", stderr)
	}
	written, err := settings.Parse([]byte(settingsIn(home)))
	if err != nil {
		t.Fatal(err)
	}
	want, got := askClient(t, home, "defaults"), askClient(t, home, "config")
	for _, list := range settings.Lists {
		count := settings.BuiltInCount(list)
		if len(want[list]) != count || settings.SpelledOut(list, want[list]) != count {
			t.Errorf("%s: the table of built-in entries is not the client's", list)
		}
		if list == settings.Environment {
			want[list] = append(want[list], written.List(list)[1:]...)
		}
		if !slices.Equal(got[list], want[list]) {
			t.Errorf("%s has %d entries in effect, want %d", list, len(got[list]), len(want[list]))
		}
	}
}

func TestRunGivesTheRealClientAScopedOrgsEntriesInItsOwnRepositoryAlone(t *testing.T) {
	home := homeWithClient(t)
	own := scratch.Repository(t, map[string]string{"main.tf": scratch.Buckets("acme-builds")})
	clients := scratch.Repository(t, map[string]string{"main.tf": scratch.Buckets("globex-data")})
	scratch.Write(t, clients, scratch.Git("git@github.com:globex/etl.git"))
	scratch.Write(t, home, map[string]string{".config/trustmap/config.toml": `org."github.com/globex".scope = "project"`})
	expect := func(dir string, want map[string]int) {
		t.Helper()
		out, stderr := offline(t, command(home, dir, "run", "--", "auto-mode", "config"))
		var lists map[string][]string
		if err := json.Unmarshal(out, &lists); err != nil {
			t.Fatalf("run gives %.200s and %s", out, stderr)
		}
		want["**Trusted repo**:"] = 1 // the built-in entries, once
		for text, count := range want {
			got := strings.Count(strings.Join(lists[settings.Environment], "\n"), text)
			if got != count {
				t.Errorf("%s is there %d times, want %d", text, got, count)
			}
		}
	}
	offline(t, command(home, clients, "--yes"))
	expect(clients, map[string]int{"s3://globex-data": 1})
	offline(t, command(home, own, "--yes", "--no-verify"))
	expect(clients, map[string]int{"s3://globex-data": 1, "s3://acme-builds": 1})
	expect(own, map[string]int{"globex": 0, "s3://acme-builds": 1})
}

func TestDoctorAndTheRealClientAgree(t *testing.T) {
	const marker, sound = "Marker at mark.acme.com", `"autoMode": {"environment": ["$defaults", "Marker at mark.acme.com"]}`
	list := func(entries string) string { return `{"autoMode": {"environment": ` + entries + `}}` }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{" + sound + "}")
	for name, c := range map[string]struct {
		text     string
		inEffect bool
	}{
		"a comment":           {"{// mine\n" + sound + "}", false},
		"a trailing comma":    {"{" + sound + ",}", false},
		"a string":            {list(`"` + marker + `"`), false},
		"null":                {`{"autoMode": {"environment": null, "allow": ["` + marker + `"]}}`, false},
		"a number":            {list(`["` + marker + `", 5]`), false},
		"another wrong type":  {`{"model": 5, ` + sound + "}", false},
		"an unknown key":      {`{"autoMode": {"other": 1, "environment": ["$defaults", "` + marker + `"]}}`, true},
		"an empty list":       {list("[]"), true},
		"an empty file":       {"", true},
		"$Defaults":           {list(`["$Defaults", "` + marker + `"]`), true},
		"$defaults twice":     {list(`["$defaults", "$defaults", "` + marker + `"]`), true},
		"autoMode twice":      {`{"autoMode": {"environment": ["old"]}, ` + sound + "}", true},
		"a byte-order mark":   {"\uFEFF{" + sound + "}", true},
		"UTF-16":              {utf16, true},
		"an entry over 8 KiB": {list(`["$defaults", "` + marker + `", "` + strings.Repeat("é ", 6000) + `x"]`), true},
	} {
		t.Run(name, func(t *testing.T) {
			home := homeWithClient(t)
			t.Parallel()
			scratch.Write(t, home, map[string]string{".claude/settings.json": c.text})
			for _, args := range [][]string{{"doctor", "--json", "--no-verify"}, {"doctor", "--json"}} {
				var report struct {
					InEffect bool `json:"in_effect"`
					Client   struct{ Error string }
					Lists    []struct {
						Defaults string
						Users    int
						InEffect *int `json:"in_effect"`
					}
				}
				out, _ := offline(t, command(home, home, args...))
				if err := json.Unmarshal(out, &report); err != nil || report.InEffect != c.inEffect || report.Client.Error != "" {
					t.Fatalf("%v gives %s", args, out)
				}
				if c.inEffect && len(args) == 2 {
					first := report.Lists[0]
					want := first.Users
					if first.Defaults == "kept" {
						want += settings.BuiltInCount(settings.Environment)
					}
					if *first.InEffect != want {
						t.Errorf("doctor expects %d entries, and the client has %d", want, *first.InEffect)
					}
				}
			}
			hasMarker := name != "an empty list" && name != "an empty file"
			if hasMarker && bytes.Contains(runClient(t, home, "config"), []byte(marker)) != c.inEffect {
				t.Errorf("the client disagrees that the block's effect is %t", c.inEffect)
			}
		})
	}
}

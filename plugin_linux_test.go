package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

// clientSays runs the real client in a folder, offline, and fails the test if the client fails.
func clientSays(t *testing.T, home, dir string, args ...string) string {
	t.Helper()
	c := exec.Command(filepath.Join(home, "bin", "claude"), args...)
	c.Dir, c.Env = dir, scratch.Env(home)
	stdout, stderr := offline(t, c)
	if !c.ProcessState.Success() {
		t.Fatalf("claude %v fails: %s%s", args, stdout, stderr)
	}
	return string(stdout) + stderr
}

func TestTheRealClientInstallsThePluginAndRunsItsHook(t *testing.T) {
	home, project := homeWithClient(t), scratch.Dir(t)
	marketplace, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	clientSays(t, home, project, "plugin", "validate", "--strict", marketplace)
	clientSays(t, home, project, "plugin", "validate", "--strict", filepath.Join(marketplace, "plugin"))
	clientSays(t, home, project, "plugin", "marketplace", "add", marketplace)
	clientSays(t, home, project, "plugin", "install", "trustmap@trustmap")

	if details := clientSays(t, home, project, "plugin", "details", "trustmap"); !strings.Contains(details, "~0 tok") {
		t.Errorf("the plugin gives the model something: %s", details)
	}

	recorder := "#!/bin/sh\n{ echo \"$@\"; /bin/cat; } > \"$HOME/ran\"\n"
	if err := os.WriteFile(filepath.Join(home, "bin", "trustmap"), []byte(recorder), 0o700); err != nil {
		t.Fatal(err)
	}
	clientSays(t, home, project, "--init-only")
	ran, _ := os.ReadFile(filepath.Join(home, "ran"))
	if !strings.HasPrefix(string(ran), "hook\n") || !strings.Contains(string(ran), project) {
		t.Errorf("a session's start gave trustmap %q", ran)
	}
}

func TestThePluginIsSilentWithoutTrustmap(t *testing.T) {
	var plugin struct {
		Hooks struct {
			SessionStart []struct{ Hooks []struct{ Command string } }
		}
	}
	content, _ := os.ReadFile(filepath.Join("plugin", "hooks", "hooks.json"))
	if err := json.Unmarshal(content, &plugin); err != nil {
		t.Fatal(err)
	}
	c := exec.Command("/bin/sh", "-c", plugin.Hooks.SessionStart[0].Hooks[0].Command)
	c.Env = scratch.Env(scratch.Dir(t))
	if out, err := c.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("the hook gives %v and %q", err, out)
	}
}

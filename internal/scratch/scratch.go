// Package scratch gives tests a home and repositories of their own. trustmap edits the settings that an agent runs
// under, so no test may see the real ones.
package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Origin is the remote of a scratch repository, unless a test gives another.
const Origin = "git@github.com:acme/shop.git"

// Dir returns a new folder's real path.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Env returns the whole environment of a user whose home is the given folder.
func Env(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "PATH=" + filepath.Join(home, "bin"),
		"TRUSTMAP_MANAGED_DIR=" + filepath.Join(home, "managed"),
	}
}

// Home gives the test's own process that environment, in a new folder.
func Home(t testing.TB) string {
	t.Helper()
	home := Dir(t)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "CLAUDECODE"} {
		t.Setenv(name, "") // so that it is put back afterwards
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
	for _, variable := range Env(home) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return home
}

// Write creates files below a folder.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Git returns the files that make a folder a repository with a remote.
func Git(remote string) map[string]string {
	return map[string]string{".git/HEAD": "ref: refs/heads/main\n", ".git/config": "[remote \"origin\"]\n\turl = " + remote + "\n"}
}

// Repository creates a repository of acme's and returns its path.
func Repository(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := Dir(t)
	Write(t, dir, Git(Origin))
	Write(t, dir, files)
	return dir
}

// Buckets returns Terraform that creates buckets.
func Buckets(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		text.WriteString(`resource "aws_s3_bucket" "` + name + `" { bucket = "` + name + "\" }\n")
	}
	return text.String()
}

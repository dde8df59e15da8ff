package scanners

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
)

const madeUpToken = "ghp_notARealToken0123456789abcdefghijklmn"

func TestNoNameInAScanHoldsAToken(t *testing.T) {
	dir := filepath.Join(scratch.Home(t), madeUpToken)
	scratch.Write(t, dir, map[string]string{
		".git/HEAD":                  "ref: refs/heads/try-" + madeUpToken + "\n",
		".git/config":                "[remote \"" + madeUpToken + "\"]\n\turl = " + scratch.Origin + "\n",
		"old_" + madeUpToken + ".tf": scratch.Buckets("acme-builds"),
		madeUpToken + "/pom.xml":     strings.Repeat("<a>", 100_000),
	})
	scan := Scan(git.CurrentUser().Open(dir))
	if len(scan.Findings) == 0 || len(scan.Skipped) == 0 || len(scan.Remotes) == 0 {
		t.Fatalf("part of the scan is missing: %v", scan)
	}
	text := fmt.Sprintf("%#v", scan)
	if strings.Contains(text, madeUpToken) {
		t.Errorf("the scan is %s", text)
	}
}

func TestSpacesAndInputsAreRedacted(t *testing.T) {
	scan := &finding.Scan{Spaces: []finding.Space{{File: madeUpToken + ".yml"}}, Inputs: []string{madeUpToken + "/.env"}}
	redactNames(scan)
	if scan.Spaces[0].File != "[credential].yml" || scan.Inputs[0] != "[credential]/.env" {
		t.Errorf("the scan is %v", scan)
	}
}

//go:build unix

package main

import (
	"strconv"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

func TestTheHookCountsTheBlocksThatTrustWouldFixAndNamesNothing(t *testing.T) {
	dir := scratch.Repository(t, nil)
	home := homeWithBlocks(t, dir)
	hook := func() string {
		c := command(home, home, "hook")
		c.Stdin = strings.NewReader(`{"cwd": ` + strconv.Quote(dir) + `}`)
		out, err := c.CombinedOutput()
		if err != nil {
			t.Fatalf("the hook gives %v: %s", err, out)
		}
		return string(out)
	}
	want := `{"systemMessage":"trustmap: Trust would fix 3 recent blocks here. Run ` +
		"`trustmap blocked`" + ` to review."}` + "\n"
	if got := hook(); got != want {
		t.Errorf("it says %s", got)
	}
	mustRun(t, home, home, "trust", "--yes", "reports.tillworks.io", "wiki.tillworks.io")
	if got := hook(); got != "" {
		t.Errorf("once they are trusted, it says %s", got)
	}
}

func TestAScanOfTranscriptsSaysHowManyBlocksTrustCannotFix(t *testing.T) {
	dir := scratch.Repository(t, nil)
	out, err := command(homeWithBlocks(t, dir), dir, "scan", "--transcripts").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "more trust cannot fix") {
		t.Errorf("it gives %v: %s", err, out)
	}
}

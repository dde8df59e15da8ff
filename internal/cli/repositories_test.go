package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"trustmap/internal/scratch"
	"trustmap/propose"
	"trustmap/writer/entry"
)

// TestRepositories scans each fixture in testdata/repositories; docs/formats.md describes their expectations.
func TestRepositories(t *testing.T) {
	scratch.Fixtures(t, "../../testdata/repositories/*.txtar", func(t *testing.T, dir string, want scratch.Header) {
		checkReport(t, scanOf(t, dir), want)
	})
}

func scanOf(t testing.TB, dir string) report {
	t.Helper()
	s, proposal, err := look(cli.NewContext(cli.NewApp(), flag.NewFlagSet("", flag.ContinueOnError), nil), []string{dir}, false)
	if err != nil {
		t.Fatal(err)
	}
	entries, _, err := fromEmpty(proposal, s.choice)
	if err != nil {
		t.Fatal(err)
	}
	return report{Targets: proposal.Targets, Entries: entries[1:], Skipped: skippedFiles(proposal)}
}

func checkReport(t *testing.T, r report, want scratch.Header) {
	t.Helper()
	got := map[string][]string{}
	for _, target := range r.Targets {
		if target.Verdict != propose.Theirs && !target.Home {
			got[target.Verdict.String()] = append(got[target.Verdict.String()], target.Name)
		}
		got["rule"] = append(got["rule"], target.Name+" "+target.Rule)
		for _, evidence := range target.Evidence {
			got["evidence"] = append(got["evidence"], fmt.Sprintf("%s %s:%d", target.Name, evidence.File, evidence.Line))
		}
	}
	for _, file := range r.Skipped {
		got["skipped"] = append(got["skipped"], file.File)
	}
	for _, verb := range []string{"ours", "unsure", "skipped"} {
		want.Exactly(t, verb, got[verb])
	}
	want.Among(t, "evidence", got["evidence"])
	want.Among(t, "rule", got["rule"])
	for _, text := range want["entry"] {
		if !strings.Contains(strings.Join(r.Entries, "\n"), text) {
			t.Errorf("no entry holds %q: %q", text, r.Entries)
		}
	}
	checkSafe(t, r, want.Words("absent")...)
}

// checkSafe holds for any input: the secrets are nowhere in the report, and every entry is in the fixed wording.
func checkSafe(t testing.TB, r report, secrets ...string) {
	t.Helper()
	printed, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range secrets {
		if strings.Contains(strings.ToLower(string(printed)), strings.ToLower(secret)) {
			t.Errorf("the report holds %q: %s", secret, printed)
		}
	}
	for _, text := range r.Entries {
		if _, ok := entry.Read(text); !ok {
			t.Errorf("an entry is outside the fixed wording: %q", text)
		}
	}
}

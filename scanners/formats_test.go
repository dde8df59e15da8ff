package scanners

import (
	"fmt"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
)

var roleVerbs = map[finding.Role]string{
	finding.Fetches: "fetches", finding.Uses: "uses", finding.Publishes: "publishes", finding.Declares: "declares",
}

// traits are the header lines that hold for a target if one of its findings passes the test.
var traits = map[string]func(finding.Finding) bool{
	"by-schema":    func(f finding.Finding) bool { return f.Basis == finding.BySchema },
	"by-command":   func(f finding.Finding) bool { return f.Basis == finding.ByCommand },
	"by-key":       func(f finding.Finding) bool { return f.Basis == finding.ByKey },
	"by-shape":     func(f finding.Finding) bool { return f.Basis == finding.ByShape },
	"no-party":     func(f finding.Finding) bool { return f.Party == finding.NoParty },
	"other-party":  func(f finding.Finding) bool { return f.Party == finding.OtherParty },
	"let-in":       func(f finding.Finding) bool { return f.Party == finding.LetIn },
	"zone":         func(f finding.Finding) bool { return f.Zone },
	"state":        func(f finding.Finding) bool { return f.State },
	"public":       func(f finding.Finding) bool { return f.Public },
	"confidential": func(f finding.Finding) bool { return f.Confidential },
	"production":   func(f finding.Finding) bool { return f.Env == finding.Production },
	"sample":       func(f finding.Finding) bool { return f.Purpose == finding.Sample },
	"copied":       func(f finding.Finding) bool { return f.Purpose == finding.Copied },
}

// TestFormats checks what the fixtures in testdata/formats state, whoever owns it; docs/development.md has the header.
func TestFormats(t *testing.T) {
	scratch.Fixtures(t, "../testdata/formats/*.txtar", func(t *testing.T, dir string, want scratch.Header) {
		scan := Scan(git.CurrentUser().Open(dir))
		got := describe(scan)
		for _, verb := range []string{"declares", "publishes", "uses", "fetches", "spaces", "skipped"} {
			want.Exactly(t, verb, got[verb])
		}
		want.Among(t, "evidence", got["evidence"])
		for trait, test := range traits {
			checkTrait(t, scan, trait, want.Words(trait), test)
		}
		for _, word := range want.Words("absent") {
			if strings.Contains(strings.ToLower(fmt.Sprint(scan)), strings.ToLower(word)) {
				t.Errorf("the scan holds %q", word)
			}
		}
	})
}

// describe lists each target under its strongest role.
func describe(scan *finding.Scan) map[string][]string {
	got, roles := map[string][]string{}, map[string]finding.Role{}
	for _, f := range scan.Findings {
		roles[f.Name] = max(roles[f.Name], f.Role)
		got["evidence"] = append(got["evidence"], fmt.Sprintf("%s %s:%d", f.Name, f.File, f.Line))
	}
	for name, role := range roles {
		got[roleVerbs[role]] = append(got[roleVerbs[role]], name)
	}
	for _, space := range scan.Spaces {
		got["spaces"] = append(got["spaces"], string(space.Kind)+":"+space.Name)
	}
	for _, file := range scan.Skipped {
		got["skipped"] = append(got["skipped"], file.File)
	}
	return got
}

// checkTrait takes !name for a target none of whose findings may have the trait.
func checkTrait(t *testing.T, scan *finding.Scan, trait string, names []string, test func(finding.Finding) bool) {
	t.Helper()
	for _, word := range names {
		name, negated := strings.CutPrefix(word, "!")
		found, has := false, false
		for _, f := range scan.Findings {
			found = found || f.Name == name
			has = has || f.Name == name && test(f)
		}
		if !found || has == negated {
			t.Errorf("%s %s does not hold", trait, word)
		}
	}
}

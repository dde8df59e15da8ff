package propose

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// subject is a target on trial, with all its findings in one repository.
type subject struct {
	target.Target
	identity target.Identity
	findings []*finding.Finding // the strongest first
	// origin is the most telling sort of file that names it, and role the strongest in such files.
	purpose finding.Purpose
	role    finding.Role
	vendor  bool

	verdict Verdict
	reason  string
	rule    int
}

// subjectsOf groups findings by target. A target that holds an account also gives a mention of that account, for
// the rule by which the two vouch for each other.
func subjectsOf(lists ...[]finding.Finding) []*subject {
	var subjects []*subject
	byName := map[string]*subject{}
	add := func(f *finding.Finding) {
		s := byName[f.Name]
		if s == nil {
			s = &subject{Target: f.Target}
			byName[f.Name], subjects = s, append(subjects, s)
		}
		if s.findings = append(s.findings, f); s.Kind == target.Domain && f.Role > finding.Mentions {
			s.Kind = f.Kind
		}
	}
	for _, findings := range lists {
		for i := range findings {
			add(&findings[i])
		}
	}
	for _, s := range slices.Clone(subjects) {
		if account := s.Account(); account.Valid() {
			for _, f := range s.findings {
				add(&finding.Finding{Target: account, File: f.File, Line: f.Line, Purpose: f.Purpose, Format: f.Format})
			}
		}
	}
	for _, s := range subjects {
		slices.SortStableFunc(s.findings, func(a, b *finding.Finding) int {
			return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(b.Role, a.Role), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		})
		s.purpose, s.role, s.identity = s.findings[0].Purpose, s.findings[0].Role, s.Identity()
	}
	slices.SortFunc(subjects, func(a, b *subject) int { return cmp.Compare(a.Name, b.Name) })
	return subjects
}

// any reports whether a finding in real configuration has at least a role, and passes a test.
func (s *subject) any(role finding.Role, test func(*finding.Finding) bool) bool {
	return slices.ContainsFunc(s.findings, func(f *finding.Finding) bool {
		return f.Purpose == finding.Configuration && f.Role >= role && (test == nil || test(f))
	})
}

func (s *subject) has(role finding.Role) bool { return s.any(role, nil) }

// isReal leaves out what is named for a developer's machine, where accounts and buckets are often made up.
func isReal(f *finding.Finding) bool { return f.Env != finding.Local && !f.Guessed }

func isDeployed(f *finding.Finding) bool { return f.Env != "" && isReal(f) }

// isDeployedSetting reports whether a key names the target in a deployed environment. Development and test settings
// are as often for a laptop, so there the target's own name must show the stage.
func (s *subject) isDeployedSetting(f *finding.Finding) bool {
	forLaptop := (f.Env == finding.Development || f.Env == finding.Test) && s.Kind == target.Bucket && s.stage() == ""
	return isDeployed(f) && !forLaptop && (f.Named || s.Kind != target.Bucket && f.Setting != 0)
}

func (s *subject) isPlainHost() bool {
	return s.Host() != "" && s.identity.Platform == nil && !s.IsAddress()
}

// isForgeAccount reports whether the target's tenant is an account on a forge, as those of its registries and pages are.
func (s *subject) isForgeAccount() bool {
	return s.Kind == target.SourceControl || table.MatchAny("ghcr.io/* *.github.com/* *.github.io *.gitlab.com/* *.gitlab.io", s.Name)
}

// target returns the subject as it is reported.
func (s *subject) target(owner string) Target {
	t := Target{Target: s.Target, Verdict: s.verdict, Reason: s.reason, Rule: rules[s.rule].name, Support: (len(rules)-1-s.rule)*perRule + min(len(s.findings), perRule-1)}
	t.Holding = Holding{Kind: AccountHolding, Name: s.identity.Domain}
	if s.isPlainHost() {
		t.Holding.Kind = DomainHolding
	}
	seen := make(map[Evidence]bool, len(s.findings))
	for _, f := range s.findings {
		if place := (Evidence{File: f.File, Line: f.Line}); !seen[place] {
			seen[place], t.Evidence = true, append(t.Evidence, Evidence{File: f.File, Line: f.Line, Role: f.Role, InTranscript: f.Purpose >= finding.Transcript})
		}
		if f.Purpose == finding.Blocked || s.purpose == finding.Transcript {
			t.Purpose = f.Purpose
		}
		if f.Purpose != s.purpose {
			continue
		}
		t.Public, t.Confidential, t.State = t.Public || f.Public, t.Confidential || f.Confidential, t.State || f.State
		t.Product, t.Endpoint, t.Images = cmp.Or(t.Product, f.Product), cmp.Or(t.Endpoint, f.Endpoint), t.Images || f.Images
		if f.DefaultOf != "" && t.Kind == target.Registry {
			t.DefaultOf = sortedSet(append(t.DefaultOf, f.DefaultOf))
		}
	}
	if s.verdict == Theirs {
		t.Product = ""
		return t
	}
	t.Owner, t.Product = owner, s.product(t.Product)
	if platform := s.identity.Platform; platform != nil {
		t.Images = platform.Images
	}
	t.Production = s.isOnlyInProduction()
	return t
}

// product prefers the platform's product to the one in the host's first label, and that to the one that a key names.
func (s *subject) product(byKey string) string {
	if s.Host() == "" || s.IsWildcard() || s.Kind == target.SourceControl {
		return ""
	}
	if platform := s.identity.Platform; platform != nil && (platform.Product != "" || platform.Kind != target.Domain) {
		return platform.Product
	}
	if label, _, _ := strings.Cut(s.Host(), "."); s.Host() != s.identity.Domain {
		words := slices.DeleteFunc(table.Split(label), func(word string) bool { return finding.EnvironmentNamed(word) != "" })
		if len(words) == 1 {
			return cmp.Or(finding.ProductNamed(words[0]), byKey)
		}
	}
	return byKey
}

func (s *subject) isOnlyInProduction() bool {
	if env := finding.EnvironmentIn(s.Name); s.Kind == target.SourceControl || s.Kind == target.Registry || env != "" && env != finding.Production {
		return false
	}
	return s.has(finding.Fetches) && !s.any(finding.Fetches, func(f *finding.Finding) bool { return f.Env != finding.Production })
}

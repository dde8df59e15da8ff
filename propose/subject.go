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
	account  target.Target      // the cloud account that is part of its name
	findings []*finding.Finding // the strongest first
	purpose  finding.Purpose    // of the most telling file that names it
	role     finding.Role       // the strongest in such files
	clone    *Clone
	project  name // the repository's

	isVendors bool
	nobodys   string // why it is no place at all, if it is none
	direct    *sign
	holdings  []*holding
}

// subjectsOf groups a repository's remotes and findings by target. A target that has an account in its name also gives a
// mention of that account, so that the account can follow it.
func subjectsOf(clone *Clone) []*subject {
	var subjects []*subject
	byName, project := map[string]*subject{}, nameOf(clone.Scan.Origin().Name())
	add := func(f *finding.Finding) {
		s := byName[f.Name]
		if s == nil {
			s = &subject{Target: f.Target, clone: clone, project: project}
			byName[f.Name], subjects = s, append(subjects, s)
		}
		s.findings = append(s.findings, f)
		if s.Kind == target.Domain && f.Role > finding.Mentions {
			s.Kind = f.Kind
		}
	}
	for _, remote := range clone.Scan.Remotes {
		add(remoteFinding(remote, clone.Scan.Origin()))
	}
	for i := range clone.Scan.Findings {
		add(&clone.Scan.Findings[i])
	}
	for _, s := range slices.Clone(subjects) {
		s.account = cmp.Or(s.Account(), s.accountOfState())
		if !s.account.Valid() {
			continue
		}
		for _, f := range s.findings {
			add(&finding.Finding{Target: s.account, File: f.File, Line: f.Line, Purpose: f.Purpose, Format: f.Format, Env: f.Env})
		}
	}
	for _, s := range subjects {
		slices.SortStableFunc(s.findings, strongestFirst)
		s.purpose, s.role, s.identity = s.findings[0].Purpose, s.findings[0].Role, s.Identity()
	}
	slices.SortFunc(subjects, func(a, b *subject) int { return cmp.Compare(a.Name, b.Name) })
	return subjects
}

// accountOfState returns the AWS account whose number is part of the name of a bucket that holds the team's state.
func (s *subject) accountOfState() target.Target {
	if s.Scheme() != "s3" || !s.has(finding.Declares, func(f *finding.Finding) bool { return f.State && isStated(f) }) {
		return target.Target{}
	}
	for word := range strings.SplitSeq(s.ID(), "-") {
		isDate := table.MatchAny("201* 202*", word)
		if account := target.AWSAccount(word); account.Valid() && !isDate {
			return account
		}
	}
	return target.Target{}
}

func remoteFinding(remote finding.Remote, origin target.Address) *finding.Finding {
	f := &finding.Finding{Target: remote.Org, File: ".git/config", Line: remote.Line, Role: finding.Uses, Format: "git"}
	if remote.Address == origin {
		f.Role = finding.Publishes
	}
	return f
}

func strongestFirst(a, b *finding.Finding) int {
	return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(b.Role, a.Role), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// has reports whether a finding in real configuration has at least a role, and passes a test.
func (s *subject) has(role finding.Role, test func(*finding.Finding) bool) bool {
	return slices.ContainsFunc(s.findings, func(f *finding.Finding) bool {
		return f.Purpose == finding.Configuration && f.Role >= role && test(f)
	})
}

// states reports whether a format's schema or a command gives the target at least a role. A guess is no sign.
func (s *subject) states(role finding.Role) bool { return s.has(role, isStated) }

func (s *subject) isZone() bool {
	return s.has(finding.Declares, func(f *finding.Finding) bool { return f.Zone && isStated(f) })
}

func always(*finding.Finding) bool { return true }

// isOwnUse leaves out the places that speak of someone else.
func isOwnUse(f *finding.Finding) bool { return f.Party == finding.NoParty }

// isReal leaves out a developer's machine, where accounts and buckets are made up, and a name whose cloud is not known.
func isReal(f *finding.Finding) bool { return f.Env != finding.Local && !f.Guessed }

func isLocal(f *finding.Finding) bool { return f.Env == finding.Local }

func isOwnReal(f *finding.Finding) bool { return isOwnUse(f) && isReal(f) }

// isDeployed also leaves out a bucket or a project that is guessed in development or test settings, which are as often for
// an emulator, unless its own name shows an environment.
func (s *subject) isDeployed(f *finding.Finding) bool {
	isForLaptop := f.Basis.IsGuess() && (f.Env == finding.Development || f.Env == finding.Test)
	mayBeMadeUp := table.MatchAny("s3 gs gcp", s.Scheme()) && finding.EnvironmentIn(s.Name) == ""
	return isReal(f) && (!isForLaptop || !mayBeMadeUp)
}

func (s *subject) isOwnDeployed(f *finding.Finding) bool { return isOwnUse(f) && s.isDeployed(f) }

func isStated(f *finding.Finding) bool { return isOwnReal(f) && !f.Basis.IsGuess() }

func (s *subject) isPlainHost() bool {
	return s.Host() != "" && s.identity.Platform == nil && !s.IsAddress()
}

// isOpenable reports whether the target is a registry that needs an account, unless its owner lets anyone pull.
func (s *subject) isOpenable() bool {
	return s.identity.Platform != nil && s.identity.Platform.Openable
}

// isOnCloud reports whether the target is a bucket, or has an address that a cloud gave out.
func (s *subject) isOnCloud() bool {
	return s.Kind == target.Bucket || s.isOpenable() || s.identity.Platform != nil && s.identity.Platform.OfCloud
}

// isOnForge reports whether the target's tenant is an account on a forge, as those of its registries and pages are.
func (s *subject) isOnForge() bool {
	const ofForges = "ghcr.io/* *.github.com/* *.github.io *.gitlab.com/* *.gitlab.io"
	return s.Kind == target.SourceControl || table.MatchAny(ofForges, s.Name)
}

// belowDomain returns the labels of a host before its registrable domain.
func (s *subject) belowDomain() string { return strings.TrimSuffix(s.Host(), s.identity.Domain) }

// environment is the one that the target's own name shows. A name that shows none is production's.
func (s *subject) environment() finding.Environment {
	text := s.Name
	if s.isPlainHost() {
		text = s.belowDomain()
		if strings.Contains(s.identity.Label, "-") {
			text += s.identity.Label
		}
	}
	return cmp.Or(finding.EnvironmentIn(text), finding.Production)
}

// environmentOf is the one that a place configures, or else the one that the target's name shows.
func (s *subject) environmentOf(f *finding.Finding) finding.Environment {
	return cmp.Or(f.Env, s.environment())
}

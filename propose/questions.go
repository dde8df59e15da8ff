package propose

import (
	"cmp"
	"slices"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Question is a holding that may be the team's, with the unsure targets that a yes would tick.
type Question struct {
	About   string   `json:"about"`
	Targets []string `json:"targets"`
	Reason  string   `json:"reason"`

	Holding Holding `json:"-"` // a yes on one of DomainHolding is kept among Team.Answers
}

// Rough chances that an unsure target is the team's and wanted. They only put the questions in order.
const (
	likelihoodInDoubt = 0.02
	likelihoodOfUse   = 0.1
)

var oddsOfSign = map[strength]float64{weak: 4, belonging: 12, strong: 30}

// undecided tells what is worth a question from what is plainly a third party's.
func undecided(s *subject) ruling {
	h := s.holdings[0]
	reason := whyAsk(s, h)
	if reason == "" {
		return ruling{verdict: Theirs, rule: "third party", reason: whyTheirs(s)}
	}
	return ruling{verdict: Unsure, rule: "question", reason: reason, chain: h.chain(), likelihood: likelihood(s, h)}
}

func whyAsk(s *subject, h *holding) string {
	platform := s.identity.Platform
	last := s.findings[len(s.findings)-1]
	switch {
	case s.isVendors && h.mayBeVendor() && s.purpose == finding.Configuration:
		return "a vendor's domain, whose customers may share this host; " + reasonsOf(h.shown)
	case last.Purpose == finding.Blocked:
		return "auto mode blocked a command that names it"
	case s.isVendors:
		return ""
	case last.Purpose == finding.Transcript:
		return "Claude Code ran a command that names it"
	case s.purpose > finding.Template:
		return ""
	case len(h.shown) > 0 && (s.role > finding.Mentions || h.shown[0].strength >= belonging):
		return reasonsOf(h.shown)
	case s.purpose == finding.Template && s.role >= finding.Uses && slices.ContainsFunc(h.estate.names, h.isLike):
		return "named like the org, but only in a template"
	case s.Kind == target.Cloud && s.purpose == finding.Configuration && h.some(isPulledRegistry):
		return "the account of a registry that is not known to be public"
	case s.purpose == finding.Template || s.role == finding.Mentions:
		return ""
	case s.role >= finding.Publishes && !s.has(finding.Publishes, isOwnUse):
		return "the file speaks of someone else"
	case s.role == finding.Publishes:
		return "the repository sends to it, but others may too"
	case s.Kind == target.SourceControl && platform != nil:
		return ""
	case s.role >= finding.Uses:
		return "the project is configured with it, but nothing shows whose it is"
	case s.Kind == target.Cloud || s.IsInternal() || platform != nil && platform.Private:
		return "private to someone, who may be a partner or a vendor"
	case s.Kind == target.Registry && (platform == nil || s.account.Valid()):
		return "a registry that is not known to be public"
	case s.isPlainHost() && h.some(isConfigured):
		return "a yes for its domain covers it too"
	}
	return ""
}

func isConfigured(s *subject) bool { return isPulledRegistry(s) || s.has(finding.Uses, always) }

func isPulledRegistry(s *subject) bool {
	return s.Kind == target.Registry && s.has(finding.Fetches, always)
}

// mayBeVendor reports whether the team may be the vendor whose domain this is. Authors do not count, since theirs are
// often a mail provider's.
func (h *holding) mayBeVendor() bool {
	shown := slices.DeleteFunc(slices.Clone(h.shown), func(s *sign) bool { return s.name == "authors" })
	isProject := projectSites().Has(h.Name) && isLikeRepository(h)
	return proof(shown) != nil || isProject || isLikeOrg(h) || hasServedHost(h)
}

func whyTheirs(s *subject) string {
	switch {
	case s.isVendors:
		return "a public service, or a vendor's"
	case s.purpose == finding.Copied:
		return "only in a project that was copied in or put away"
	case s.purpose != finding.Configuration:
		return "only in examples or tests"
	case s.role == finding.Mentions:
		return "only mentioned"
	}
	return "only fetched from, and nothing ties it to the team"
}

func likelihood(s *subject, h *holding) float64 {
	odds := likelihoodOfUse
	switch {
	case s.has(finding.Publishes, isOwnReal):
		odds *= 10
	case !s.has(finding.Uses, isOwnReal) && s.Kind != target.Registry:
		odds /= 5
	case s.Kind != target.Domain || s.identity.Platform != nil:
		odds *= 3
	}
	if s.IsAddress() {
		odds /= 5
	}
	for _, shown := range h.shown {
		odds *= oddsOfSign[shown.strength]
	}
	return odds / (1 + odds)
}

// questionsOf asks once about each holding with unsure targets, first where a yes is likely to tick the most.
func questionsOf(targets []Target) []Question {
	type asked struct {
		Question
		best, worth float64
	}
	var all []*asked
	byHolding := map[Holding]*asked{}
	for _, t := range targets {
		if t.Verdict != Unsure || t.IsWildcard() {
			continue
		}
		q := byHolding[t.Holding]
		if q == nil {
			q = &asked{Question: Question{About: t.Holding.Name, Holding: t.Holding}, best: -1}
			byHolding[t.Holding], all = q, append(all, q)
		}
		q.Targets, q.worth = append(q.Targets, t.Name), q.worth+t.likelihood
		if t.likelihood > q.best {
			q.Reason, q.best = t.Reason, t.likelihood
		}
	}
	slices.SortStableFunc(all, func(a, b *asked) int { return cmp.Compare(b.worth, a.worth) })
	questions := make([]Question, len(all))
	for i, q := range all {
		questions[i] = q.Question
		if q.Holding.Kind != DomainHolding && len(q.Targets) == 1 {
			questions[i].About = q.Targets[0]
		}
	}
	return questions
}

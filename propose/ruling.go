package propose

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// ruling is a verdict with its grounds.
type ruling struct {
	verdict Verdict
	rule    string // the name of the sign that decided, or of what stood in its place
	reason  string
	chain   []string
	holding *holding
	rank    int // greater for firmer grounds
	// likelihood is the chance, from 0 to 1, that an unsure target is the team's.
	likelihood float64
}

// The ranks of rulings.
const (
	rankWeak = iota + 1
	rankStrong
	rankDirect
	rankOrg
)

// rule gives the verdict on a target, once the holdings are known.
func (tr *trial) rule(s *subject) ruling {
	r := tr.firstRuling(s)
	if r.holding == nil && len(s.holdings) > 0 {
		r.holding = s.holdings[0]
	} else if r.holding == nil {
		r.holding = &holding{Holding: Holding{tr.home.Name, AccountHolding, s.Name}}
	}
	if r.verdict != Ours || r.rank == rankOrg {
		return r
	}
	doubt := tr.doubtOf(s, r.holding)
	if doubt != "" {
		r.verdict, r.reason, r.rank = Unsure, doubt, 0
		r.chain = append(r.chain, "but "+doubt)
		r.likelihood = likelihoodInDoubt
	}
	return r
}

func (tr *trial) firstRuling(s *subject) ruling {
	proven := slices.IndexFunc(s.holdings, func(h *holding) bool { return h.proof != nil })
	switch {
	case s.Refusal() != "":
		return ruling{verdict: Theirs, rule: "never trusted", reason: s.nobodys}
	case tr.mine[s.Name] != "":
		return ruling{verdict: Ours, rule: "own org", reason: tr.mine[s.Name], rank: rankOrg}
	case tr.isRemote(s):
		return ruling{verdict: Unsure, rule: "remote", reason: "the org of a git remote that may be someone else's", likelihood: 0.5}
	case s.nobodys != "":
		return ruling{verdict: Theirs, rule: "not a place", reason: s.nobodys}
	case s.direct != nil && proven >= 0:
		return bySign(s, s.holdings[proven])
	case s.direct != nil:
		return bySign(s, nil)
	case proven >= 0 && s.canFollow(s.holdings[proven]):
		return byHolding(s, s.holdings[proven])
	}
	return undecided(s)
}

// canFollow keeps a vendor's bucket or tenant out of a stem or an account of the team's that it happens to fit.
func (s *subject) canFollow(h *holding) bool { return !s.isVendors || h.Kind == DomainHolding }

func (tr *trial) isRemote(s *subject) bool {
	isOrg := func(remote finding.Remote) bool { return remote.Org == s.Target }
	return s.Kind == target.SourceControl && (s.Target == tr.clone.Upstream() || slices.ContainsFunc(tr.clone.Scan.Remotes, isOrg))
}

func bySign(s *subject, h *holding) ruling {
	reason := s.direct.reason
	stated := slices.IndexFunc(s.findings, isStated)
	if stated >= 0 && s.findings[stated].Role >= finding.Publishes {
		reason += " in " + s.findings[stated].Format
	}
	return ruling{verdict: Ours, rule: s.direct.name, reason: reason, chain: []string{s.Name + ": " + reason}, holding: h, rank: rankDirect}
}

func byHolding(s *subject, h *holding) ruling {
	r := ruling{verdict: Ours, rule: h.proof[0].name, reason: reasonsOf(h.proof), chain: h.chain(), holding: h, rank: rankWeak}
	if h.proof[0].strength == strong {
		r.rank = rankStrong
	}
	if s.Name != h.Name {
		r.reason = h.relation() + ": " + r.reason
		r.chain = append(r.chain, s.Name+": "+h.relation())
	}
	return r
}

// chain lists the signs of a holding, after those of the holding whose name it has.
func (h *holding) chain() (chain []string) {
	if h.source != nil {
		chain = h.source.chain()
	}
	shown := h.shown
	if h.proof != nil {
		shown = h.proof
	}
	for _, s := range shown {
		chain = append(chain, h.Name+": "+s.reason+" ("+s.name+")")
	}
	return chain
}

// relation says how a target stands to the holding.
func (h *holding) relation() string {
	switch h.Kind {
	case DomainHolding:
		return "under " + h.Name
	case StemHolding:
		return "starts with " + h.Name
	}
	return "part of " + h.Name
}

func reasonsOf(shown []*sign) string {
	reasons := make([]string, len(shown))
	for i, s := range shown {
		reasons[i] = s.reason
	}
	return strings.Join(reasons, "; ")
}

// doubtOf says why a target that has its proof is only offered all the same.
func (tr *trial) doubtOf(s *subject, h *holding) string {
	switch {
	case s.IsAddress():
		return "an IP address, which can pass to someone else"
	case s.IsWildcard() && !s.IsInternal():
		return publicWildcard
	case s.purpose >= finding.Transcript:
		return "only Claude Code's commands name it"
	case h.Kind == DomainHolding && s.isPlainHost() && isAnswered(h) && tr.clone.Named:
		return ""
	case tr.doubt != "":
		return tr.doubt
	case s.purpose == finding.Sample:
		return "only examples or tests name it"
	case s.purpose == finding.Copied:
		return "only a project that was copied in or put away names it"
	case s.Kind == target.Bucket && !s.has(finding.Fetches, isReal):
		return "no deployed setting says which cloud it is on"
	case s.hasTakenName():
		return "so plain a name was taken long ago; it may be on a service of your own"
	case s.role == finding.Mentions && s.Kind == target.Registry && !s.isPlainHost():
		return "only mentioned"
	}
	return ""
}

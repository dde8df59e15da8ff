package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

var kindTitles = map[target.Kind]string{
	target.SourceControl: "Source control", target.Cloud: "Cloud accounts", target.Domain: "Domains", target.Bucket: "Buckets", target.Registry: "Registries",
}

// groupOf is a target's kind and, for a host, its domain.
func groupOf(t *propose.Target) string {
	if identity := t.Identity(); t.Kind == target.Domain && identity.Platform == nil && !t.IsAddress() {
		return "Domains under " + identity.Domain
	}
	return kindTitles[t.Kind]
}

// propose scans, and on a terminal asks about new orgs and shows the checklist.
func (s *session) propose(sv *survey, needsReview func(writer.Candidate) bool) (*propose.Proposal, error) {
	sv.scan()
	if s.asks() && len(sv.Clones) > 0 {
		if err := s.askOrgs(sv, s.draft); err != nil {
			return nil, err
		}
	}
	proposal := sv.judge()
	s.warnOfSkipped(proposal)
	if s.asks() {
		return proposal, review(s.draft.Candidates(proposal), &sv.choice, needsReview)
	}
	return proposal, nil
}

// review shows the checklist if a candidate passes the test, and puts the ticks in the choice.
func review(candidates []writer.Candidate, choice *writer.Choice, needsReview func(writer.Candidate) bool) error {
	candidates = slices.DeleteFunc(candidates, func(c writer.Candidate) bool {
		return slices.ContainsFunc(slices.Concat(choice.Trust, choice.Skip), func(t target.Target) bool { return t.Name == c.Name })
	})
	if choice.Review = map[string]bool{}; !slices.ContainsFunc(candidates, needsReview) {
		return nil
	}
	groups, best := map[string]string{}, map[string]propose.Verdict{}
	for _, c := range candidates {
		groups[c.Name] = groupOf(c.Target)
		best[groups[c.Name]] = max(best[groups[c.Name]], c.Verdict)
	}
	for _, c := range candidates {
		if c.Purpose == finding.Blocked && c.Verdict == propose.Unsure {
			groups[c.Name] = blockedGroup
		}
	}
	order := func(c writer.Candidate) int {
		if groups[c.Name] == blockedGroup {
			return -1
		}
		return slices.Index(target.Kinds, c.Kind)
	}
	slices.SortStableFunc(candidates, func(a, b writer.Candidate) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(best[groups[b.Name]], best[groups[a.Name]]), cmp.Compare(groups[a.Name], groups[b.Name]), cmp.Compare(b.Verdict, a.Verdict))
	})
	items := make([]screen.Item, len(candidates))
	for i, c := range candidates {
		items[i] = screen.Item{Group: groups[c.Name], Label: label(c.Target), Reason: reason(c.Target), Place: screen.Safe(firstPlace(c.Target))}
		switch {
		case c.Status == state.Declined:
			items[i].Tag = "declined before"
		case c.Verdict == propose.Unsure:
			items[i].Tag = "unsure"
		default:
			items[i].Ticked = true
		}
	}
	if err := screen.Checklist("Tick what is your team's own. Auto mode will trust it in all your projects.", items); err != nil {
		return err
	}
	for i, item := range items {
		choice.Review[candidates[i].Name] = item.Ticked
	}
	return nil
}

const blockedGroup = "Blocked by auto mode"

func label(t *propose.Target) string {
	if t.Endpoint != "" {
		return t.Name + " at " + t.Endpoint
	}
	return t.Name
}

func reason(t *propose.Target) string {
	if hosts := t.Replaces; len(hosts) > 4 {
		return fmt.Sprintf("%s; replaces %s and %d more", t.Reason, strings.Join(hosts[:3], ", "), len(hosts)-3)
	} else if len(hosts) > 0 {
		return t.Reason + "; replaces " + entry.List(hosts)
	}
	return t.Reason
}

func firstPlace(t *propose.Target) string {
	if len(t.Evidence) == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", t.Evidence[0].Place(), t.Evidence[0].Line)
}

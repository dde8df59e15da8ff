package cli

import (
	"fmt"
	"maps"
	"slices"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
)

// propose scans, and on a terminal asks about new orgs and shows the review if a candidate needs one.
func (s *session) propose(sv *survey, needsReview func(writer.Candidate) bool) (*propose.Proposal, error) {
	sv.scan()
	if s.asks() && len(sv.Clones) > 0 {
		if err := s.askOrgs(sv, s.draft); err != nil {
			return nil, err
		}
	}
	proposal := sv.judge()
	s.warnOfSkipped(proposal)
	s.warnOfUnfixableBlocks(s.ctx, proposal)
	if !s.asks() {
		return proposal, nil
	}
	r := newReview(s.draft, proposal, sv.choice)
	sv.choice.Review = map[string]bool{}
	if !slices.ContainsFunc(r.candidates, needsReview) {
		return proposal, nil
	}
	if err := screen.Review(r.list); err != nil {
		return nil, err
	}
	sv.choice = r.choice()
	return proposal, s.askAboutUser(proposal, &sv.choice)
}

// review turns a proposal into a list to tick, and the ticks into a choice.
type review struct {
	draft      *writer.Draft
	proposal   *propose.Proposal
	given      writer.Choice      // on the command line and in the config file
	candidates []writer.Candidate // those that it leaves open

	list        *screen.List
	items       map[string]*screen.Item         // by target
	wholes      map[string]*screen.Item         // by wildcard, those that rows offer for a whole domain
	protections map[*screen.Item]string         // their keys
	questions   map[*screen.Row]propose.Holding // the domains that are asked about
	keptOut     []string                        // declined hosts that are not in the list
}

// choice returns what was given, with what is ticked now.
func (r *review) choice() writer.Choice {
	choice := r.given
	choice.Review = map[string]bool{}
	for _, item := range r.list.Items() {
		key, isProtection := r.protections[item]
		switch {
		case isProtection:
			choice.Review[key] = item.Ticked
		case !item.IsWildcard():
			choice.Review[item.Name] = item.IsOn()
		case item.IsCovered(): // neither needed nor declined
		case item.Ticked || r.items[item.Name] != nil:
			choice.Review[item.Name] = item.Ticked
		}
	}
	choice.Answers = slices.Clone(choice.Answers)
	for row := range r.list.Rows() {
		if domain, ok := r.questions[row]; ok && row.Yes {
			choice.Answers = append(choice.Answers, domain)
		}
	}
	return choice
}

// advise says what of the ticks has no room, and which wildcard would make some.
func (r *review) advise() func() screen.Advice {
	choice := r.choice()
	return func() screen.Advice {
		room := r.draft.Room(r.proposal, choice)
		if len(room.LeftOut) == 0 {
			return screen.Advice{}
		}
		advice := screen.Advice{Warning: fmt.Sprintf("There is no room for %d of the ticked targets.", len(room.LeftOut))}
		offer := r.wildcardItem(room.Wildcard)
		if offer != nil && offer.Refusal == "" {
			advice.Offer, advice.Gain = offer, fmt.Sprintf("which covers %d of them", room.Covered)
		}
		return advice
	}
}

// wildcardItem returns a new item for a wildcard, or nil if that is never trusted.
func (r *review) wildcardItem(name string) *screen.Item {
	t, err := target.ParseTrusted(name)
	if err != nil || !t.IsWildcard() || propose.IsVendors(t) {
		return nil
	}
	return &screen.Item{
		Label: t.Name, Name: t.Name, Refusal: r.refusalOf(t.Name),
		Reason: "every host under it, also those of customers or other teams",
	}
}

// refusalOf returns why a wildcard cannot be ticked here, or "".
func (r *review) refusalOf(wildcard string) string {
	for _, host := range r.keptOut {
		if target.Covers(wildcard, host) {
			return fmt.Sprintf("%s would take in %s, which you declined.", wildcard, host)
		}
	}
	return ""
}

// hostsKeptOut returns the hosts that the user declined or skips, and cannot tick in this review.
func (r *review) hostsKeptOut() []string {
	hosts := map[string]bool{}
	for _, name := range declinedIn(r.draft) {
		hosts[name] = true
	}
	for _, t := range r.given.Skip {
		hosts[t.Name] = true
	}
	for _, c := range r.candidates {
		delete(hosts, c.Name)
	}
	for _, t := range r.given.Trust {
		delete(hosts, t.Name)
	}
	isWildcard := func(name string) bool { return target.Target{Name: name}.IsWildcard() }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hosts)), isWildcard)
}

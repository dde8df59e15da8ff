package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/writer"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

func apply(c *console, ctx *cli.Context) error {
	sv, err := newSurvey(ctx, ctx.Args().Slice())
	if err != nil {
		return err
	}
	s, err := c.openForWriting(ctx, sv.roots(), false)
	if err != nil {
		return err
	}
	if s.asks() {
		err = pickOrgs(sv, s.draft)
	} else {
		err = sv.requireOrgs()
	}
	if err != nil {
		return err
	}
	proposal, err := s.propose(sv, func(c writer.Candidate) bool { return c.Status != state.Declined && c.Status != state.LeftOut })
	if err != nil {
		return err
	}
	change, err := s.write(writer.Apply(proposal, sv.choice), func(change *writer.Change) []string { return s.tell(proposal, change) })
	if err == nil && len(change.Lists) == 0 {
		c.say("Nothing to add to %s.", s.store.Settings)
	}
	return err
}

// tell says what comes and goes, and why. It returns the orgs that no question has been asked about.
func (s *session) tell(proposal *propose.Proposal, change *writer.Change) (newOrgs []string) {
	var added []*propose.Target
	for _, name := range change.Added {
		if t := proposal.Find(name); t != nil && !s.asks() {
			added = append(added, t)
		}
	}
	s.section("Your team's own", screen.Green, added)
	s.tellGone("Taken out", change.Gone)
	if change.Adopted > 0 {
		s.warn("adopting %s in trustmap's wording", count(change.Adopted, "entry"))
	}
	s.warnOfLeftOut(change.Outcome)
	if s.asks() || len(change.Added) == 0 {
		return nil
	}
	for _, repository := range proposal.Repositories {
		if org := repository.Remote.Org; org.Valid() && !s.draft.Trusts(org) && !slices.Contains(newOrgs, org.Name) {
			newOrgs = append(newOrgs, org.Name)
		}
	}
	return newOrgs
}

func (c *console) tellGone(title string, gone []writer.Gone) {
	if len(gone) > 0 {
		c.paint(screen.Red, "%s (%d)", title, len(gone))
		for _, g := range gone {
			c.say("  %s  %s", g.Target, g.Reason)
		}
		c.say("")
	}
}

func (c *console) warnOfLeftOut(outcome writer.Outcome) {
	if outcome.Unsure > 0 {
		c.warn("%s left out; see them with trustmap scan, and tick them on a terminal or pass --trust", count(outcome.Unsure, "unsure target"))
	}
	if len(outcome.LeftOut) > 0 {
		c.warn("%s left out, to keep trustmap's entries under %d characters; choose with --trust and --skip, or make room with trustmap forget",
			count(len(outcome.LeftOut), "target"), entry.MaxTotal)
	}
}

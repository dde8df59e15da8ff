package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/propose"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/state"
)

func apply(c *console, ctx *cli.Context) error {
	file, err := config.Load(ctx.String("config"))
	if err != nil {
		return err
	}
	sv, err := newSurvey(ctx, ctx.Args().Slice(), file)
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
	// What was declined is shown again, so that it can be ticked.
	if err := s.survey(sv, func(c writer.Candidate) bool { return c.Status != state.LeftOut }); err != nil {
		return err
	}
	change, err := s.write(writer.Apply(s.proposal, sv.choice), func(change *writer.Change) []string {
		s.warnOfDisagreement(change, func(name string) bool { return s.proposal.Find(name) != nil })
		return s.tell(change)
	})
	if err != nil {
		return err
	}
	if len(change.Lists) == 0 && len(change.StillTrusted) == 0 {
		c.say("Nothing to add to %s.", s.store.Settings)
	}
	return c.failIfStillTrusted(change)
}

// survey scans, judges and reviews the repositories of a run that records them.
func (s *session) survey(sv *survey, needsReview func(writer.Candidate) bool) (err error) {
	sv.memory = s.draft.State
	sv.noteCheckouts()
	s.proposal, err = s.propose(sv, needsReview)
	return err
}

// tell says what a change passes over. It returns the orgs that no question has been asked about.
func (s *session) tell(change *writer.Change) (newOrgs []string) {
	if change.Adopted > 0 && !s.isUnattended {
		s.warn("adopting %s from entries in trustmap's wording", count(change.Adopted, "target"))
	}
	s.warnOfPassedOver(change.Outcome)
	if s.asks() || !slices.ContainsFunc(change.Shifts, func(shift writer.Shift) bool { return shift.Sort == writer.Comes }) {
		return nil
	}
	return s.newOrgs(s.proposal)
}

func (s *session) newOrgs(proposal *propose.Proposal) []string {
	var names []string
	for _, repository := range proposal.Repositories {
		org := repository.Remote.Org
		if org.Valid() && !slices.Contains(names, org.Name) && !s.draft.Owns(org) {
			names = append(names, org.Name)
		}
	}
	return names
}

package cli

import (
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

func refresh(c *console, ctx *cli.Context) error {
	unattended := ctx.Bool("yes") || ctx.Bool("check")
	c.terminal = c.terminal && !unattended
	s, err := c.openForWriting(ctx, nil, true)
	if err != nil {
		return err
	}
	if len(s.draft.State.Repositories) == 0 {
		c.say("No repository has been applied to %s yet; run trustmap in one.", s.store.Settings)
		return nil
	}
	sv := s.recordedRepositories()
	proposal, err := s.propose(sv, func(c writer.Candidate) bool { return c.IsNews() || c.Status == "" })
	if err != nil {
		return err
	}
	if s.draft.WasReset {
		c.warn("all of trustmap's entries are gone from %s; trustmap apply starts afresh", s.store.Settings)
	}
	choice, waiting := &sv.choice, []*propose.Target(nil)
	if unattended {
		choice, waiting = nil, news(s.draft, proposal)
	}
	change, err := s.write(writer.Refresh(proposal, choice), func(change *writer.Change) []string {
		c.section("New, and waiting for your review", screen.Yellow, waiting)
		c.tellGone("Kept, since the repository is on another branch or remote", change.Held)
		return s.tell(proposal, change)
	})
	switch {
	case err != nil:
		return err
	case len(waiting)+len(change.Held) > 0 || ctx.Bool("check") && len(change.Lists) > 0:
		return &failure{code: exitAttention, hint: "run trustmap refresh to review this"}
	case len(change.Lists) == 0 && (!unattended || screen.IsTerminal(os.Stdout)): // cron mails whatever is printed
		c.say("Nothing has changed in %s.", count(len(proposal.Repositories), "repository"))
	}
	return nil
}

func (s *session) recordedRepositories() *survey {
	sv, user := &survey{}, git.CurrentUser()
	for _, path := range slices.Sorted(maps.Keys(s.draft.State.Repositories)) {
		if isMissing(path) {
			s.warn("%s is missing, so its targets stay; trustmap forget takes them out", settings.Short(path))
		} else {
			sv.add(user, path, recordedClone(s.draft.State.Repositories[path]))
		}
	}
	return sv
}

// isMissing takes an empty folder for a drive that is not mounted.
func isMissing(path string) bool {
	entries, _ := os.ReadDir(path)
	return len(entries) == 0
}

func recordedClone(repository state.Repository) propose.Clone {
	clone := propose.Clone{Named: true}
	for _, name := range repository.Orgs {
		if org, err := target.ParseOrg(name); err == nil {
			clone.Also = append(clone.Also, org)
		}
	}
	return clone
}

// news returns the team's targets that the settings do not trust and that nobody has decided on.
func news(d *writer.Draft, proposal *propose.Proposal) []*propose.Target {
	var targets []*propose.Target
	for _, candidate := range d.Candidates(proposal) {
		if candidate.IsNews() {
			targets = append(targets, candidate.Target)
		}
	}
	return targets
}

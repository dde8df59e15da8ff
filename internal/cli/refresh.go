package cli

import (
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

var errWaiting = &failure{code: exitAttention, hint: "run trustmap refresh to review this"}

func refresh(c *console, ctx *cli.Context) error {
	file, err := config.Load(ctx.String("config"))
	if err != nil {
		return err
	}
	s, err := c.openForWriting(ctx, nil, true)
	if err != nil {
		return err
	}
	s.isUnattended = ctx.Bool("yes") || ctx.Bool("check")
	if recorded := s.draft.State; len(recorded.Repositories)+len(recorded.Folders)+len(recorded.Targets) == 0 {
		s.sayUnlessScheduled("No repository has been applied to %s yet; run trustmap in one.", s.store.Settings)
		return nil
	}
	if s.draft.WasReset {
		c.warn("%s is missing, or has lost its environment list; trustmap apply starts afresh", s.store.Settings)
		if s.isUnattended {
			return errAttention
		}
	}
	sv := s.recordedRepositories()
	sv.obey(file)
	if err := s.survey(sv, func(c writer.Candidate) bool { return c.IsNews() || c.Status == "" || c.Vanished }); err != nil {
		return err
	}
	if s.isUnattended {
		return s.refreshUnattended(sv.choice)
	}
	duplicates := len(s.draft.Duplicates())
	if duplicates > 0 {
		offer := "Managed settings now trust " + count(duplicates, "target") + " of yours too. Take the duplicates out?"
		sv.choice.DropDuplicates = !s.asks() || s.confirm(offer) // without a terminal, the preview's question is the only one
	}
	change, err := s.write(writer.Refresh(s.proposal, sv.choice), func(change *writer.Change) []string {
		s.warnOfDisagreement(change, func(string) bool { return true })
		return s.tell(change)
	})
	if err == nil && len(change.Lists) == 0 {
		s.sayNothingChanged()
	}
	return err
}

func (s *session) refreshUnattended(choice writer.Choice) error {
	isCheck := s.ctx.Bool("check")
	isDisputed := false
	choice.DropDuplicates = isCheck
	change, err := s.write(writer.RefreshUnattended(s.proposal, choice), func(change *writer.Change) []string {
		isDisputed = s.warnOfDisagreement(change, func(string) bool { return true })
		duplicates := change.Draft.Duplicates()
		if len(duplicates) > 0 && s.isFresh(duplicates...) {
			s.warn("managed settings now trust %s of your own entries too; trustmap refresh offers to take the duplicates out",
				count(len(duplicates), "target"))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(change.Waiting) > 0 {
		s.paint(screen.Yellow+";"+screen.Bold, "Not done, and waiting for your review:")
		s.preview(change.Waiting, s.proposal)
	}
	switch {
	case len(change.Waiting) > 0, isCheck && len(change.Lists) > 0:
		return errWaiting
	case isDisputed:
		return errAttention
	case len(change.Lists) == 0:
		s.sayNothingChanged()
	}
	return nil
}

func (s *session) sayNothingChanged() {
	s.sayUnlessScheduled("Nothing has changed in %s.", count(len(s.proposal.Repositories), "repository"))
}

// sayUnlessScheduled keeps quiet for cron, which mails whatever is printed.
func (s *session) sayUnlessScheduled(format string, args ...any) {
	if !s.isUnattended || screen.IsTerminal(os.Stdout) {
		s.say(format, args...)
	}
}

// recordedRepositories returns the applied repositories, wherever they have moved within sight, and the new clones of
// accepted orgs in the remembered folders.
func (s *session) recordedRepositories() *survey {
	sv, user, recorded := emptySurvey(), git.CurrentUser(), s.draft.State.Repositories
	missing := map[string]bool{}
	for path, repository := range recorded {
		if writer.IsMissing(path) {
			missing[path] = true
		} else {
			sv.add(user.Open(path), recordedClone(repository))
		}
	}
	inFolders := s.clonesInFolders()
	for _, root := range slices.Concat(inFolders, repositoryHere()) {
		if sv.opened[root] != nil {
			continue
		}
		repository := user.Open(root)
		earlier, _ := s.draft.RecordedAs(root, originOf(repository).String())
		if missing[earlier] {
			delete(missing, earlier)
			sv.add(repository, recordedClone(recorded[earlier]))
		} else if slices.Contains(inFolders, root) {
			sv.add(repository, propose.Clone{})
		}
	}
	s.repositories = append(s.repositories, sv.roots()...)
	sv.Pick(s.draft.Orgs())
	for _, path := range slices.Sorted(maps.Keys(missing)) {
		if s.isFresh("missing", path) {
			s.warn("%s is missing, so its targets stay; trustmap forget takes them out", settings.Short(path))
		}
	}
	return sv
}

func (s *session) clonesInFolders() []string {
	var roots, forgotten []string
	for path, folder := range s.draft.State.Folders {
		if place, err := scanners.Locate(path); err == nil && place.IsFolder {
			roots = append(roots, place.Roots...)
		}
		forgotten = append(forgotten, folder.Except...)
	}
	slices.Sort(roots)
	return slices.DeleteFunc(roots, func(root string) bool { return slices.Contains(forgotten, root) })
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

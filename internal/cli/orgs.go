package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
)

// requireOrgs picks the orgs in folders for a run that cannot ask which orgs are the user's.
func (s *survey) requireOrgs() error {
	if !s.HasFolders() {
		return nil
	}
	var found []string
	matches := false
	for _, c := range s.FolderOrgs() {
		found, matches = append(found, fmt.Sprintf("%s (%s)", c.Org.Name, count(len(c.Repositories), "repository"))), matches || slices.Contains(s.Claimed, c.Org)
	}
	switch {
	case len(found) == 0:
		return withHint(errors.New("no repository in the folder has a remote"), "name the repositories one by one")
	case len(s.Claimed) == 0:
		return &failure{fmt.Errorf("a folder of repositories may hold strangers' clones; it has %s", strings.Join(found, ", ")), exitUsage, "name your own orgs with --org"}
	case !matches:
		return fmt.Errorf("no repository in the folder is of an org given with --org; it has %s", strings.Join(found, ", "))
	}
	s.Pick(s.Claimed)
	return nil
}

var errNotYours = errors.New("no repository of yours was picked; nothing was written")

// pickOrgs has the user tick their orgs among those in folders of repositories. None is ticked for them, unless the
// settings trust it already.
func pickOrgs(s *survey, d *writer.Draft) error {
	counts := s.FolderOrgs()
	if len(s.Claimed) > 0 || len(counts) == 0 {
		return s.requireOrgs()
	}
	items := make([]screen.Item, len(counts))
	for i, c := range counts {
		names := strings.Join(c.Repositories[:min(len(c.Repositories), 3)], ", ")
		if len(c.Repositories) > 3 {
			names += ", …"
		}
		items[i] = screen.Item{Label: c.Org.Name, Reason: count(len(c.Repositories), "repository") + ": " + screen.Safe(names), Ticked: d.Trusts(c.Org)}
	}
	if err := screen.Checklist("Which orgs are yours? Repositories of the others are not read.", items); err != nil {
		return err
	}
	var picked []target.Target
	for i, item := range items {
		if item.Ticked {
			picked = append(picked, counts[i].Org)
		}
	}
	if s.Pick(picked); len(s.Clones) == 0 {
		return errNotYours
	}
	return nil
}

// askOrgs asks, for each new org of a repository that the user named, whether it is theirs. Cloning a repository does
// not make one a member.
func (c *console) askOrgs(s *survey, d *writer.Draft) error {
	var err error
	s.Confirm(func(org target.Target, fork *propose.Clone) (yes bool) {
		question := "Is " + org.Name + " your own org?"
		if fork != nil {
			if d.State.Repositories[fork.Scan.Path].Names[org.Name] != nil {
				return false // asked when the fork was first applied
			}
			question = fork.Scan.Origin().Name() + " is a fork, and its files describe " + org.Name + ". Is that your org too?"
		}
		if d.Trusts(org) {
			return true
		}
		if err == nil {
			yes, err = c.insist(question)
		}
		return yes
	})
	if err == nil && len(s.Clones) == 0 {
		return errNotYours
	}
	return err
}

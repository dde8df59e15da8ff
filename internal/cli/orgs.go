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
	var orgs []string
	for _, c := range s.FolderOrgs() {
		orgs = append(orgs, fmt.Sprintf("%s (%s)", c.Org.Name, count(len(c.Repositories), "repository")))
	}
	found := strings.Join(orgs, ", ")
	switch {
	case len(orgs) == 0:
		return withHint(errors.New("no repository in the folder has a remote"), "name the repositories one by one")
	case s.claimsFolderOrg():
		s.Pick(s.ownOrgs())
		return nil
	case s.hasOrgFlag:
		return fmt.Errorf("no repository in the folder is of an org given with --org; it has %s", found)
	}
	err := fmt.Errorf("a folder of repositories may hold strangers' clones; it has %s", found)
	return &failure{err, exitUsage, "name your own orgs with --org"}
}

func (s *survey) claimsFolderOrg() bool {
	return slices.ContainsFunc(s.FolderOrgs(), func(c propose.FolderOrg) bool { return slices.Contains(s.ownOrgs(), c.Org) })
}

var errNotYours = errors.New("no repository of yours was picked; nothing was written")

// pickOrgs has the user tick their orgs among those in folders of repositories. None is ticked for them, unless they
// have said before that it is theirs.
func pickOrgs(s *survey, d *writer.Draft) error {
	const mostNames = 3
	orgs := s.FolderOrgs()
	if s.hasOrgFlag || len(orgs) == 0 {
		return s.requireOrgs()
	}
	items := make([]screen.Item, len(orgs))
	for i, c := range orgs {
		names := strings.Join(c.Repositories[:min(len(c.Repositories), mostNames)], ", ")
		if len(c.Repositories) > mostNames {
			names += ", …"
		}
		items[i] = screen.Item{
			Label: c.Org.Name, Reason: count(len(c.Repositories), "repository") + ": " + screen.Safe(names),
			Ticked: d.Owns(c.Org) || slices.Contains(s.ownOrgs(), c.Org),
		}
	}
	if err := screen.Checklist("Which orgs are yours? Repositories of the others are not read.", items); err != nil {
		return err
	}
	var picked []target.Target
	for i, item := range items {
		if item.Ticked {
			picked = append(picked, orgs[i].Org)
		}
	}
	s.Pick(picked)
	if len(s.Clones) == 0 {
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
		if d.Owns(org) || slices.Contains(s.listed, org) {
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

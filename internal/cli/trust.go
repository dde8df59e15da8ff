package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/entry"
)

func trust(c *console, ctx *cli.Context) error {
	if !ctx.Args().Present() {
		return usageError("trust needs a target or a URL")
	}
	parsed, err := parseEach("argument", ctx.Args().Slice(), orSSHHost(target.ParseTrusted))
	if err != nil {
		return err
	}
	s, err := c.openForWriting(ctx, nil, false)
	if err != nil {
		return err
	}
	var targets []propose.Target
	for _, t := range parsed {
		targets = append(targets, propose.Target{Target: t})
	}
	return s.trust(targets)
}

// trust goes on from targets that the user vouches for to the preview, the question and the write.
func (s *session) trust(targets []propose.Target) error {
	file, err := config.Load(s.ctx.String("config"))
	if err != nil {
		return err
	}
	var named []target.Target
	for _, t := range targets {
		named = append(named, t.Target)
	}
	if err := refuseSkipped(named, file); err != nil {
		return err
	}
	org, err := s.orgFor(named)
	if err != nil {
		return err
	}
	// An org that is scoped in the file and has not been applied yet must not get its first target into the settings.
	isScoped := slices.ContainsFunc(file.Orgs, func(o writer.OrgDecisions) bool { return o.Org == org && o.IsScoped })
	change, err := s.write(writer.Trust(named, org, isScoped), tellNothing)
	if err != nil {
		return err
	}
	for _, t := range named {
		comes := func(shift writer.Shift) bool { return shift.Sort == writer.Comes && shift.Name == t.Name }
		if cover, ok := s.draft.Covering(t); ok && !slices.ContainsFunc(change.Shifts, comes) {
			s.say("%s was trusted already: %s", t.Name, describeCover(cover))
		}
	}
	return nil
}

// orgFor says whose targets are: --org, or else the one accepted org, or that of the repository around the user.
func (s *session) orgFor(targets []target.Target) (target.Target, error) {
	given, err := parseAll(s.ctx, "org", target.ParseOrg)
	switch {
	case err != nil:
		return target.Target{}, err
	case len(given) > 1:
		return target.Target{}, usageError("give one --org")
	case len(given) == 1:
		return given[0], nil
	}
	accepted := s.draft.Orgs()
	needsOrg := func(t target.Target) bool { return t.Kind != target.SourceControl && !s.draft.Trusts(t) }
	here := orgHere()
	switch {
	case len(accepted) == 1:
		return accepted[0], nil
	case slices.Contains(accepted, here):
		return here, nil
	case len(accepted) == 0 || !slices.ContainsFunc(targets, needsOrg) && len(s.draft.ScopedOrgs()) == 0:
		return target.Target{}, nil
	}
	return s.askWhose(accepted)
}

func (s *session) askWhose(accepted []target.Target) (target.Target, error) {
	var names []string
	for _, org := range accepted {
		names = append(names, org.Name)
		if s.asks() && s.confirm("Does this belong to "+org.Name+"?") {
			return org, nil
		}
	}
	err := fmt.Errorf("you have several orgs: %s", entry.List(names))
	return target.Target{}, &failure{err, exitUsage, "say whose this is with --org"}
}

// orgHere returns the org of the repository around the working directory, if there is one.
func orgHere() target.Target {
	here := repositoryHere()
	if len(here) == 0 {
		return target.Target{}
	}
	return originOf(git.CurrentUser().Open(here[0])).Org
}

func originOf(repository *git.Repository) target.Address {
	return scanners.Identify(repository).Origin()
}

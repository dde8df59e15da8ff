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
	targets, err := parseEach("argument", ctx.Args().Slice(), orSSHHost(config.ParseTrusted))
	if err != nil {
		return err
	}
	s, err := c.openForWriting(ctx, nil, false)
	if err != nil {
		return err
	}
	return s.trust(targets)
}

// trust goes on from targets that the user vouches for to the preview, the question and the write.
func (s *session) trust(targets []target.Target) error {
	file, err := config.Load(s.ctx.String("config"))
	if err != nil {
		return err
	}
	if err := refuseSkipped(targets, file); err != nil {
		return err
	}
	org, err := s.orgFor(targets, file)
	if err != nil {
		return err
	}
	// An org that is scoped in the file and has not been applied yet must not get its first target into the settings.
	isScoped := slices.ContainsFunc(file.Orgs, func(o writer.OrgDecisions) bool { return o.Org == org && o.IsScoped })
	untrusted := slices.DeleteFunc(slices.Clone(targets), func(t target.Target) bool { return s.draft.TrustsFor(org, t) })
	change, err := s.write(writer.Trust(targets, org, isScoped, whatIsKnownOf(s.draft, untrusted)), tellNothing)
	if err != nil {
		return err
	}
	for _, t := range targets {
		comes := func(shift writer.Shift) bool { return shift.Sort == writer.Comes && shift.Name == t.Name }
		if cover, ok := s.draft.Covering(t); ok && !slices.ContainsFunc(change.Shifts, comes) {
			s.say("%s was trusted already: %s", t.Name, describeCover(cover))
		}
	}
	return nil
}

// orgFor says whose targets are: --org, or else that of the repository around the user, or the one accepted org.
func (s *session) orgFor(targets []target.Target, file config.File) (target.Target, error) {
	given, err := parseAll(s.ctx, "org", target.ParseOrg)
	switch {
	case err != nil:
		return target.Target{}, err
	case len(given) > 1:
		return target.Target{}, usageError("give one --org")
	case len(given) == 1:
		return given[0], nil
	}
	var listed []target.Target
	for _, org := range file.Orgs {
		listed = append(listed, org.Org)
	}
	accepted, here := s.draft.Orgs(), orgHere(s.draft)
	if len(accepted) == 0 {
		accepted = listed
	}
	needsOrg := func(t target.Target) bool { return t.Kind != target.SourceControl && !s.draft.Trusts(t) }
	switch {
	case slices.Contains(accepted, here), slices.Contains(listed, here):
		return here, nil
	case len(accepted) == 1:
		return accepted[0], nil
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

// orgHere is orgAt for the working directory.
func orgHere(draft *writer.Draft) target.Target {
	here := repositoryHere()
	if len(here) == 0 {
		return target.Target{}
	}
	return orgAt(draft, here[0])
}

// orgAt returns the org whose project a repository is: its origin's, or a scoped org that it is an applied fork of.
func orgAt(draft *writer.Draft, root string) target.Target {
	clone := propose.Clone{Scan: scanners.Identify(git.CurrentUser().Open(root))}
	upstream := clone.Upstream()
	if draft.State.Orgs[upstream.Name].IsScoped && slices.Contains(draft.State.Repositories[root].Orgs, upstream.Name) {
		return upstream
	}
	return clone.Org()
}

func originOf(repository *git.Repository) target.Address {
	return scanners.Identify(repository).Origin()
}

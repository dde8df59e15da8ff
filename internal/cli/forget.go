package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/settings"
)

const statusHint = "trustmap status lists what there is"

func forget(c *console, ctx *cli.Context) error {
	if !ctx.Args().Present() && !ctx.IsSet("org") && !ctx.IsSet("domain") {
		return usageError("forget needs a repository's path, a target, --org or --domain")
	}
	file, err := config.Load(ctx.String("config"))
	if err != nil {
		return err
	}
	s, err := c.openForWriting(ctx, nil, true)
	if err != nil {
		return err
	}
	var f writer.Forgetting
	if err := s.readForgetFlags(&f); err != nil {
		return err
	}
	for i, arg := range ctx.Args().Slice() {
		if !s.addForgotten(&f, arg) {
			return withHint(fmt.Errorf("argument %d is neither an applied repository nor a known target", i+1), statusHint)
		}
	}
	change, err := s.write(writer.Forget(f), tellNothing)
	if err != nil {
		return err
	}
	if len(change.Lists) == 0 && len(change.StillTrusted) == 0 {
		c.say("No entry of %s changes.", s.store.Settings)
	}
	if isInFile(f, file) {
		c.warn("%s still names this, so the next apply brings it back", settings.Short(file.Path))
	}
	return c.failIfStillTrusted(change)
}

func (s *session) readForgetFlags(f *writer.Forgetting) error {
	orgs, err := parseAll(s.ctx, "org", target.ParseOrg)
	if err != nil {
		return err
	}
	for _, org := range orgs {
		if !s.draft.Owns(org) {
			return withHint(fmt.Errorf("%s is not one of your orgs", org.Name), statusHint)
		}
	}
	f.Orgs = orgs
	domains, err := parseAll(s.ctx, "domain", target.ParseDomain)
	for _, domain := range domains {
		if !slices.Contains(s.draft.Domains(), domain.Name) {
			return withHint(fmt.Errorf("you have not said that %s is yours", domain.Name), statusHint)
		}
		f.Domains = append(f.Domains, domain.Name)
	}
	return err
}

// addForgotten works out what an argument stands for, and reports whether there is such a thing.
func (s *session) addForgotten(f *writer.Forgetting, arg string) bool {
	t, err := target.Parse(arg)
	if err != nil {
		t = target.FromSSHAlias(arg)
	}
	_, isDecided := s.draft.State.Targets[t.Name]
	paths := s.recordedAt(arg)
	switch {
	case isDecided || t.Valid() && s.draft.Names(t.Name):
		f.Targets = append(f.Targets, t)
	case len(paths) > 0:
		f.Paths = append(f.Paths, paths...)
	case t.Valid() && s.draft.Trusts(t):
		f.Targets = append(f.Targets, t)
	case slices.Contains(s.draft.Domains(), t.Name):
		f.Domains = append(f.Domains, t.Name)
	case s.draft.Names(arg):
		f.Spaces = append(f.Spaces, arg)
	default:
		return false
	}
	return true
}

// recordedAt returns the recorded repository at a path, or else the repositories and folders below it, or else the
// repository around it. The path need not exist any more.
func (s *session) recordedAt(path string) []string {
	if path == "" {
		return nil
	}
	file, err := settings.Locate(filepath.Clean(path))
	if err != nil {
		return nil
	}
	state := s.draft.State
	if _, ok := state.Repositories[file.Real]; ok {
		return []string{file.Real}
	}
	recorded := slices.Concat(slices.Collect(maps.Keys(state.Folders)), slices.Collect(maps.Keys(state.Repositories)))
	below := slices.DeleteFunc(recorded, func(other string) bool { return !settings.Inside(other, []string{file.Real}) })
	dir, err := scanners.Resolve(path)
	if len(below) > 0 || err != nil || git.Root(dir) == "" {
		return below
	}
	around := git.CurrentUser().Open(git.Root(dir))
	if recorded, ok := s.draft.RecordedAs(around.Root, originOf(around).String()); ok {
		return []string{recorded}
	}
	return nil
}

func isInFile(f writer.Forgetting, file config.File) bool {
	return slices.ContainsFunc(file.Orgs, func(org writer.OrgDecisions) bool {
		isTrusted := func(t target.Target) bool { return slices.Contains(org.Trust, t) }
		isAnswered := func(domain string) bool { return slices.Contains(org.Domains, domain) }
		return slices.Contains(f.Orgs, org.Org) ||
			slices.ContainsFunc(f.Targets, isTrusted) || slices.ContainsFunc(f.Domains, isAnswered)
	})
}

package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustmap/writer"
	"trustmap/writer/claude"
	"trustmap/writer/config"
)

// run starts Claude Code with what the user has accepted for the repository's org. It scans nothing, so it can add
// nothing that is unreviewed.
func run(c *console, ctx *cli.Context) error {
	file, err := config.Load(ctx.String("config"))
	if err != nil {
		return err
	}
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return err
	}
	draft, err := store.Load()
	if err != nil {
		return err
	}
	client := claude.Find(slices.Concat(repositoryHere(), slices.Collect(maps.Keys(draft.State.Repositories))))
	if client == nil {
		return withHint(errors.New("there is no claude on the PATH"), "one that lies inside a repository is never run")
	}
	c.warnOfPendingScopes(file, draft)
	args, here := ctx.Args().Slice(), orgHere(draft)
	for _, org := range draft.ScopedOrgs() {
		if org.Org != here.Name || len(org.Entries) == 0 {
			continue
		}
		if slices.ContainsFunc(args, isSettingsFlag) {
			return usageError("claude takes one --settings, and that is needed for the entries of %s", org.Org)
		}
		path, err := store.HandOver(draft, org)
		if err != nil {
			return err
		}
		args = slices.Concat([]string{"--settings", path}, args)
	}
	code, err := client.Start(args)
	if err != nil {
		return fmt.Errorf("claude could not be started: %w", err)
	}
	return &failure{code: code}
}

// warnOfPendingScopes tells of the orgs that the file scopes, and that the settings still trust in every project.
func (c *console) warnOfPendingScopes(file config.File, draft *writer.Draft) {
	for _, org := range file.Orgs {
		if org.IsScoped && !draft.State.Orgs[org.Org.Name].IsScoped && slices.Contains(draft.Orgs(), org.Org) {
			c.warn("the entries of %s still hold in every project; trustmap refresh moves them", org.Org.Name)
		}
	}
}

func isSettingsFlag(arg string) bool {
	return arg == "--settings" || strings.HasPrefix(arg, "--settings=")
}

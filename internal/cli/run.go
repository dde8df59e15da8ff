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
)

// run starts Claude Code with what the user has accepted for the repository's org. It scans nothing, so it can add
// nothing that is unreviewed.
func run(_ *console, ctx *cli.Context) error {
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
	args, here := ctx.Args().Slice(), orgHere()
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

func isSettingsFlag(arg string) bool {
	return arg == "--settings" || strings.HasPrefix(arg, "--settings=")
}

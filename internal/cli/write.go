package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/internal/secret"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/writer"
	"trustmap/writer/claude"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// session is one command's use of the settings. Every write goes through its write method.
type session struct {
	*console
	ctx   *cli.Context
	store *writer.Store
	draft *writer.Draft
	// repositories are those from which no program may be run.
	repositories []string
}

// openForWriting refuses a file whose block Claude Code would ignore, and reads the settings and the state. Commands
// that only add go on after a damaged state; the others have nothing to go by.
func (c *console) openForWriting(ctx *cli.Context, roots []string, needsState bool) (*session, error) {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return nil, err
	}
	if store.Settings.IsIgnored(roots) {
		return nil, withHint(fmt.Errorf("%s: Claude Code ignores %s in a project's settings and in settings.local.json, so that a repository cannot grant itself trust",
			store.Settings, settings.Block), "leave --settings out to write your user settings")
	}
	if reported := false; !needsState {
		store.Afresh = func(err error) {
			if !reported {
				c.warn("%s; going on without it, and keeping it with the ending .damaged", err)
			}
			reported = true
		}
	}
	s := &session{console: c, ctx: ctx, store: store}
	if s.draft, err = store.Load(); err != nil {
		return nil, err
	}
	s.repositories = slices.Concat(roots, slices.Collect(maps.Keys(s.draft.State.Repositories)), repositoryHere())
	return s, nil
}

// repositoryHere returns the repository around the working directory, unless that is a home of dotfiles, where the
// user's own claude lies.
func repositoryHere() []string {
	here, err := scanners.Resolve(".")
	home, _ := os.UserHomeDir()
	if root := git.Root(here); err == nil && root != "" && !settings.Inside(home, []string{root}) {
		return []string{root}
	}
	return nil
}

// asks reports whether there is a person to show a checklist to.
func (s *session) asks() bool { return s.terminal && !s.ctx.Bool("yes") }

// write shows what an operation does, has it confirmed, writes it and checks that it is in effect. tell prints what
// goes before the diff, and returns the orgs that the question must name.
func (s *session) write(operation writer.Operation, tell func(*writer.Change) (newOrgs []string)) (*writer.Change, error) {
	command, file := s.ctx.Command.Name, s.store.Settings
	change, err := s.store.Preview(command, operation)
	if err != nil {
		return nil, err
	}
	newOrgs := tell(change)
	s.diff(file, change.Lists)
	changes := len(change.Lists) > 0
	if tree := file.WorkTree(); tree != "" && changes {
		s.warn("%s lies in the git work tree %s: if that is public, these names will be too", settings.Short(file.Real), settings.Short(tree))
	}
	if s.ctx.Bool("dry-run") || s.ctx.Bool("check") {
		return change, nil
	}
	if err := file.CheckWritable(); err != nil && changes {
		return nil, s.offerToPaste(change, err)
	}
	confirmed := change
	if s.ctx.Bool("yes") && command != "undo" {
		confirmed = nil // whatever another run did in the meantime, the user's word holds
	} else if !s.ctx.Bool("yes") && changes && !s.confirm(question(file, newOrgs)) {
		return nil, errors.New("not confirmed; nothing was written")
	}
	written, err := s.store.Commit(command, operation, confirmed)
	switch {
	case changes && (errors.Is(err, fs.ErrPermission) || errors.Is(err, settings.ErrReadOnly)):
		return nil, s.offerToPaste(change, err)
	case err != nil && explained(err).hint == "":
		return nil, fmt.Errorf("%w; nothing was written", err)
	case err != nil || len(written.Lists) == 0:
		return written, err
	}
	s.warn("wrote %s", file)
	return written, s.verify(written)
}

func question(file settings.File, newOrgs []string) string {
	switch len(newOrgs) {
	case 0:
		return fmt.Sprintf("Write this to %s?", file)
	case 1:
		return fmt.Sprintf("Is %s your own org, and shall this be written to %s?", newOrgs[0], file)
	}
	return fmt.Sprintf("Are %s your own orgs, and shall this be written to %s?", entry.List(newOrgs), file)
}

func (s *session) offerToPaste(change *writer.Change, cause error) error {
	lists := map[string][]string{}
	for _, list := range change.Lists {
		lists[list.Name] = []string{}
		for _, text := range list.After {
			lists[list.Name] = append(lists[list.Name], secret.Redact(text))
		}
	}
	_, _ = s.out.WriteString("\n" + screen.SafeJSON(settings.Standalone(lists)))
	return withHint(fmt.Errorf("%w; nothing was written", cause), "paste the block above into whatever manages that file")
}

func (s *session) client() *claude.Client {
	if s.ctx.Bool("no-verify") {
		return nil
	}
	return claude.Find(s.repositories)
}

// verify asks the installed Claude Code whether the new entries are in effect. The write stays either way.
func (s *session) verify(change *writer.Change) error {
	client := s.client()
	if client == nil || !s.store.Settings.IsUsers || !slices.ContainsFunc(change.Lists, func(l writer.ListChange) bool { return len(l.NewEntries()) > 0 }) {
		return nil
	}
	inEffect, err := client.Config()
	if err != nil {
		s.warn("could not check the write with Claude Code: %s", err)
		return nil
	}
	for _, list := range change.Lists {
		if inEffect.Lacks(list.Name, list.NewEntries()) {
			return withHint(fmt.Errorf("the change was written, but Claude Code is ignoring %s", s.store.Settings),
				"one setting of the wrong type anywhere in the file does that; run trustmap doctor")
		}
	}
	s.warn("Claude Code has the new entries in effect")
	return nil
}

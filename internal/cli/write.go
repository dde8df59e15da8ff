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
	"trustmap/propose"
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
	ctx      *cli.Context
	store    *writer.Store
	draft    *writer.Draft
	proposal *propose.Proposal // nil for a command that does not scan
	// repositories are those from which no program may be run.
	repositories []string
	isUnattended bool     // refresh --yes or --check
	warned       []string // the fingerprints of this run's warnings
}

// openForWriting refuses a file whose block Claude Code would ignore, and reads the settings and the state. Commands
// that only add go on after a damaged state; the others have nothing to go by.
func (c *console) openForWriting(ctx *cli.Context, roots []string, needsState bool) (*session, error) {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return nil, err
	}
	if store.Settings.IsIgnored(roots) {
		err := fmt.Errorf("%s: Claude Code ignores %s in a project's settings and in settings.local.json, "+
			"so that a repository cannot grant itself trust", store.Settings, settings.Block)
		return nil, withHint(err, "leave --settings out to write your user settings")
	}
	if !needsState {
		isReported := false
		store.Afresh = func(err error) {
			if !isReported {
				c.warn("%s; going on without it, and keeping it with the ending .damaged", err)
			}
			isReported = true
		}
	}
	draft, err := store.Load()
	if err != nil {
		return nil, err
	}
	repositories := slices.Concat(roots, slices.Collect(maps.Keys(draft.State.Repositories)), repositoryHere())
	return &session{console: c, ctx: ctx, store: store, draft: draft, repositories: repositories}, nil
}

// repositoryHere returns the repository around the working directory, unless that is a home of dotfiles, where the
// user's own claude lies.
func repositoryHere() []string {
	here, err := scanners.Resolve(".")
	if err != nil {
		return nil
	}
	root := git.Root(here)
	if root == "" || holdsHome(root) {
		return nil
	}
	return []string{root}
}

// holdsHome reports whether a folder is the user's home, or lies above it.
func holdsHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return settings.Inside(home, []string{dir})
}

// asks reports whether there is a person to show a checklist to.
func (s *session) asks() bool { return s.terminal && !s.ctx.Bool("yes") && !s.isUnattended }

func tellNothing(*writer.Change) []string { return nil }

// write shows what an operation does, has it confirmed, writes it and checks that it is in effect. tell prints what
// goes before the preview, and returns the orgs that the question must name.
func (s *session) write(operation writer.Operation, tell func(*writer.Change) (newOrgs []string)) (*writer.Change, error) {
	command := s.ctx.Command.Name
	change, err := s.store.Preview(command, operation)
	if err != nil {
		return nil, err
	}
	newOrgs := tell(change)
	s.show(change)
	if s.ctx.Bool("dry-run") || s.ctx.Bool("check") {
		return change, nil
	}
	if change.Widens() && s.isClaudes() {
		return nil, refuseClaude(s.ctx)
	}
	if err := s.store.Settings.CheckWritable(); err != nil && len(change.InSettings()) > 0 {
		return nil, s.offerToPaste(change, err)
	}
	if !s.ctx.Bool("yes") && !s.confirmChange(change, newOrgs) {
		return nil, errors.New("not confirmed; nothing was written")
	}
	// Whatever another run did in the meantime, the user's --yes holds.
	mayExceed := s.ctx.Bool("yes") && command != "undo" && !s.isClaudes()
	written, err := s.store.Commit(writer.Write{
		Command: command, Operation: operation, Preview: change, MayExceed: mayExceed, Warned: s.warningsToKeep,
	})
	if err != nil {
		return nil, s.explainFailedWrite(change, err)
	}
	s.tellWritten(written)
	return written, s.verify(written)
}

func (s *session) show(change *writer.Change) {
	s.preview(change.Shifts, s.proposal)
	if s.ctx.Bool("verbose") || len(change.Shifts) == 0 {
		s.diff(s.store.Settings, change.Lists)
	}
	file := s.store.Settings
	if len(change.InSettings()) > 0 && file.WorkTree() != "" {
		s.warn("%s lies in the git work tree %s: if that is public, these names will be too",
			settings.Short(file.Real), settings.Short(file.WorkTree()))
	}
	s.warnOfRoom(change.Room)
}

// confirmChange needs no yes where no entry changes.
func (s *session) confirmChange(change *writer.Change, newOrgs []string) bool {
	if len(change.Lists) == 0 {
		return true
	}
	for {
		line, _ := s.answer(question(s.placesOf(change), newOrgs) + " (v shows the entries) [y/N] ")
		if line != "v" {
			return isYes(line)
		}
		s.diff(s.store.Settings, change.Lists)
		s.warnOfRoom(change.Room)
	}
}

func (s *session) placesOf(change *writer.Change) string {
	var places []string
	for _, list := range change.Lists {
		places = append(places, placeOf(s.store.Settings, list.Scope))
	}
	return entry.List(slices.Compact(places))
}

func question(places string, newOrgs []string) string {
	switch len(newOrgs) {
	case 0:
		return fmt.Sprintf("Write this to %s?", places)
	case 1:
		return fmt.Sprintf("Is %s your own org, and shall this be written to %s?", newOrgs[0], places)
	}
	return fmt.Sprintf("Are %s your own orgs, and shall this be written to %s?", entry.List(newOrgs), places)
}

// warningsToKeep adds this run's warnings to the earlier ones. A refresh sees all that there are, so it lets those lapse.
func (s *session) warningsToKeep(earlier []string) []string {
	if s.ctx.Command.Name == "refresh" {
		return s.warned
	}
	return slices.Concat(earlier, s.warned)
}

func (s *session) explainFailedWrite(change *writer.Change, err error) error {
	isRefused := errors.Is(err, fs.ErrPermission) || errors.Is(err, settings.ErrReadOnly)
	switch {
	case isRefused && len(change.InSettings()) > 0:
		return s.offerToPaste(change, err)
	case explained(err).hint == "":
		return fmt.Errorf("%w; nothing was written", err)
	}
	return err
}

func (s *session) tellWritten(change *writer.Change) {
	if len(change.Answered) > 0 {
		s.warn("remembering as yours: %s", entry.List(change.Answered))
	}
	if len(change.InSettings()) > 0 {
		s.warn("wrote %s", s.store.Settings)
	}
	for _, list := range change.Lists {
		if list.Scope != "" && len(list.After) > 0 {
			s.warn("kept the entries of %s out of the settings; trustmap run starts Claude Code with them", list.Scope)
		}
	}
}

// offerToPaste prints the lists as they should be. Only a credential is changed, and the hint says so.
func (s *session) offerToPaste(change *writer.Change, cause error) error {
	hint := "paste the block above into whatever manages that file"
	lists := map[string][]string{}
	for _, list := range change.InSettings() {
		lists[list.Name] = []string{}
		for _, text := range list.After {
			lists[list.Name] = append(lists[list.Name], secret.Redact(text))
		}
		if slices.ContainsFunc(list.After, secret.In) {
			hint = "paste the block above into whatever manages that file, and mend the entry whose credential it leaves out"
		}
	}
	_, _ = s.out.WriteString("\n" + screen.SafeJSON(settings.Standalone(lists)))
	return withHint(fmt.Errorf("%w; nothing was written", cause), hint)
}

// verify asks the installed Claude Code whether the new entries are in effect. The write stays either way.
func (s *session) verify(change *writer.Change) error {
	lists := slices.DeleteFunc(change.InSettings(), func(list writer.ListChange) bool { return len(list.NewEntries()) == 0 })
	if len(lists) == 0 || !s.store.Settings.IsUsers || s.ctx.Bool("no-verify") {
		return nil
	}
	client := claude.Find(s.repositories)
	if client == nil {
		return nil
	}
	inEffect, err := client.Config()
	if err != nil {
		s.warn("could not check the write with Claude Code: %s", err)
		return nil
	}
	for _, list := range lists {
		if inEffect.Lacks(list.Name, list.NewEntries()) {
			return withHint(fmt.Errorf("the change was written, but Claude Code is ignoring %s", s.store.Settings),
				"one setting of the wrong type anywhere in the file does that; run trustmap doctor")
		}
	}
	s.warn("Claude Code has the new entries in effect")
	return nil
}

package cli

import (
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/secret"
	"trustmap/propose"
	"trustmap/writer"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// mostWarnings keeps a tree of broken files from burying the result.
const mostWarnings = 5

// isFresh notes a warning by what it is about, and reports whether to give it. refresh --yes repeats none, since cron
// mails whatever is printed.
func (s *session) isFresh(about ...string) bool {
	fingerprint := state.Fingerprint(about...)
	s.warned = append(s.warned, fingerprint)
	_, isOld := slices.BinarySearch(s.draft.State.Warned, fingerprint)
	return !isOld || !s.isUnattended || s.ctx.Bool("check")
}

// warnOfSkipped is the console's, without the files that refresh --yes has warned of before.
func (s *session) warnOfSkipped(proposal *propose.Proposal) {
	fresh := *proposal
	fresh.Repositories = slices.Clone(proposal.Repositories)
	for i, repository := range proposal.Repositories {
		fresh.Repositories[i].Skipped = nil
		for _, skipped := range repository.Skipped {
			if s.isFresh("skipped", repository.Path, skipped.File, skipped.Reason) {
				fresh.Repositories[i].Skipped = append(fresh.Repositories[i].Skipped, skipped)
			}
		}
	}
	s.console.warnOfSkipped(&fresh)
}

func (c *console) warnOfSkipped(proposal *propose.Proposal) {
	files := skippedFiles(proposal)
	for _, file := range files[:min(len(files), mostWarnings)] {
		c.warn("skipped %s", file)
	}
	if len(files) > mostWarnings {
		c.warn("skipped %s; trustmap scan lists them", count(len(files)-mostWarnings, "more file"))
	}
}

// warnOfDisagreement tells where the settings and the user's decisions will still differ after a change, on the targets
// that matter to the run. It reports whether it told of a declined target that is trusted.
func (s *session) warnOfDisagreement(change *writer.Change, matters func(name string) bool) (isDisputed bool) {
	fresh := func(about string, names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool {
			isToldLater := slices.ContainsFunc(change.StillTrusted, func(c writer.Cover) bool { return c.Target == name })
			return !matters(name) || !s.isFresh(about, name) || isToldLater && s.ctx.Command.Name != "refresh"
		})
	}
	vanished := fresh("vanished", change.Draft.Vanished())
	if len(vanished) > 0 && !s.draft.WasReset {
		s.warn("taken out of %s by somebody, and left out: %s", s.store.Settings, someOf(vanished))
		s.warn("hint: the review or trustmap trust brings a target back; after forget --org, apply starts afresh")
	}
	disputed := fresh("disputed", change.Draft.Disputed())
	if len(disputed) > 0 {
		s.warn("declined here, and trusted by an entry all the same: %s", someOf(disputed))
		s.warn("hint: trustmap explain names the entry; settle it with trustmap forget or trustmap trust")
	}
	return len(disputed) > 0
}

func someOf(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return entry.List(names)
}

func (c *console) warnOfPassedOver(outcome writer.Outcome) {
	if outcome.Unsure > 0 {
		c.warn("%s left out; see them with trustmap scan, and tick them on a terminal or pass --domain or --trust",
			count(outcome.Unsure, "unsure target"))
	}
	for _, limit := range outcome.Limited {
		c.warn("%s is left out, since your own entry limits trust to named repositories: %s", limit.Target, excerpt(limit))
	}
}

func (c *console) warnOfRoom(room writer.Room) {
	if len(room.LeftOut) == 0 {
		return
	}
	c.warn("%s left out, to keep an org's entries under %d characters", count(len(room.LeftOut), "target"), entry.MaxTotal)
	if room.Wildcard == "" {
		c.warn("hint: choose with --trust and --skip, or make room with trustmap forget")
		return
	}
	c.warn("hint: if every host under it is yours, --trust '%s' covers %d of them", room.Wildcard, room.Covered)
}

// failIfStillTrusted names each entry that trusts what the user wanted out.
func (c *console) failIfStillTrusted(change *writer.Change) error {
	if len(change.StillTrusted) == 0 {
		return nil
	}
	for _, cover := range change.StillTrusted[:min(len(change.StillTrusted), mostWarnings)] {
		c.warn("%s is still trusted: %s", cover.Target, describeCover(cover))
	}
	more := len(change.StillTrusted) - mostWarnings
	if more > 0 {
		c.warn("and so are %s; trustmap status lists them", count(more, "more target"))
	}
	cover := change.StillTrusted[0]
	switch {
	case cover.Author == writer.ByUser:
		return withHint(nil, "edit that entry yourself, or take it out with trustmap remove")
	case cover.Author == writer.ByManaged:
		return withHint(nil, "only whoever manages those settings can change that")
	case cover.Above != "":
		return withHint(nil, fmt.Sprintf("trustmap forget '%s' takes that out, and leaves its other hosts", cover.Above))
	}
	return withHint(nil, "trustmap forget "+cover.Target+" takes it out")
}

// describeCover says "named by" of the user's prose, since trustmap cannot tell what the rest of the sentence means.
func describeCover(cover writer.Cover) string {
	switch {
	case cover.Author == writer.ByUser:
		return "named by your own entry: " + excerpt(cover)
	case cover.Author == writer.ByManaged:
		return "named by a managed entry: " + excerpt(cover)
	case cover.Above != "":
		return "under " + cover.Above + " in trustmap's entry: " + excerpt(cover)
	}
	return "in trustmap's entry: " + excerpt(cover)
}

func excerpt(cover writer.Cover) string { return secret.Redact(cover.Entry) }

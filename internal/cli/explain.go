package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

func explain(c *console, ctx *cli.Context) error {
	if !ctx.Args().Present() {
		return usageError("explain needs a target")
	}
	typed := ctx.Args().First()
	wanted, notTarget := orSSHHost(target.Parse)(typed)
	if notTarget != nil && !target.IsLabel(typed) {
		return usageError("the target is %w", notTarget)
	}
	roots, proposal, err := lookFor(ctx, wanted)
	if err != nil {
		return err
	}
	c.warnOfSkipped(proposal)
	t := find(proposal, wanted, typed)
	refusal := wanted.Refusal()
	switch {
	case t != nil:
		wanted = t.Target
		c.paint(screen.Bold, "%s (%s): %s", label(t), t.Kind, t.Verdict)
		c.explainVerdict(t)
	case notTarget != nil:
		return usageError("the target is %w", notTarget)
	case refusal != "":
		c.paint(screen.Bold, "%s: never trusted; it is %s", wanted.Name, refusal)
	default:
		c.paint(screen.Bold, "%s (%s): no configuration file names it", wanted.Name, wanted.Kind)
	}
	return c.explainTrust(ctx, roots, wanted)
}

// lookFor returns the repositories that the user asks about, and their verdicts. A home is too much to scan unasked, so
// from there it turns to the applied repositories that name the target.
func lookFor(ctx *cli.Context, wanted target.Target) (roots []string, proposal *propose.Proposal, err error) {
	here, err := scanners.Resolve(".")
	if err == nil && ctx.NArg() == 1 && holdsHome(here) {
		draft, err := loadDraft(ctx)
		if err != nil {
			draft = writer.Empty() // the line on trust reports the fault
		}
		return nil, whatIsKnownOf(draft, []target.Target{wanted}), nil
	}
	s, proposal, err := look(ctx, ctx.Args().Tail(), false)
	if err != nil {
		return nil, nil, err
	}
	return s.roots(), proposal, nil
}

// find also takes a bucket's bare name, and a URL on a team's own forge.
func find(proposal *propose.Proposal, wanted target.Target, typed string) *propose.Target {
	t := proposal.Find(wanted.Name)
	if t != nil {
		return t
	}
	isOnOwnHost := wanted.Identity().Platform == nil && !wanted.IsWildcard() && !wanted.IsSubnet()
	i := slices.IndexFunc(proposal.Targets, func(t propose.Target) bool {
		return t.ID() == typed || isOnOwnHost && t.Name == wanted.Host()
	})
	if i < 0 {
		return nil
	}
	return &proposal.Targets[i]
}

func (c *console) explainTrust(ctx *cli.Context, roots []string, t target.Target) error {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return err
	}
	store.Afresh = func(err error) { c.warn("%s", err) }
	draft, err := store.Load()
	if _, isIgnored := errors.AsType[*settings.Invalid](err); isIgnored {
		c.sayUntrusted("Claude Code ignores your settings: " + err.Error())
		return nil
	} else if err != nil {
		return err
	}
	if draft.IsIgnored(t.Name) {
		c.sayUntrusted("Claude Code ignores your settings: " + draft.WhyIgnored())
		return nil
	}
	isHere := func(org string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return orgAt(draft, root).Name == org })
	}
	cover, isTrusted := draft.CoveringIn(t, isHere)
	elsewhere, isTrustedElsewhere := draft.Covering(t)
	status := draft.State.Targets[t.Name].Status
	switch {
	case isTrusted && cover.Scope != "":
		c.say("trusted: yes, in %s; %s", placeOf(store.Settings, cover.Scope), describeCover(cover))
	case isTrusted:
		c.say("trusted: yes; %s", describeCover(cover))
	case isTrustedElsewhere:
		c.sayUntrusted("only in " + placeOf(store.Settings, elsewhere.Scope))
	case status == state.Declined:
		c.sayUntrusted("you declined it")
	case status == state.Accepted:
		c.sayUntrusted("you accepted it, and it has gone from the settings since")
	default:
		c.say("trusted: no")
	}
	return nil
}

func (c *console) sayUntrusted(reason string) {
	c.say("trusted: no")
	c.say("  %s", reason)
}

func (c *console) explainVerdict(t *propose.Target) {
	c.say("  %s (rule: %s)", t.Reason, t.Rule)
	for _, link := range t.Chain {
		if link != t.Name+": "+t.Reason {
			c.say("  because   %s", link)
		}
	}
	for _, host := range t.Replaces {
		c.say("  replaces  %s", host)
	}
	for _, evidence := range t.Evidence {
		c.say("  %-9s %s", evidence.Role, place(evidence))
	}
}

package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// report is what scan --json prints. Lists are never null.
type report struct {
	Version      int                `json:"version"`
	Repositories []reportRepository `json:"repositories"`
	Targets      []propose.Target   `json:"targets"`
	Entries      []string           `json:"entries"`
	Skipped      []skippedFile      `json:"skipped"`
}

type reportRepository struct {
	Path   string `json:"path"`
	Remote string `json:"remote"`
}

// look scans without asking anything. In a folder, --org picks the repositories; without it, none makes anything ours.
func look(ctx *cli.Context, paths []string, needsOrgs bool) (*survey, *propose.Proposal, error) {
	s, err := newSurvey(ctx, paths)
	if err == nil && (needsOrgs || len(s.Claimed) > 0) {
		err = s.requireOrgs()
	}
	if err != nil {
		return nil, nil, err
	}
	s.scan()
	return s, s.judge(), nil
}

// fromEmpty returns what apply --yes would write to empty settings, with "$defaults".
func fromEmpty(proposal *propose.Proposal, choice writer.Choice) ([]string, writer.Outcome, error) {
	change, err := writer.Empty().Run("apply", writer.Choose(proposal, choice))
	if err != nil {
		return nil, writer.Outcome{}, err
	} else if len(change.Lists) == 0 {
		return []string{settings.Defaults}, change.Outcome, nil
	}
	return change.Lists[0].After, change.Outcome, nil
}

func scan(c *console, ctx *cli.Context) error {
	s, proposal, err := look(ctx, ctx.Args().Slice(), false)
	if err != nil {
		return err
	}
	entries, outcome, err := fromEmpty(proposal, s.choice)
	if err != nil {
		return err
	}
	r := report{1, []reportRepository{}, append([]propose.Target{}, proposal.Targets...), entries[1:], skippedFiles(proposal)}
	for _, repository := range proposal.Repositories {
		r.Repositories = append(r.Repositories, reportRepository{repository.Path, repository.Remote.String()})
	}
	if ctx.Bool("json") {
		return c.json(r)
	}
	c.printReport(r, ctx.Bool("all"))
	if c.warnOfLeftOut(writer.Outcome{LeftOut: outcome.LeftOut}); s.HasFolders() && len(s.Claimed) == 0 {
		c.warn("a folder of repositories may hold strangers' clones; name your own orgs with --org")
	}
	return nil
}

func (c *console) printReport(r report, all bool) {
	for _, repository := range r.Repositories {
		if repository.Remote == "" {
			repository.Remote = "no remote"
		}
		c.say("%s (%s)", settings.Short(repository.Path), repository.Remote)
	}
	c.say("")
	var byVerdict [propose.Ours + 1][]*propose.Target
	for i, t := range r.Targets {
		byVerdict[t.Verdict] = append(byVerdict[t.Verdict], &r.Targets[i])
	}
	c.section("Ours", screen.Green, byVerdict[propose.Ours])
	c.section("Unsure", screen.Yellow, byVerdict[propose.Unsure])
	if all {
		c.section("Theirs", screen.Dim, byVerdict[propose.Theirs])
	} else if hidden := len(byVerdict[propose.Theirs]); hidden > 0 {
		c.paint(screen.Dim, "Not shown: %s of third parties; --all lists them.", count(hidden, "target"))
		c.say("")
	}
	if len(r.Skipped) > 0 {
		c.paint(screen.Bold, "Skipped (%d)", len(r.Skipped))
		for _, file := range r.Skipped {
			c.say("  %s", file)
		}
		c.say("")
	}
	c.paint(screen.Bold, "Entries (%d)", len(r.Entries))
	for _, text := range r.Entries {
		c.say("  %s", text)
	}
}

func export(c *console, ctx *cli.Context) error {
	s, proposal, err := look(ctx, ctx.Args().Slice(), true)
	if err != nil {
		return err
	}
	entries, outcome, err := fromEmpty(proposal, s.choice)
	if err != nil {
		return err
	}
	c.warnOfSkipped(proposal)
	c.warnOfLeftOut(outcome)
	_, err = c.out.WriteString(settings.Standalone(map[string][]string{settings.Environment: entries}))
	return err
}

func explain(c *console, ctx *cli.Context) error {
	if !ctx.Args().Present() {
		return usageError("explain needs a target")
	}
	wanted, err := target.Parse(ctx.Args().First())
	if err != nil {
		return usageError("the target is %w", err)
	}
	_, proposal, err := look(ctx, ctx.Args().Tail(), false)
	if err != nil {
		return err
	}
	c.warnOfSkipped(proposal)
	t := proposal.Find(wanted.Name)
	if t == nil { // a bucket's bare name, or a URL on a team's own forge
		if i := slices.IndexFunc(proposal.Targets, func(t propose.Target) bool { return t.ID() == wanted.Name || t.Name == wanted.Host() }); i >= 0 {
			t = &proposal.Targets[i]
		}
	}
	switch refusal := wanted.Refusal(); {
	case t == nil && refusal != "":
		c.say("%s: never trusted; it is %s", wanted.Name, refusal)
		return nil
	case t == nil:
		return withHint(fmt.Errorf("no configuration file names %s", wanted.Name), "documentation, source code and ignored files are not read; --trust adds any target")
	}
	c.paint(screen.Bold, "%s (%s): %s", label(t), t.Kind, t.Verdict)
	c.say("  %s (rule: %s)", t.Reason, t.Rule)
	for _, host := range t.Replaces {
		c.say("  replaces  %s", host)
	}
	for _, evidence := range t.Evidence {
		c.say("  %-9s %s:%d", evidence.Role, evidence.Place(), evidence.Line)
	}
	return nil
}

package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/internal/textfile"
	"trustmap/scanners"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/writer"
	"trustmap/writer/claude"
	"trustmap/writer/doctor"
	"trustmap/writer/settings"
)

func examine(c *console, ctx *cli.Context) error {
	if ctx.NArg() > 1 {
		return usageError("doctor takes one path")
	}
	path := cmp.Or(ctx.Args().First(), ".")
	dir, err := scanners.Resolve(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, textfile.Cause(err))
	}
	patient := doctor.Patient{Project: cmp.Or(git.Root(dir), dir)}
	if patient.Settings, err = settings.Locate(ctx.String("settings")); err != nil {
		return err
	}
	// A home, or a folder that only happens to be the working directory, is no project to scan.
	var projects []string
	if home, _ := os.UserHomeDir(); !settings.Inside(home, []string{patient.Project}) && (git.IsRoot(patient.Project) || ctx.Args().Present()) {
		projects = []string{patient.Project}
	}
	if _, _, invalid := patient.Settings.Read(); ctx.Bool("fix") && invalid == nil {
		if err := fix(*c, ctx, projects); err != nil {
			return err
		}
	}
	facts := make(chan []finding.Fact, 1)
	go func() {
		defer close(facts)
		for _, root := range projects {
			facts <- scanners.Scan(git.CurrentUser().Open(root)).Facts
		}
	}()
	if !ctx.Bool("no-verify") {
		patient.Answers = doctor.Ask(claude.Find(append(repositoryHere(), projects...)))
	}
	report := doctor.Examine(patient)
	if report.Suggest(<-facts); ctx.Bool("json") {
		err = c.json(report)
	} else {
		c.printExamination(report)
	}
	if err == nil && report.HasProblems() {
		return errAttention
	}
	return err
}

// fix restores "$defaults" and nothing else. With --json, its diff keeps out of the way of the report.
func fix(c console, ctx *cli.Context, projects []string) error {
	if ctx.Bool("json") {
		c.out = bufio.NewWriter(os.Stderr)
		defer func() { _ = c.out.Flush() }() // standard error has nowhere to report its own failure
	}
	s, err := c.openForWriting(ctx, projects, false)
	if err == nil {
		_, err = s.write(writer.RestoreDefaults, func(*writer.Change) []string { return nil })
	}
	return err
}

func (c *console) printExamination(r *doctor.Report) {
	c.paint(screen.Bold, "%s", settings.Short(r.Settings))
	for _, list := range r.Lists {
		line := fmt.Sprintf("  %-12s %2d built-in %s, %d yours, %d trustmap's", list.List, list.BuiltIn, list.Defaults, list.Users, list.Trustmap)
		if list.Managed > 0 {
			line += fmt.Sprintf(", %d managed", list.Managed)
		}
		if list.InEffect != nil {
			line += fmt.Sprintf("; %d in effect", *list.InEffect)
		}
		c.paint(map[string]screen.Style{"dropped": screen.Red}[list.Defaults], "%s", line)
	}
	effect := map[bool]string{true: "is in effect", false: "is NOT in effect"}[r.InEffect]
	switch {
	case r.Client == nil && !r.InEffect:
		c.say("  The block %s.", effect)
	case r.Client == nil:
		c.paint(screen.Dim, "  Claude Code was not asked; the built-in counts are those of %s.", settings.MeasuredVersion)
	case r.Client.Error != "":
		c.say("  Claude Code %s gave no answer (%s).", r.Client.Version, r.Client.Error)
	case !r.InEffect || slices.ContainsFunc(r.Lists, func(l doctor.Summary) bool { return l.InEffect != nil }):
		c.say("  Claude Code %s: the block %s.", r.Client.Version, effect)
	default:
		c.say("  Claude Code %s reads this file only when given it with --settings.", r.Client.Version)
	}
	for _, f := range r.Findings {
		c.printFinding(f)
	}
	if c.say(""); !r.HasProblems() {
		c.paint(screen.Green, "No problems found.")
	}
	for _, suggestion := range r.Suggestions {
		c.say("")
		c.say("Suggestion: %s.", suggestion.Reason)
		_, _ = c.out.WriteString("  " + suggestion.Command + "\n") // unwrapped, so that it can be copied
	}
	if r.HasOwnRules() {
		c.say("")
		c.say("For a model's opinion of your own rules, run: claude auto-mode critique")
	}
}

func (c *console) printFinding(f doctor.Finding) {
	place := settings.Short(f.File)
	if f.Line > 0 {
		place += fmt.Sprintf(":%d:%d", f.Line, f.Column)
	}
	if f.List != "" {
		place += ", " + f.List
	}
	if f.Entry > 0 {
		place += fmt.Sprintf(", entry %d", f.Entry)
	}
	c.say("")
	c.paint(map[doctor.Level]screen.Style{doctor.Problem: screen.Red, doctor.Advice: screen.Yellow}[f.Level], "%s: %s", f.Level, place)
	if f.Text != "" {
		c.paint(screen.Dim, "  %s", f.Text)
	}
	c.say("  %s", f.Message)
	c.say("  fix: %s", f.Fix)
}

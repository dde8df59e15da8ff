package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"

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
	file, err := settings.Locate(ctx.String("settings"))
	if err != nil {
		return err
	}
	patient := doctor.Patient{Settings: file, Project: cmp.Or(git.Root(dir), dir)}
	var projects []string
	if isProject(patient.Project, ctx.Args().Present()) {
		projects = []string{patient.Project}
	}
	_, _, invalid := file.Read()
	if ctx.Bool("fix") && invalid == nil {
		if err := fix(*c, ctx, projects); err != nil {
			return err
		}
	}

	var facts []finding.Fact
	var scans sync.WaitGroup
	for _, root := range projects {
		scans.Go(func() { facts = scanners.Scan(git.CurrentUser().Open(root)).Facts })
	}
	patient.Scoped = scopedOrgs(ctx)
	if !ctx.Bool("no-verify") {
		patient.Answers = doctor.Ask(claude.Find(append(repositoryHere(), projects...)))
	}
	report := doctor.Examine(patient)
	scans.Wait()
	report.Suggest(facts)

	if ctx.Bool("json") {
		err = c.json(report)
	} else {
		c.printExamination(report)
	}
	if err == nil && report.HasProblems() {
		return errAttention
	}
	return err
}

// isProject is false for a home, and for a folder that only happens to be the working directory.
func isProject(dir string, named bool) bool {
	return !holdsHome(dir) && (named || git.IsRoot(dir))
}

// scopedOrgs returns none where the state cannot be read, since the settings are worth examining all the same.
func scopedOrgs(ctx *cli.Context) []writer.ScopedOrg {
	draft, err := loadDraft(ctx)
	if err != nil {
		return nil
	}
	return draft.ScopedOrgs()
}

// fix restores "$defaults" and nothing else. With --json, its diff keeps out of the way of the report.
func fix(c console, ctx *cli.Context, projects []string) error {
	if ctx.Bool("json") {
		c.out = bufio.NewWriter(os.Stderr)
		defer func() { _ = c.out.Flush() }() // standard error has nowhere to report its own failure
	}
	s, err := c.openForWriting(ctx, projects, false)
	if err == nil {
		_, err = s.write(writer.RestoreDefaults, tellNothing)
	}
	return err
}

func (c *console) printExamination(r *doctor.Report) {
	c.paint(screen.Bold, "%s", settings.Short(r.Settings))
	for _, list := range r.Lists {
		c.printSummary(list)
	}
	for _, scope := range r.Scoped {
		c.say("  %s has %s in its own projects only, through trustmap run.", scope.Org, count(scope.Entries, "entry"))
	}
	c.printEffect(r)
	for _, f := range r.Findings {
		c.printFinding(f)
	}
	c.say("")
	if !r.HasProblems() {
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

func (c *console) printSummary(list doctor.Summary) {
	line := fmt.Sprintf("  %-12s %2d built-in %s, %d yours, %d trustmap's",
		list.List, list.BuiltIn, list.Defaults, list.Users, list.Trustmap)
	if list.Managed > 0 {
		line += fmt.Sprintf(", %d managed", list.Managed)
	}
	if list.InEffect != nil {
		line += fmt.Sprintf("; %d in effect", *list.InEffect)
	}
	if list.Defaults == doctor.Dropped {
		c.paint(screen.Red, "%s", line)
	} else {
		c.say("%s", line)
	}
}

func (c *console) printEffect(r *doctor.Report) {
	wasCounted := slices.ContainsFunc(r.Lists, func(list doctor.Summary) bool { return list.InEffect != nil })
	switch {
	case r.Client == nil && !r.InEffect:
		c.say("  The block is NOT in effect.")
	case r.Client == nil:
		c.paint(screen.Dim, "  Claude Code was not asked; the built-in counts are those of %s.", settings.MeasuredVersion)
	case r.Client.Error != "":
		c.say("  Claude Code %s gave no answer (%s).", r.Client.Version, r.Client.Error)
	case !r.InEffect:
		c.say("  Claude Code %s: the block is NOT in effect.", r.Client.Version)
	case wasCounted:
		c.say("  Claude Code %s: the block is in effect.", r.Client.Version)
	default:
		c.say("  Claude Code %s reads this file only when given it with --settings.", r.Client.Version)
	}
}

func (c *console) printFinding(f doctor.Finding) {
	style := screen.Yellow
	if f.Level == doctor.Problem {
		style = screen.Red
	}
	c.say("")
	c.paint(style, "%s: %s", f.Level, placeOfFinding(f))
	if f.Text != "" {
		c.paint(screen.Dim, "  %s", f.Text)
	}
	c.say("  %s", f.Message)
	c.say("  fix: %s", f.Fix)
}

func placeOfFinding(f doctor.Finding) string {
	place := settings.Short(f.File)
	if f.Org != "" {
		place = "the entries of " + f.Org
	}
	if f.Line > 0 {
		place += fmt.Sprintf(":%d:%d", f.Line, f.Column)
	}
	if f.List != "" {
		place += ", " + f.List
	}
	if f.Entry > 0 {
		place += fmt.Sprintf(", entry %d", f.Entry)
	}
	return place
}

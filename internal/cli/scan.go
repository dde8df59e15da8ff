package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// report is what scan --json prints. Lists are never null.
type report struct {
	Version      int                 `json:"version"`
	Repositories []reportRepository  `json:"repositories"`
	Targets      []propose.Target    `json:"targets"`
	Questions    []propose.Question  `json:"questions"`
	Protections  []writer.Protection `json:"protections"`
	Entries      []string            `json:"entries"`
	Skipped      []skippedFile       `json:"skipped"`
}

type reportRepository struct {
	Path   string `json:"path"`
	Remote string `json:"remote"`
}

// look scans without asking anything, with the config file and with what this machine remembers. In a folder, the
// user's orgs pick the repositories; without any, none makes anything ours.
func look(ctx *cli.Context, paths []string, needsOrgs bool) (*survey, *propose.Proposal, error) {
	file, err := config.Load(ctx.String("config"))
	if err != nil {
		return nil, nil, err
	}
	s, err := newSurvey(ctx, paths, file)
	if err != nil {
		return nil, nil, err
	}
	if needsOrgs || s.hasOrgFlag || s.claimsFolderOrg() {
		if err := s.requireOrgs(); err != nil {
			return nil, nil, err
		}
	}
	s.memory = stateOrEmpty(ctx)
	s.scan()
	return s, s.judge(), nil
}

// stateOrEmpty returns the state, or an empty one if it is unfit: a look at a repository must work all the same, and the
// commands that need the state report its fault.
func stateOrEmpty(ctx *cli.Context) *state.State {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return state.New()
	}
	recorded, err := store.State()
	if err != nil {
		return state.New()
	}
	return recorded
}

// fromEmpty returns the environment list that apply --yes would write to empty settings, with "$defaults", without the
// user's sentences, and as if no org were scoped.
func fromEmpty(proposal *propose.Proposal, choice writer.Choice) ([]string, *writer.Change, error) {
	choice.Scoped, choice.Sentences = nil, nil
	change, err := writer.Empty().Run("apply", writer.Choose(proposal, choice))
	if err != nil {
		return nil, nil, err
	}
	return listsOf(change)[settings.Environment], change, nil
}

// listsOf returns the block that a change makes of empty settings.
func listsOf(change *writer.Change) map[string][]string {
	lists := map[string][]string{settings.Environment: {settings.Defaults}}
	for _, list := range change.InSettings() {
		lists[list.Name] = list.After
	}
	return lists
}

func scan(c *console, ctx *cli.Context) error {
	s, proposal, err := look(ctx, ctx.Args().Slice(), false)
	if err != nil {
		return err
	}
	entries, change, err := fromEmpty(proposal, s.choice)
	if err != nil {
		return err
	}
	c.warnOfUnfixableBlocks(ctx, proposal)
	r := report{
		Version:      1,
		Repositories: []reportRepository{},
		Targets:      append([]propose.Target{}, proposal.Targets...),
		Questions:    append([]propose.Question{}, proposal.Questions...),
		Protections:  append([]writer.Protection{}, change.Draft.ProtectionsInForce(proposal)...),
		Entries:      slices.DeleteFunc(entries, func(text string) bool { return text == settings.Defaults }),
		Skipped:      skippedFiles(proposal),
	}
	for _, repository := range proposal.Repositories {
		r.Repositories = append(r.Repositories, reportRepository{repository.Path, repository.Remote.String()})
	}
	if ctx.Bool("json") {
		return c.json(r)
	}
	c.printReport(r, ctx.Bool("all"))
	c.warnOfRoom(change.Room)
	if s.HasFolders() && !s.claimsFolderOrg() {
		c.warn("a folder of repositories may hold strangers' clones; name your own orgs with --org")
	}
	return nil
}

func (c *console) printReport(r report, all bool) {
	for _, repository := range r.Repositories {
		c.say("%s (%s)", settings.Short(repository.Path), cmp.Or(repository.Remote, "no remote"))
	}
	c.say("")
	byVerdict := map[propose.Verdict][]*propose.Target{}
	for i, t := range r.Targets {
		byVerdict[t.Verdict] = append(byVerdict[t.Verdict], &r.Targets[i])
	}
	c.section("Ours", screen.Green, byVerdict[propose.Ours])
	c.section("Unsure", screen.Yellow, byVerdict[propose.Unsure])
	theirs := byVerdict[propose.Theirs]
	if all {
		c.section("Theirs", screen.Dim, theirs)
	} else if len(theirs) > 0 {
		c.paint(screen.Dim, "Not shown: %s of third parties; --all lists them.", count(len(theirs), "target"))
		c.say("")
	}
	c.printQuestions(r.Questions)
	if len(r.Protections) > 0 {
		c.paint(screen.Bold, "Protections (%d)", len(r.Protections))
		for _, p := range r.Protections {
			c.say("  %-*s  %s", widestName, p.Name, p.Reason)
		}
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

func (c *console) printQuestions(questions []propose.Question) {
	if len(questions) == 0 {
		return
	}
	column := 0
	for _, q := range questions {
		column = max(column, min(len(q.About), widestName))
	}
	c.paint(screen.Bold, "Questions: are these yours? (%d)", len(questions))
	for _, q := range questions {
		c.say("  %-*s  %-11s %s", column, q.About, count(len(q.Targets), "target"), q.Reason)
	}
	c.paint(screen.Dim, "  Say yes in the review, or with --domain for a domain and --trust for anything else.")
	c.say("")
}

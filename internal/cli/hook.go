package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/writer"
	"trustmap/writer/config"
)

// hookPatience bounds how long the hook can hold up the start of a session.
const hookPatience = 3 * time.Second

// hook never fails and never prints plain text, which would go into the model's context.
func hook(c *console, ctx *cli.Context) error {
	found := make(chan string, 1)
	go func() { found <- hookMessage(c.in, ctx) }()
	select {
	case message := <-found:
		if message != "" {
			_ = json.NewEncoder(c.out).Encode(map[string]string{"systemMessage": "trustmap: " + message})
		}
	case <-time.After(hookPatience):
	}
	return nil
}

// hookMessage gives counts alone: a name could be a repository's way to speak to the user.
func hookMessage(input io.Reader, ctx *cli.Context) string {
	var event struct {
		Cwd string `json:"cwd"`
	}
	if json.NewDecoder(input).Decode(&event) != nil {
		return ""
	}
	dir, err := scanners.Resolve(event.Cwd)
	if err != nil {
		return ""
	}
	draft, err := loadDraft(ctx)
	if err != nil {
		return ""
	}
	root := git.Root(dir)
	blocks := make(chan int, 1)
	go func() { blocks <- fixableBlocks(draft, cmp.Or(root, dir)) }()

	var sentences []string
	news := newTargets(draft, root, ctx.String("config"))
	if news > 0 {
		sentences = append(sentences, "this repository has "+count(news, "new target")+" that auto mode does not trust yet.",
			"Run `trustmap` here to review.")
	}
	fixable := <-blocks
	if fixable > 0 {
		sentences = append(sentences, "Trust would fix "+count(fixable, "recent block")+" here. Run `trustmap blocked` to review.")
	}
	return strings.Join(sentences, " ")
}

// newTargets counts the team's targets that nobody has decided on. A stranger's repository is not even read.
func newTargets(draft *writer.Draft, root, configPath string) int {
	if root == "" {
		return 0
	}
	repository := git.CurrentUser().Open(root)
	origin := originOf(repository)
	path, isApplied := draft.RecordedAs(root, origin.String())
	if origin.Org.Valid() && !draft.Owns(origin.Org) || !origin.Org.Valid() && !isApplied {
		return 0
	}
	file, err := config.Load(configPath)
	if err != nil {
		return 0
	}
	sv := emptySurvey()
	sv.memory = draft.State
	sv.add(repository, recordedClone(draft.State.Repositories[path]))
	sv.obey(file)
	sv.scan()
	news := 0
	for _, candidate := range draft.Candidates(sv.judge()) {
		if candidate.IsNews() && len(candidate.Evidence) > 0 && !hasName(sv.choice.Skip, candidate.Name) {
			news++
		}
	}
	return news
}

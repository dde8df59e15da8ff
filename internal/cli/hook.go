package cli

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/writer"
	"trustmap/writer/config"
)

// HookPatience is how long the hook holds up the start of a session; then it says what it knows. Tests lengthen it, so
// that they do not depend on the machine's load.
var HookPatience = 120 * time.Millisecond

const inputPatience = 3 * time.Second

// tally is what the hook has counted. It gives counts alone: a name could be a repository's way to speak to the user.
type tally struct{ targets, blocks atomic.Int64 }

// hook never fails and never prints plain text, which would go into the model's context.
func hook(c *console, ctx *cli.Context) error {
	var event struct {
		Cwd string `json:"cwd"`
	}
	isValid := false
	if !within(inputPatience, func() { isValid = json.NewDecoder(c.in).Decode(&event) == nil }) || !isValid {
		return nil
	}
	var counted tally
	within(HookPatience, func() { counted.countIn(event.Cwd, ctx) })
	message := counted.message()
	if message != "" {
		_ = json.NewEncoder(c.out).Encode(map[string]string{"systemMessage": "trustmap: " + message})
	}
	return nil
}

// within reports whether some work was done in time. If not, it goes on until the program ends.
func within(patience time.Duration, work func()) bool {
	done := make(chan struct{})
	go func() {
		work()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-time.After(patience):
		return false
	}
}

// countIn counts the blocks first, since a scan can take any time.
func (t *tally) countIn(folder string, ctx *cli.Context) {
	dir, err := scanners.Resolve(folder)
	if err != nil {
		return
	}
	draft, err := loadDraft(ctx)
	if err != nil {
		return
	}
	root := git.Root(dir)
	t.blocks.Store(int64(fixableBlocks(draft, cmp.Or(root, dir))))
	t.targets.Store(int64(newTargets(draft, root, ctx.String("config"))))
}

func (t *tally) message() string {
	var sentences []string
	targets, blocks := int(t.targets.Load()), int(t.blocks.Load())
	if targets > 0 {
		sentences = append(sentences, "this repository has "+count(targets, "new target")+" that auto mode does not trust yet.",
			"Run `trustmap` here to review.")
	}
	if blocks > 0 {
		sentences = append(sentences, "Trust would fix "+count(blocks, "recent block")+" here. Run `trustmap blocked` to review.")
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

package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/writer"
)

// hookPatience bounds how long the hook can hold up the start of a session.
const hookPatience = 3 * time.Second

// hook never fails and never prints plain text, which would go into the model's context.
func hook(c *console, ctx *cli.Context) error {
	found := make(chan int, 1)
	go func() { found <- newTargets(c.in, ctx.String("settings")) }()
	select {
	case n := <-found:
		if n > 0 {
			_ = json.NewEncoder(c.out).Encode(map[string]string{
				"systemMessage": "trustmap: this repository has " + count(n, "new target") + " that auto mode does not trust yet. Run `trustmap` here to review.",
			})
		}
	case <-time.After(hookPatience):
	}
	return nil
}

func newTargets(input io.Reader, settingsPath string) int {
	var event struct {
		Cwd string `json:"cwd"`
	}
	if json.NewDecoder(input).Decode(&event) != nil {
		return 0
	}
	dir, err := scanners.Resolve(event.Cwd)
	store, openErr := writer.Open(settingsPath)
	root := git.Root(dir)
	if cmp.Or(err, openErr) != nil || root == "" {
		return 0
	}
	draft, err := store.Load()
	if err != nil {
		return 0
	}
	sv := &survey{}
	recorded, applied := draft.State.Repositories[root]
	if org := sv.add(git.CurrentUser(), root, recordedClone(recorded)).Org(); org.Valid() && !draft.Trusts(org) || !org.Valid() && !applied {
		return 0
	}
	sv.scan()
	return len(news(draft, sv.judge()))
}

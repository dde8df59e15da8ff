package doctor

import (
	"cmp"
	"sync"

	"trustmap/writer/claude"
	"trustmap/writer/settings"
)

// Client is what the report says of the installed Claude Code.
type Client struct {
	Version string `json:"version"`
	Error   string `json:"error,omitempty"` // why it gave no answer
}

// Answers are what the installed Claude Code says.
type Answers struct {
	version          string
	defaults, config claude.Lists
	err              error
}

// Ask puts its three questions to the client at once, since each takes half a second.
func Ask(client *claude.Client) *Answers {
	if client == nil {
		return nil
	}
	var a Answers
	var configErr, defaultsErr error
	var calls sync.WaitGroup
	calls.Go(func() { a.version, _ = client.Version() }) // the lists matter, and the version does not
	calls.Go(func() { a.config, configErr = client.Config() })
	calls.Go(func() { a.defaults, defaultsErr = client.Defaults() })
	calls.Wait()
	a.err = cmp.Or(configErr, defaultsErr)
	return &a
}

func (a *Answers) builtIn(list string) int {
	if a == nil || a.err != nil {
		return settings.BuiltInCount(list)
	}
	return len(a.defaults[list])
}

func (r *Report) checkWithClient(p Patient) {
	if p.Answers == nil {
		return
	}
	r.Client = &Client{Version: p.Answers.version}
	if p.Answers.err != nil {
		r.Client.Error = p.Answers.err.Error()
		return
	}
	if !p.Settings.IsUsers || r.document == nil {
		return // the client's lists come from the user's own file
	}
	foreseen := !r.InEffect
	hasEntries, lacksSome := false, false
	for i, summary := range r.Lists {
		entries := r.document.List(summary.List)
		r.Lists[i].InEffect = new(len(p.Answers.config[summary.List]))
		hasEntries = hasEntries || len(withoutDefaults(entries)) > 0
		lacksSome = lacksSome || p.Answers.config.Lacks(summary.List, entries)
	}
	if hasEntries {
		r.InEffect = !lacksSome
	}
	if lacksSome && !foreseen {
		r.add(p.Settings, problem("not-in-effect", "the installed Claude Code is ignoring this file's entries",
			"look for a setting of the wrong type anywhere in the file (`claude doctor` lists them), "+
				"or for a policy that displaces it"))
	}
}

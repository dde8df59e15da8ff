package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/writer"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// statusReport is what status --json prints. Lists are never null.
type statusReport struct {
	Version      int                `json:"version"`
	Settings     string             `json:"settings"`
	Repositories []statusRepository `json:"repositories"`
	Folders      []string           `json:"folders"`
	Domains      []string           `json:"domains"`
	Targets      []statusTarget     `json:"targets"`
	Entries      []string           `json:"entries"`
	Scoped       []writer.ScopedOrg `json:"scoped"`
	Edits        []statusEdit       `json:"edits"`
}

type statusRepository struct {
	Path    string    `json:"path"`
	Remote  string    `json:"remote"`
	Branch  string    `json:"branch"`
	Applied time.Time `json:"applied"`
	Missing bool      `json:"missing"`
}

type statusTarget struct {
	isIgnored bool // it stands in settings that Claude Code ignores

	Target string `json:"target"`
	// Trusted is what the settings say, and Status what the user decided.
	Trusted      bool         `json:"trusted"`
	Scope        string       `json:"scope,omitempty"`
	Status       state.Status `json:"status"`
	Source       state.Source `json:"source,omitempty"`
	Since        time.Time    `json:"since,omitzero"`
	Repositories []string     `json:"repositories"`
}

type statusEdit struct {
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
}

func status(c *console, ctx *cli.Context) error {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return err
	}
	d, err := store.Load()
	if err != nil {
		return err
	}
	if d.WhyIgnored() != "" {
		c.warn("Claude Code ignores your settings: %s", d.WhyIgnored())
	}
	r := statusOf(store.Settings, d)
	if ctx.Bool("json") {
		return c.json(r)
	}
	c.printStatus(r)
	return nil
}

func statusOf(file settings.File, d *writer.Draft) statusReport {
	r := statusReport{
		Version: 1, Settings: file.Path,
		Repositories: []statusRepository{}, Targets: []statusTarget{}, Edits: []statusEdit{},
		Folders: append([]string{}, slices.Sorted(maps.Keys(d.State.Folders))...),
		Domains: append([]string{}, d.Domains()...),
		Entries: append([]string{}, d.Entries()...),
		Scoped:  append([]writer.ScopedOrg{}, d.ScopedOrgs()...),
	}
	namedBy := map[string][]string{}
	for name := range d.State.Targets {
		namedBy[name] = []string{}
	}
	for _, path := range slices.Sorted(maps.Keys(d.State.Repositories)) {
		recorded := d.State.Repositories[path]
		r.Repositories = append(r.Repositories, statusRepository{
			Path: path, Remote: recorded.Remote, Branch: recorded.Branch,
			Applied: recorded.Applied, Missing: writer.IsMissing(path),
		})
		for name := range recorded.Names {
			namedBy[name] = append(namedBy[name], path)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(namedBy)) {
		decision := d.State.Targets[name]
		isIgnored := d.IsIgnored(name)
		r.Targets = append(r.Targets, statusTarget{
			Target: name, Trusted: d.TrustsName(name) && !isIgnored, isIgnored: isIgnored, Scope: d.ScopeOfTrust(name),
			Status: cmp.Or(decision.Status, state.Seen), Source: decision.Source, Since: decision.Since,
			Repositories: namedBy[name],
		})
	}
	for _, edit := range d.State.Edits {
		r.Edits = append(r.Edits, statusEdit{edit.Time, edit.Command})
	}
	return r
}

// standings are the headings under which targets are listed, in their order.
var standings = []struct {
	heading string
	holds   func(statusTarget) bool
}{
	{"Trusted", func(t statusTarget) bool { return t.Trusted && t.Status != state.Declined }},
	{"Trusted, though you declined them here", func(t statusTarget) bool { return t.Trusted && t.Status == state.Declined }},
	{"Not trusted: Claude Code ignores the settings", func(t statusTarget) bool { return t.isIgnored }},
	{"Not trusted: gone from the settings", func(t statusTarget) bool {
		return !t.Trusted && !t.isIgnored && t.Status == state.Accepted
	}},
	{"Not trusted: declined", func(t statusTarget) bool { return !t.Trusted && t.Status == state.Declined }},
}

func (c *console) printStatus(r statusReport) {
	if len(r.Repositories)+len(r.Targets)+len(r.Edits)+len(r.Entries) == 0 {
		c.say("trustmap has written nothing to %s.", settings.Short(r.Settings))
		return
	}
	c.paint(screen.Bold, "Entries in %s (%d)", settings.Short(r.Settings), len(r.Entries))
	for _, text := range r.Entries {
		c.say("  %s", text)
	}
	for _, org := range r.Scoped {
		c.printGroup("Entries for "+placeOf(settings.File{}, org.Org), org.Entries)
	}
	var repositories, folders []string
	for _, repository := range r.Repositories {
		repositories = append(repositories, repository.String())
	}
	c.printGroup("Repositories", repositories)
	for _, folder := range r.Folders {
		folders = append(folders, settings.Short(folder))
	}
	c.printGroup("Folders in which refresh looks for new clones", folders)
	c.printGroup("Domains that you said are yours", r.Domains)
	for _, standing := range standings {
		var lines []string
		for _, t := range r.Targets {
			if standing.holds(t) {
				lines = append(lines, t.String())
			}
		}
		c.printGroup(standing.heading, lines)
	}
	if len(r.Edits) > 0 {
		last := r.Edits[len(r.Edits)-1]
		c.say("")
		c.say("Last write: trustmap %s, %s. %s can be undone.",
			last.Command, last.Time.Local().Format(time.DateTime), count(len(r.Edits), "write"))
	}
}

func (c *console) printGroup(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	c.say("")
	c.paint(screen.Bold, "%s (%d)", heading, len(lines))
	for _, line := range lines {
		c.say("  %s", line)
	}
}

func (r statusRepository) String() string {
	line := fmt.Sprintf("%s  %s  %s  %s", settings.Short(r.Path), r.Remote, r.Branch, r.Applied.Local().Format(time.DateOnly))
	if r.Missing {
		line += "  (missing)"
	}
	return line
}

func (t statusTarget) String() string {
	since := ""
	if !t.Since.IsZero() {
		since = t.Since.Local().Format(time.DateOnly)
	}
	line := fmt.Sprintf("%-*s  %-10s  %s", widestName, t.Target, since, t.origin())
	if t.Scope != "" {
		line += "; only in the projects of " + t.Scope
	}
	return line
}

func (t statusTarget) origin() string {
	switch {
	case t.Source == state.FromUser:
		return "on your word"
	case t.Source == state.FromTranscript:
		return "from a transcript"
	case t.Source == state.Adopted:
		return "adopted"
	case len(t.Repositories) == 1:
		return settings.Short(t.Repositories[0])
	}
	return count(len(t.Repositories), "repository")
}

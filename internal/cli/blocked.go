package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/scanners/transcript"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// blockedReport is what blocked --json prints.
type blockedReport struct {
	Version int           `json:"version"`
	Blocked []*blockedRow `json:"blocked"`
}

func blocked(c *console, ctx *cli.Context) error {
	query, err := blockedQuery(ctx)
	if err != nil {
		return err
	}
	draft, err := loadDraft(ctx)
	if err != nil {
		return err
	}
	stop := screen.Progress(func() string { return "reading transcripts" })
	blocks, skipped := scanners.Blocks(query)
	stop()
	for _, file := range skipped {
		c.warn("skipped %s: %s", file.File, file.Reason)
	}
	rows := blockedRows(blocks, boundaryOf(draft))
	if ctx.Bool("json") {
		return c.json(blockedReport{1, rows})
	}
	if len(rows) == 0 {
		c.say("The transcripts in %s show no block%s.", settings.Short(query.ConfigDir), inProject(query))
		return nil
	}
	c.printBlocked(rows)
	canTick := c.terminal && screen.IsTerminal(os.Stdout) && !ctx.Bool("yes")
	if !canTick || rows[0].Remedy != remedyTrust {
		return nil
	}
	_ = c.out.Flush() // the list stays on the terminal behind the screen; the error comes again at the end
	targets, err := tickBlocked(rows)
	if err != nil || len(targets) == 0 {
		return err
	}
	s, err := c.openForWriting(ctx, query.Roots, false)
	if err != nil {
		return err
	}
	c.say("")
	return s.trust(targets)
}

// tickBlocked returns the destinations that the user ticks. None is ticked for them, since a block may have been right.
func tickBlocked(rows []*blockedRow) ([]target.Target, error) {
	list := &screen.List{Title: "Auto mode blocked these. Tick what is your team's own, to trust it."}
	items := map[*blockedRow]*screen.Item{}
	for _, r := range remedies {
		section := &screen.Section{Title: remedyWords[r].title}
		for _, row := range rowsWith(rows, r) {
			items[row] = row.item()
			section.Rows = append(section.Rows, screen.RowOf(items[row]))
		}
		list.Sections = append(list.Sections, section)
	}
	err := screen.Review(list)
	if errors.Is(err, screen.ErrCancelled) {
		return nil, nil // the user came to look
	}
	var targets []target.Target
	for _, row := range rows {
		if items[row].Ticked {
			targets = append(targets, row.destination)
		}
	}
	return targets, err
}

// loadDraft reads the settings and the state, for a command that may write neither.
func loadDraft(ctx *cli.Context) (*writer.Draft, error) {
	store, err := writer.Open(ctx.String("settings"))
	if err != nil {
		return nil, err
	}
	return store.Load()
}

func blockedQuery(ctx *cli.Context) (transcript.Query, error) {
	if ctx.NArg() > 1 {
		return transcript.Query{}, usageError("blocked takes one path")
	}
	dir, err := settings.ConfigDir()
	query := transcript.Query{ConfigDir: dir}
	if err != nil || !ctx.Args().Present() {
		return query, err
	}
	place, err := scanners.Locate(ctx.Args().First())
	for _, root := range place.Roots {
		query.Roots = append(query.Roots, git.WorkTrees(root)...)
	}
	return query, err
}

func inProject(query transcript.Query) string {
	if len(query.Roots) == 0 {
		return ""
	}
	return " in this project"
}

// remedyWords are the heading of each remedy's rows, and the next step.
var remedyWords = map[remedy]struct {
	title, next string
	style       screen.Style
}{
	remedyTrust:   {"Not trusted", "A block may have been right. If one is your own: trustmap trust TARGET", screen.Yellow},
	remedyTrusted: {"Trusted now", "If these are blocked again, the cause lies elsewhere. Try: trustmap doctor", screen.Green},
	remedyNever:   {"Never trusted", "Strangers can receive what is sent there.", screen.Red},
	remedyRule:    {"No trust unblocks these", "Ask Claude for exactly that action, or run it yourself.", screen.Cyan},
}

func rowsWith(rows []*blockedRow, r remedy) []*blockedRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row *blockedRow) bool { return row.Remedy != r })
}

// subject is the destination, or else the command.
func (r *blockedRow) subject() string { return cmp.Or(r.Target, r.Commands[0]) }

// summary is as in "2 times, last 2026-03-01: psql, curl".
func (r *blockedRow) summary() string {
	const mostCommands = 3
	text := r.Last.Local().Format(time.DateOnly)
	if r.Count > 1 {
		text = fmt.Sprintf("%d times, last %s", r.Count, text)
	} else {
		text = "once, " + text
	}
	if r.Target != "" {
		text += ": " + strings.Join(r.Commands[:min(len(r.Commands), mostCommands)], ", ")
	}
	return text
}

func (r *blockedRow) item() *screen.Item {
	item := &screen.Item{Label: r.subject(), Reason: r.summary(), Warning: r.Reason}
	if r.Remedy != remedyTrust {
		item.Refusal = remedyWords[r.Remedy].next
	}
	if r.Remedy == remedyRule {
		item.Tag, item.Warning = r.Reason, item.Refusal
	}
	return item
}

func (c *console) printBlocked(rows []*blockedRow) {
	const widestSubject = 36
	column := 0
	for _, row := range rows {
		column = max(column, min(len(row.subject()), widestSubject))
	}
	for _, r := range remedies {
		group, words := rowsWith(rows, r), remedyWords[r]
		if len(group) == 0 {
			continue
		}
		if r != rows[0].Remedy {
			c.say("")
		}
		c.paint(words.style+";"+screen.Bold, "%s (%d)", words.title, len(group))
		for _, row := range group {
			c.say("  %-*s  %s", column, row.subject(), row.summary())
			if row.Reason != "" {
				c.say("    %s", row.Reason)
			}
		}
		c.paint(screen.Dim, "  %s", words.next)
	}
}

package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/scanners/transcript"
	"trustmap/writer"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// remedy says what trust can do about a block.
type remedy string

const (
	remedyTrust   remedy = "trust"
	remedyTrusted remedy = "trusted"
	remedyNever   remedy = "never"
	remedyRule    remedy = "rule"
)

// remedies are in the order in which they are shown.
var remedies = []remedy{remedyTrust, remedyTrusted, remedyNever, remedyRule}

// blockedRow is the blocks with one destination and one remedy. Those without a destination have a row for each command.
type blockedRow struct {
	Target   string    `json:"target"`
	Count    int       `json:"count"`
	Last     time.Time `json:"last"`
	Remedy   remedy    `json:"remedy"`
	Commands []string  `json:"commands"`
	Reason   string    `json:"reason,omitempty"`

	destination target.Target
}

// boundary tells what is trusted in which folder, since a scoped org's entries hold only in its own projects.
type boundary struct {
	draft *writer.Draft
	orgs  map[string]target.Target // by folder, as far as they have been looked up
}

func boundaryOf(draft *writer.Draft) boundary { return boundary{draft, map[string]target.Target{}} }

func (b boundary) trusts(folder string, t target.Target) bool {
	if b.draft.ScopeOfTrust(t.Name) == "" {
		return b.draft.Trusts(t)
	}
	if _, ok := b.orgs[folder]; !ok {
		b.orgs[folder] = target.Target{}
		root := git.Root(folder)
		if filepath.IsAbs(folder) && root != "" {
			b.orgs[folder] = orgAt(b.draft, root)
		}
	}
	return b.draft.TrustsFor(b.orgs[folder], t)
}

// remedyFor takes the zero target for a block without a destination.
func (b boundary) remedyFor(block scanners.Block, destination target.Target) (r remedy, reason string) {
	refusal := destination.Refusal()
	switch {
	case refusal != "":
		return remedyNever, string(refusal)
	case block.Rule != "" || !destination.Valid():
		return remedyRule, string(block.Rule)
	case b.trusts(block.Folder, destination):
		return remedyTrusted, ""
	case propose.IsVendors(destination):
		return remedyTrust, "a vendor's, so other people have accounts there too"
	}
	return remedyTrust, ""
}

// blockedRows returns the rows by remedy, the most frequent first.
func blockedRows(blocks []scanners.Block, b boundary) []*blockedRow {
	type key struct {
		subject, reason string
		remedy          remedy
	}
	rows, byKey := []*blockedRow{}, map[key]*blockedRow{}
	for _, block := range blocks {
		destinations := block.Destinations
		if len(destinations) == 0 {
			destinations = []target.Target{{}}
		}
		for _, destination := range destinations {
			remedy, reason := b.remedyFor(block, destination)
			k := key{cmp.Or(destination.Name, block.Name), reason, remedy}
			if byKey[k] == nil {
				byKey[k] = &blockedRow{Target: destination.Name, Remedy: remedy, Reason: reason, destination: destination}
				rows = append(rows, byKey[k])
			}
			byKey[k].add(block)
		}
	}
	slices.SortStableFunc(rows, func(a, b *blockedRow) int {
		byRemedy := slices.Index(remedies, a.Remedy) - slices.Index(remedies, b.Remedy)
		return cmp.Or(byRemedy, b.Count-a.Count, b.Last.Compare(a.Last), cmp.Compare(a.Target, b.Target))
	})
	return rows
}

func (r *blockedRow) add(block scanners.Block) {
	r.Count++
	if block.Time.After(r.Last) {
		r.Last = block.Time.UTC().Truncate(time.Second)
	}
	if !slices.Contains(r.Commands, block.Name) {
		r.Commands = append(r.Commands, block.Name)
	}
}

// trustFixes reports whether a block has a destination that could be trusted, and none that rules trust out.
func (b boundary) trustFixes(block scanners.Block) bool {
	fixes := false
	for _, destination := range block.Destinations {
		remedy, _ := b.remedyFor(block, destination)
		switch remedy {
		case remedyNever, remedyRule:
			return false
		case remedyTrust:
			fixes = true
		}
	}
	return fixes
}

// blocksIn reads the blocks that a query finds in the user's transcripts.
func blocksIn(query transcript.Query) []scanners.Block {
	var err error
	query.ConfigDir, err = settings.ConfigDir()
	if err != nil {
		return nil
	}
	blocks, _ := scanners.Blocks(query)
	return blocks
}

// recentDays is how long the hook goes on counting a block.
const recentDays = 7

// fixableBlocks counts a repository's recent blocks that trust would fix, but for those on what the user has declined.
// It reads a bounded part of the transcripts.
func fixableBlocks(draft *writer.Draft, root string) int {
	query := transcript.Query{Roots: git.WorkTrees(root), Since: time.Now().AddDate(0, 0, -recentDays)}
	b, fixable := boundaryOf(draft), 0
	for _, block := range blocksIn(query) {
		block.Destinations = slices.DeleteFunc(block.Destinations, func(t target.Target) bool {
			return draft.State.Targets[t.Name].Status == state.Declined
		})
		if b.trustFixes(block) {
			fixable++
		}
	}
	return fixable
}

// warnOfUnfixableBlocks says, under --transcripts, how many of the blocks in a proposal's repositories no tick can fix.
func (c *console) warnOfUnfixableBlocks(ctx *cli.Context, proposal *propose.Proposal) {
	if !ctx.Bool("transcripts") || len(proposal.Repositories) == 0 {
		return
	}
	draft, err := loadDraft(ctx)
	if err != nil {
		return // a look at a repository must work without the settings
	}
	var query transcript.Query
	for _, repository := range proposal.Repositories {
		query.Roots = append(query.Roots, git.WorkTrees(repository.Path)...)
	}
	b, blocks := boundaryOf(draft), blocksIn(query)
	all := count(len(blocks), "blocked call")
	unfixable := slices.DeleteFunc(blocks, b.trustFixes)
	if len(unfixable) > 0 {
		c.warn("more trust cannot fix %d of %s; trustmap blocked says why", len(unfixable), all)
	}
}

package writer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"trustmap/propose"
	"trustmap/scanners/target"
)

// Room says what does not fit into an org's share of the list.
type Room struct {
	LeftOut []string
	// Wildcard would cover more of them than any other. It is empty if there is none.
	Wildcard string
	Covered  int
}

// Room tells which of the chosen targets would be left out. It changes nothing.
func (d *Draft) Room(proposal *propose.Proposal, choice Choice) Room {
	trial := d.fork()
	trial.choose(proposal, choice)
	return trial.outcome.Room
}

// roomOf finds the narrowest of the wildcards that cover most of the names.
func roomOf(leftOut []string) Room {
	room := Room{LeftOut: leftOut}
	counts := map[string]int{}
	for _, name := range leftOut {
		for _, wildcard := range wildcardsOver(name) {
			counts[wildcard]++
		}
	}
	for _, wildcard := range slices.SortedFunc(maps.Keys(counts), narrowerFirst) {
		if counts[wildcard] > max(room.Covered, 1) && isOffered(wildcard) {
			room.Wildcard, room.Covered = wildcard, counts[wildcard]
		}
	}
	return room
}

func narrowerFirst(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }

// wildcardsOver returns *.b.c and *.c for a.b.c, and nothing for a name that is no host.
func wildcardsOver(name string) []string {
	if strings.ContainsAny(name, "/:") {
		return nil
	}
	var wildcards []string
	for i, c := range name {
		if c == '.' && name[:i] != "*" {
			wildcards = append(wildcards, "*"+name[i:])
		}
	}
	return wildcards
}

// isOffered reports whether a name is a wildcard that can be trusted.
func isOffered(wildcard string) bool {
	t, err := target.ParseTrusted(wildcard)
	return err == nil && t.IsWildcard() && t.Name == wildcard
}

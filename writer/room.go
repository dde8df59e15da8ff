package writer

import (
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
	trial := *d
	trial.State, trial.outcome = d.State.Clone(), Outcome{}
	trial.choose(proposal, choice)
	return roomOf(trial.outcome.LeftOut)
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
	for wildcard, count := range counts {
		if count > 1 && room.isBeatenBy(wildcard, count) && isOffered(wildcard) {
			room.Wildcard, room.Covered = wildcard, count
		}
	}
	return room
}

func (r Room) isBeatenBy(wildcard string, count int) bool {
	if count != r.Covered {
		return count > r.Covered
	}
	if len(wildcard) != len(r.Wildcard) {
		return len(wildcard) > len(r.Wildcard)
	}
	return wildcard < r.Wildcard
}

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

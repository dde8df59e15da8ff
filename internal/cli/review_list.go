package cli

import (
	"slices"

	"trustmap/internal/cli/screen"
	"trustmap/internal/secret"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/state"
)

// firstQuestions is how many questions stand above the team's own, which they must not push off the screen.
const firstQuestions = 6

func newReview(draft *writer.Draft, proposal *propose.Proposal, given writer.Choice) *review {
	r := &review{
		draft: draft, proposal: proposal, given: given,
		items: map[string]*screen.Item{}, wholes: map[string]*screen.Item{},
		protections: map[*screen.Item]string{}, questions: map[*screen.Row]propose.Holding{},
	}
	r.candidates = slices.DeleteFunc(draft.Candidates(proposal), func(c writer.Candidate) bool {
		return hasName(given.Trust, c.Name) || hasName(given.Skip, c.Name)
	})
	r.keptOut = r.hostsKeptOut()

	var blocked, unsure, own, declined, wildcards []writer.Candidate
	for _, c := range r.candidates {
		switch {
		case c.IsWildcard():
			wildcards = append(wildcards, c)
		case c.Purpose == finding.Blocked && !startsTicked(c):
			blocked = append(blocked, c)
		case isDeclined(c):
			declined = append(declined, c)
		case c.Verdict == propose.Unsure:
			unsure = append(unsure, c)
		default:
			own = append(own, c)
		}
	}
	questions, ownRows := r.questionRows(unsure), r.holdingRows(own)
	for _, c := range wildcards {
		switch {
		case r.placeWildcard(c, ownRows):
		case startsTicked(c):
			ownRows = append(ownRows, screen.RowOf(r.item(c)))
		case isDeclined(c):
			declined = append(declined, c)
		case len(c.Replaces) == 0: // the others would stand for no host that is still to be trusted
			questions = append(questions, screen.RowOf(r.item(c)))
		}
	}
	blockedRows, declinedRows := r.singleRows(blocked), r.holdingRows(declined)
	first := min(len(questions), firstQuestions)
	r.list = &screen.List{
		Title:  "Tick what is your team's own. Auto mode will trust it.",
		Advise: r.advise,
		Sections: []*screen.Section{
			{Title: "Blocked by auto mode", Rows: blockedRows},
			{Title: "Are these yours?", Rows: questions[:first]},
			{Title: "Your team's own", Rows: ownRows},
			{Title: "Also tell auto mode to be careful with", Rows: r.protectionRows()},
			{Title: "Less likely to be yours", Rows: questions[first:]},
			{Title: "Declined before", Rows: declinedRows},
		},
	}
	return r
}

func hasName(targets []target.Target, name string) bool {
	return slices.ContainsFunc(targets, func(t target.Target) bool { return t.Name == name })
}

func isDeclined(c writer.Candidate) bool { return c.Status == state.Declined }

func startsTicked(c writer.Candidate) bool { return c.Verdict == propose.Ours && !isDeclined(c) }

// declinedIn returns the targets that the user declined, or took out of the settings by hand.
func declinedIn(draft *writer.Draft) []string {
	var names []string
	if !draft.WasReset {
		names = draft.Vanished()
	}
	for name, decision := range draft.State.Targets {
		if decision.Status == state.Declined {
			names = append(names, name)
		}
	}
	return names
}

func (r *review) item(c writer.Candidate) *screen.Item {
	item := &screen.Item{
		Label: label(c.Target), Name: c.Name, Reason: reason(c.Target), Places: places(c.Evidence),
		Ticked: startsTicked(c), Declined: isDeclined(c),
	}
	switch {
	case c.Disagrees != "":
		item.Tag, item.Warning = "disagrees", "Your entry: "+screen.Safe(secret.Redact(c.Disagrees))
	case c.Vanished:
		item.Tag, item.Warning = "taken out", "It was trusted, and somebody has taken it out of your settings."
	case c.Public:
		item.Tag, item.Warning = "public", "Anyone can read it. Its entry says that it is no place for anything confidential."
	}
	if c.IsWildcard() {
		item.Refusal = r.refusalOf(c.Name)
		item.Ticked = item.Ticked && item.Refusal == ""
	}
	r.items[c.Name] = item
	return item
}

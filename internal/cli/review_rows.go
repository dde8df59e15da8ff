package cli

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
)

func (r *review) singleRows(candidates []writer.Candidate) []*screen.Row {
	var rows []*screen.Row
	for _, c := range candidates {
		rows = append(rows, screen.RowOf(r.item(c)))
	}
	return rows
}

// questionRows returns a row for each question that still has a candidate, the likeliest first. In front come
// the candidates that only the user's settings put in doubt.
func (r *review) questionRows(unsure []writer.Candidate) []*screen.Row {
	open := map[string]writer.Candidate{}
	for _, c := range unsure {
		open[c.Name] = c
	}
	var rows []*screen.Row
	for _, question := range r.proposal.Questions {
		var candidates []writer.Candidate
		for _, name := range question.Targets {
			if c, ok := open[name]; ok {
				candidates = append(candidates, c)
				delete(open, name)
			}
		}
		if len(candidates) == 0 {
			continue
		}
		row := r.holdingRow(candidates)
		row.Reason = question.Reason
		if question.Holding.Kind == propose.DomainHolding {
			row.Label = question.About // also with one host, since a yes is for the domain
			r.questions[row] = question.Holding
		}
		rows = append(rows, row)
	}
	inNoQuestion := slices.DeleteFunc(unsure, func(c writer.Candidate) bool { return open[c.Name].Target == nil })
	return append(r.singleRows(inNoQuestion), rows...)
}

// holdingRows returns a row for each holding, by kind and then the largest first. Where many of a kind hold only one
// target each, they share a row.
func (r *review) holdingRows(candidates []writer.Candidate) []*screen.Row {
	const mostLoneRows = 6
	groups := byHolding(candidates)
	var rows []*screen.Row
	for order, kind := range target.Kinds {
		var lone []writer.Candidate
		others := ""
		for _, group := range groups {
			switch {
			case kindOrder(group) != order:
			case len(group) == 1:
				lone = append(lone, group...)
			default:
				rows, others = append(rows, r.holdingRow(group)), "other "
			}
		}
		if len(lone) > mostLoneRows {
			rows = append(rows, r.row(others+strings.ToLower(kindTitles[kind]), lone))
			continue
		}
		for _, c := range lone {
			rows = append(rows, r.holdingRow([]writer.Candidate{c}))
		}
	}
	return rows
}

// byHolding groups candidates, the largest group first.
func byHolding(candidates []writer.Candidate) [][]writer.Candidate {
	var groups [][]writer.Candidate
	at := map[propose.Holding]int{}
	for _, c := range candidates {
		holding := propose.Holding{Kind: c.Holding.Kind, Name: cmp.Or(c.Holding.Name, c.Name)} // two orgs may share one
		if _, ok := at[holding]; !ok {
			at[holding] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[holding]] = append(groups[at[holding]], c)
	}
	slices.SortStableFunc(groups, func(a, b []writer.Candidate) int { return len(b) - len(a) })
	return groups
}

// kindOrder is the place of the first kind among a holding's candidates.
func kindOrder(candidates []writer.Candidate) int {
	return slices.IndexFunc(target.Kinds, func(kind target.Kind) bool {
		return slices.ContainsFunc(candidates, func(c writer.Candidate) bool { return c.Kind == kind })
	})
}

// holdingRow returns the row of one holding's candidates. It folds if there are several.
func (r *review) holdingRow(candidates []writer.Candidate) *screen.Row {
	holding := candidates[0].Holding
	row := r.row(holding.Name, candidates)
	switch {
	case len(candidates) == 1:
		row.Label, row.Summary = "", candidates[0].Name
	case holding.Kind == propose.StemHolding:
		row.Label += "…"
	}
	if holding.Kind == propose.DomainHolding {
		row.All = r.whole("*." + holding.Name)
	}
	return row
}

func (r *review) row(label string, candidates []writer.Candidate) *screen.Row {
	row := &screen.Row{Label: label, Summary: count(len(candidates), nounFor(candidates)), Reason: commonReason(candidates)}
	for _, c := range candidates {
		row.Items = append(row.Items, r.item(c))
	}
	slices.SortFunc(row.Items, byDomain)
	return row
}

// whole returns the one item for a domain's wildcard, which all its rows share.
func (r *review) whole(wildcard string) *screen.Item {
	if r.wholes[wildcard] == nil {
		r.wholes[wildcard] = r.wildcardItem(wildcard)
	}
	return r.wholes[wildcard]
}

// placeWildcard puts a proposed wildcard in the row of the hosts under it, and reports whether there is one.
func (r *review) placeWildcard(c writer.Candidate, rows []*screen.Row) bool {
	whole := r.wholes[c.Name]
	if whole != nil {
		*whole = *r.item(c)
		r.items[c.Name] = whole
		return true
	}
	for _, row := range rows {
		i := slices.IndexFunc(row.Items, func(item *screen.Item) bool { return target.Covers(c.Name, item.Name) })
		if i >= 0 && row.Label != "" {
			row.Items = slices.Insert(row.Items, i, r.item(c))
			return true
		}
	}
	return false
}

// byDomain compares names from their ends, so that the hosts under one parent stand together.
func byDomain(a, b *screen.Item) int {
	left, right := strings.Split(a.Name, "."), strings.Split(b.Name, ".")
	slices.Reverse(left)
	slices.Reverse(right)
	return slices.Compare(left, right)
}

// protectionRows returns a row for each sort of protection. It leaves out those of targets that this run cannot trust.
func (r *review) protectionRows() []*screen.Row {
	var rows []*screen.Row
	for _, p := range r.draft.Protections(r.proposal) {
		item := &screen.Item{Label: screen.Safe(p.Name), Reason: p.Reason, Places: places(p.Evidence), Ticked: !p.Declined}
		t := r.proposal.Find(p.Name)
		if t != nil && !t.IsWildcard() && !r.draft.Trusts(t.Target) && !hasName(r.given.Trust, t.Name) {
			item.Needs = r.items[t.Name]
			if item.Needs == nil {
				continue
			}
		}
		r.protections[item] = p.Key
		title := "Public destinations"
		if p.Slot.IsSensitivity() {
			title = string(p.Slot)
		}
		i := slices.IndexFunc(rows, func(row *screen.Row) bool { return row.Label == title })
		if i < 0 {
			i = len(rows)
			rows = append(rows, &screen.Row{Label: title, Reason: p.Reason})
		}
		rows[i].Items = append(rows[i].Items, item)
		rows[i].Summary = count(len(rows[i].Items), "name")
	}
	return rows
}

package entry

import "slices"

// ClaimsIn returns all that the entries of a list say in trustmap's wording.
func ClaimsIn(list []string) []Claim {
	var claims []Claim
	for _, text := range list {
		if e, ok := Read(text); ok {
			claims = append(claims, e.Claims...)
		}
	}
	return claims
}

// IsTrustmaps reports whether a text is in trustmap's wording.
func IsTrustmaps(text string) bool {
	_, ok := Read(text)
	return ok
}

// IsSound reports whether trustmap could write a text today, in some wording.
func IsSound(text string) bool {
	e, ok := Read(text)
	return ok && !e.HoldsToken && !slices.ContainsFunc(e.Claims, func(c Claim) bool { return !c.IsValid() })
}

// WithoutTokens returns a list in which trustmap's entries have lost the names that are credentials.
func WithoutTokens(list []string) []string {
	var clean []string
	for _, text := range list {
		e, ok := Read(text)
		if !ok || !e.HoldsToken {
			clean = append(clean, text)
			continue
		}
		for _, drafted := range Draft(e.Claims) {
			clean = append(clean, drafted.Text)
		}
	}
	return clean
}

// Others returns a list without the entries in trustmap's wording.
func Others(list []string) []string { return slices.DeleteFunc(slices.Clone(list), IsTrustmaps) }

// Rewrite returns the list with trustmap's entries saying what the drafted ones say. A changed entry takes the place of
// the one before it, new ones go to the end, and no other entry moves. Entries that say the right thing stay as they are
// spelled, unless reword is set and they are in a former wording or hold a credential.
func Rewrite(list []string, drafted []Entry, reword bool) []string {
	read := map[string]Entry{}
	var present []Entry
	for _, text := range list {
		if e, ok := Read(text); ok {
			read[text] = e
			present = append(present, e)
		}
	}
	had, wanted := byGroup(present), byGroup(drafted)
	said := map[Group][]Claim{}
	for _, c := range spelledOut(claimsOf(present)) {
		said[c.Group()] = append(said[c.Group()], c)
	}
	for group, entries := range had {
		holdsToken := slices.ContainsFunc(entries, func(e Entry) bool { return e.HoldsToken })
		isDated := holdsToken || slices.ContainsFunc(entries, func(e Entry) bool { return e.IsFormer })
		saysNothing := len(wanted[group]) == 0 && !holdsToken
		if reword && isDated || saysNothing {
			continue
		}
		if slices.Equal(said[group], claimsOf(wanted[group])) {
			wanted[group] = entries
		}
	}

	var rewritten []string
	place := func(group Group, count int) {
		count = min(count, len(wanted[group]))
		for _, e := range wanted[group][:count] {
			rewritten = append(rewritten, e.Text)
		}
		wanted[group] = wanted[group][count:]
	}
	for _, text := range list {
		e, isOurs := read[text]
		switch {
		case !isOurs:
			rewritten = append(rewritten, text)
		case len(had[e.Group]) > 1:
			had[e.Group] = had[e.Group][1:]
			place(e.Group, 1)
		default: // the group's last entry is followed by all that the group has gained
			place(e.Group, len(wanted[e.Group]))
		}
	}
	for _, e := range drafted {
		place(e.Group, 1)
	}
	return rewritten
}

func byGroup(entries []Entry) map[Group][]Entry {
	groups := map[Group][]Entry{}
	for _, e := range entries {
		groups[e.Group] = append(groups[e.Group], e)
	}
	return groups
}

func claimsOf(entries []Entry) []Claim {
	var claims []Claim
	for _, e := range entries {
		claims = append(claims, e.Claims...)
	}
	return claims
}

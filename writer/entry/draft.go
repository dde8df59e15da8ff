package entry

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// The list is sent with every classifier call, so it is kept short.
const (
	MaxLength = 1000  // of an entry
	MaxTotal  = 16000 // of one org's entries
)

// Entry is a sentence with what it says.
type Entry struct {
	Text   string
	Group  Group
	Claims []Claim
	// IsFormer says that it is in an earlier release's wording.
	IsFormer bool
	// HoldsToken says that one of its names is a credential. That name is not among the claims.
	HoldsToken bool
}

// Draft words claims as entries: one for each group, split where it would pass MaxLength.
func Draft(claims []Claim) []Entry { return draft(claims, wordings) }

// DraftFormer is Draft as the first release did it.
func DraftFormer(claims []Claim) []Entry {
	return draft(claims, slices.Concat(formerWordings, wordings))
}

func draft(claims []Claim, wordings []wording) []Entry {
	claims = spelledOut(claims)
	var entries []Entry
	for len(claims) > 0 {
		group := claims[0].Group()
		w := wordings[slices.IndexFunc(wordings, func(w wording) bool { return w.fits(group) })]
		count := w.fitting(claims)
		entries = append(entries, Entry{Text: w.sentence(claims[:count]), Group: group, Claims: claims[:count:count]})
		claims = claims[count:]
	}
	return entries
}

// fitting returns how many of some sorted claims go into the first entry: one at least.
func (w wording) fitting(claims []Claim) int {
	most, least := 1, claims[0].leastLength()
	for most < len(claims) && claims[most].Group() == claims[0].Group() && least <= MaxLength {
		least += claims[most].leastLength()
		most++
	}
	if len(w.sentence(claims[:most])) <= MaxLength {
		return most
	}
	return max(sort.Search(most, func(last int) bool { return len(w.sentence(claims[:last+1])) > MaxLength }), 1)
}

// leastLength is what a claim adds to a sentence in any wording.
func (c Claim) leastLength() int { return len(c.Subject) - len(providerOf(c.Subject).scheme) }

// spelledOut returns the claims that entries give, each once and in order. It leaves out those that others imply.
func spelledOut(claims []Claim) []Claim {
	var wildcards []Claim
	for _, c := range claims {
		if c.Slot == Domains && strings.HasPrefix(c.Subject, "*.") {
			wildcards = append(wildcards, c)
		}
	}
	spelled := slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool {
		if c.Fact {
			return IsImplied(c, claims)
		}
		return IsImplied(c, wildcards)
	})
	slices.SortFunc(spelled, compare)
	return slices.Compact(spelled)
}

// IsImplied reports whether one of some claims implies another.
func IsImplied(c Claim, by []Claim) bool {
	return slices.ContainsFunc(by, func(other Claim) bool { return other.Implies(c) })
}

func compare(a, b Claim) int {
	if a.Group() != b.Group() {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), a.Group().order()-b.Group().order())
	}
	return cmp.Or(cmp.Compare(a.part(), b.part()), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Detail, b.Detail))
}

// Overflows reports whether the entries for one org's claims would reach MaxTotal.
func Overflows(claims []Claim) bool {
	claims = spelledOut(claims)
	least := 0
	for _, c := range claims {
		least += c.leastLength()
	}
	if least >= MaxTotal { // no need to word thousands of them
		return true
	}
	total := 0
	for _, e := range Draft(claims) {
		total += len(e.Text)
	}
	return total >= MaxTotal
}

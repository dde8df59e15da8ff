package entry

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/table"
)

// The list is sent with every classifier call, so it is kept short.
const (
	MaxLength = 1000
	MaxTotal  = 16000
)

// wording is a slot's sentence: the label, the org, the verb, the list of claims and the ending.
type wording struct {
	slot         Slot
	verb, ending string
}

// Naming targets as sensitive can displace Claude Code's own heuristic, so the entry restates it.
const prodHeuristic = "; any namespace, host or container with prod or production as a word or segment of its name is sensitive too"

// wordings are in the order of the entries. Changing one needs a migration: Read must know what was once written.
var wordings = []wording{
	{Organization, ", whose code is at ", ""},
	{SourceControl, "", ""},
	{CloudProviders, " uses ", ""},
	{Domains, " runs ", ""},
	{Buckets, " owns ", ""},
	{Services, " ", ""},
	{PackageRegistry, "'s projects get ", ""},
	{DeployTargets, " deploys to ", ""},
	{Secrets, " keeps secrets with ", ""},
	{Sensitive, " runs production on ", prodHeuristic},
}

func (s Slot) order() int {
	return slices.IndexFunc(wordings, func(w wording) bool { return w.slot == s })
}

// Group is the slot and the org that an entry is about.
type Group struct {
	Slot  Slot
	Owner string
}

// Group returns the group of the entries that hold the claim.
func (c Claim) Group() Group { return Group{c.Slot, c.Owner} }

// Entry is a sentence with what it says.
type Entry struct {
	Text   string
	Claims []Claim
}

// Group returns the entry's slot and org.
func (e Entry) Group() Group { return e.Claims[0].Group() }

// Draft words claims as entries: one per slot and org, split where it would pass MaxLength.
func Draft(claims []Claim) []Entry {
	claims = shown(claims)
	slices.SortFunc(claims, compare)
	var entries []Entry
	for start := 0; start < len(claims); {
		end := start + 1
		text := sentence(claims[start:end])
		for ; end < len(claims) && claims[end].Group() == claims[start].Group(); end++ {
			longer := sentence(claims[start : end+1])
			if len(longer) > MaxLength {
				break
			}
			text = longer
		}
		entries, start = append(entries, Entry{text, claims[start:end:end]}), end
	}
	return entries
}

// shown leaves out the claims that others imply.
func shown(claims []Claim) []Claim {
	broad := Broad(claims)
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool {
		return slices.ContainsFunc(broad, func(b Claim) bool { return b.Implies(c) })
	})
}

// Broad returns the claims that can imply others.
func Broad(claims []Claim) []Claim {
	var broad []Claim
	seen := map[Claim]bool{}
	for _, c := range claims {
		kind := Claim{Slot: c.Slot, Owner: c.Owner, Subject: providerOf(c).name}
		if !c.Fact && (c.Slot == CloudProviders || strings.HasPrefix(c.Subject, "*.")) && !seen[kind] {
			seen[kind], broad = true, append(broad, c)
		}
	}
	return broad
}

func compare(a, b Claim) int {
	if a.Group() != b.Group() {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), a.Slot.order()-b.Slot.order())
	}
	return cmp.Or(cmp.Compare(a.part(), b.part()), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Detail, b.Detail))
}

// part is the phrase of a sentence that a claim belongs to. Products, in capitals, sort before a registry's contents.
func (c Claim) part() string {
	switch c.Slot {
	case CloudProviders:
		return providerOf(c).name
	case Services:
		return c.Detail
	}
	return ""
}

func sentence(claims []Claim) string {
	slot := claims[0].Slot
	w := wordings[slot.order()]
	items := make([]string, len(claims))
	for i, c := range claims {
		items[i] = c.Subject
		switch {
		case slot == Buckets && c.Detail != "":
			items[i] += " (on the S3 service at " + c.Detail + ")"
		case slot == PackageRegistry:
			items[i] = "their " + c.Detail + " packages from " + c.Subject
		}
	}
	switch slot {
	case SourceControl:
		return string(slot) + ": " + strings.Join(items, ", ") + " and all repositories under " + [2]string{"it", "them"}[min(len(items)-1, 1)]
	case CloudProviders:
		items = byPart(claims, cloudPhrase)
	case Services:
		items = byPart(claims, servicePhrase)
	}
	return string(slot) + ": " + who(claims[0].Owner) + w.verb + List(items) + w.ending
}

func byPart(claims []Claim, phrase func(part []Claim) string) []string {
	var phrases []string
	for start, end := 0, 1; start < len(claims); end++ {
		if end == len(claims) || claims[end].part() != claims[start].part() {
			phrases, start = append(phrases, phrase(claims[start:end])), end
		}
	}
	return phrases
}

func subjects(claims []Claim, prefix string) []string {
	names := make([]string, len(claims))
	for i, c := range claims {
		names[i] = strings.TrimPrefix(c.Subject, prefix)
	}
	return names
}

func cloudPhrase(part []Claim) string {
	p := providerOf(part[0])
	if part[0].Fact {
		return p.name
	}
	if len(part) > 1 {
		p.account += "s"
	}
	return p.name + " (" + p.account + " " + List(subjects(part, p.scheme)) + ")"
}

var contents = table.Words{images: "", packages: ""}

func servicePhrase(part []Claim) string {
	verb := "runs "
	if contents.Has(part[0].Detail) {
		verb = "keeps "
	}
	return verb + part[0].Detail + " at " + List(subjects(part, ""))
}

// List joins items as a sentence does: a, b and c.
func List(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Overflows reports whether the entries for some claims would reach MaxTotal.
func Overflows(claims []Claim) bool {
	claims, least := shown(claims), 0
	for _, c := range claims {
		least += len(c.Subject) - len("azure:") + len(", ")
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

package propose

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// shortestPart is the length below which one name is found inside another by chance.
const shortestPart = 4

// name is what an org, a repository or a holding is called.
type name struct {
	whole string   // without separators
	words []string // those that tell it from others
}

func nameOf(text string) name {
	words := table.Split(text)
	whole := strings.Join(words, "")
	return name{whole, slices.DeleteFunc(words, func(word string) bool { return !isTelling(word) })}
}

// spellingsOf returns the ways in which an org writes its name: acme for acme-inc and acmehq too.
func spellingsOf(owner string) []string {
	words := table.Split(owner)
	whole := strings.Join(words, "")
	spellings := []string{whole}
	last := len(words) - 1
	if last > 0 && orgSuffixes().Has(words[last]) {
		spellings = append(spellings, strings.Join(words[:last], ""))
	}
	for suffix := range joinedSuffixes() {
		if short, ok := strings.CutSuffix(whole, suffix); ok && len(short) >= shortestPart {
			spellings = append(spellings, short)
		}
	}
	return spellings
}

// withoutArticle returns acmepay for an org that is called getacmepay or theacmepay, since the plain name was taken.
func withoutArticle(owner string) (bare string, ok bool) {
	for _, article := range []string{"the", "get", "try", "use", "join"} {
		if bare, ok := strings.CutPrefix(joined(owner), article); ok && len(bare) > shortestPart {
			return bare, true
		}
	}
	return "", false
}

// namesOf returns a holding's name without environments, and the ways to spell it: acme.io is acme and acmeio, and
// sports.gouv.fr also sportsgouv. The domain for a name's files, acmecdn.net, is acme too.
func namesOf(h Holding, label string) (own name, spellings []string) {
	own = nameOf(strings.Join(withoutEnvironment(label), "-"))
	if h.Kind != DomainHolding {
		return own, []string{joined(label)}
	}
	spellings = []string{joined(label), joined(h.Name), joined(strings.TrimSuffix(h.Name, path.Ext(h.Name)))}
	for suffix := range assetSuffixes() {
		if short, ok := strings.CutSuffix(joined(label), suffix); ok && len(short) >= shortestPart {
			spellings = append(spellings, short)
		}
	}
	return own, spellings
}

// isIn reports whether a text holds the name, or one of its distinctive words.
func (n name) isIn(text string) bool {
	words := table.Split(text)
	whole := strings.Join(words, "")
	if len(n.words) > 0 && goesOnFrom(whole, n.whole) {
		return true
	}
	return slices.ContainsFunc(n.words, func(word string) bool {
		return isDistinctive(word) && (slices.Contains(words, word) || goesOnFrom(whole, word))
	})
}

// endsIn finds the place in cityofspringfield.
func (n name) endsIn(word string) bool {
	return len(word) > shortestPart && isDistinctive(word) && strings.HasSuffix(n.whole, word)
}

// goesOnFrom also passes over what naming conventions put first, as in cracmeprod and getacme.
func goesOnFrom(long, short string) bool {
	before, _, found := strings.Cut(long, short)
	return found && len(short) >= shortestPart && isTelling(short) && (before == "" || namePrefixes().Has(before))
}

// isNearly reports whether one name is the other, with at most an ending that any team may add: acmecloud, but not acmebank.
func isNearly(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	ending, ok := strings.CutPrefix(a, b)
	return ok && !isTelling(ending)
}

// stemOf returns the first words of a bucket's name, up to the first that tells it from other teams' buckets.
func stemOf(bucket string) string {
	words := table.Split(bucket)
	for i, word := range words {
		if isDistinctive(word) {
			return strings.Join(words[:i+1], "-")
		}
	}
	return strings.Join(withoutEnvironment(bucket), "-")
}

// tenantOf returns a tenant's name without the words that tell its environments apart.
func tenantOf(identity target.Identity) string {
	words := withoutEnvironment(identity.Label)
	if len(words) > 0 {
		return strings.Join(words, "-")
	}
	return identity.Label
}

func joined(text string) string { return strings.Join(table.Split(text), "") }

func withoutEnvironment(text string) []string {
	return slices.DeleteFunc(table.Split(text), func(word string) bool { return finding.EnvironmentNamed(word) != "" })
}

// isTelling leaves out the words that every team's names have.
func isTelling(word string) bool {
	return len(word) > 2 && !commonWords().Has(word) && !genericWords().Has(word) && !orgSuffixes().Has(word) &&
		finding.EnvironmentNamed(word) == ""
}

// isDistinctive also leaves out the ordinary words, which strangers choose as names too.
func isDistinctive(word string) bool { return isTelling(word) && !isOrdinary(word) }

package propose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

func (t *team) addName(words ...string) {
	if name := strings.Join(words, ""); len(name) > 1 && !commonWords().Has(name) {
		t.names[name], t.words[name] = "", ""
		for _, word := range words {
			t.words[word] = ""
		}
	}
}

func joinedWords(label string) string { return strings.Join(table.Split(label), "") }

// withoutStage returns a name's words without those that name an environment.
func withoutStage(name string) []string {
	return slices.DeleteFunc(table.Split(name), func(word string) bool { return finding.EnvironmentNamed(word) != "" })
}

// isNamed reports whether a label is the org's name.
func (t *team) isNamed(label string) bool { return t.names.Has(joinedWords(label)) }

// bearsName reports whether a domain spells the org's name: in its label, or with the labels that follow, as ac.me does.
func (t *team) bearsName(domain target.Identity) bool {
	return t.isNamed(domain.Label) || t.isNamed(domain.Domain) || t.isNamed(strings.TrimSuffix(domain.Domain, path.Ext(domain.Domain)))
}

// startsWithName reports whether a name's first words are the org's name.
func (t *team) startsWithName(name string) bool {
	words := table.Split(name)
	for i := range words {
		if t.names.Has(strings.Join(words[:i+1], "")) {
			return true
		}
	}
	return false
}

// startsLike reports whether a label is the first word of the org's name, as acme is of acme-pay.
func (t *team) startsLike(label string) bool { return t.firstWords.Has(label) }

// beginsName reports whether the org's name goes on from a label without a break, as acmeit does from acme.
func (t *team) beginsName(label string) bool {
	for name := range t.names {
		if isTelling(label) && strings.HasPrefix(name, label) {
			return true
		}
	}
	return false
}

// runsOnFromName reports whether a registry's name, which on Azure can have no dashes, starts with the org's name, its
// first word or the repository's name, as acmeprod does. Azure's naming convention puts cr or acr before it.
func (t *team) runsOnFromName(label string) bool {
	starts := func(name string) bool {
		before, _, found := strings.Cut(label, name)
		return found && isTelling(name) && (before == "" || before == "cr" || before == "acr")
	}
	names := slices.Concat(slices.Collect(maps.Keys(t.names)), slices.Collect(maps.Keys(t.firstWords)))
	return starts(joinedWords(t.project)) || slices.ContainsFunc(names, starts)
}

// namesImage reports whether an image's path starts with the org or the repository, as acme/web and shop:1 do.
func (t *team) namesImage(f *finding.Finding) bool {
	return slices.ContainsFunc(append(slices.Collect(maps.Keys(t.owners)), t.project), func(name string) bool {
		return isTelling(name) && f.ImagePath == finding.Digest(name)
	})
}

// startsWithProject reports whether a name is the repository's name, a dash and more.
func (t *team) startsWithProject(name string) bool {
	return isTelling(t.project) && strings.HasPrefix(name, t.project+"-")
}

// startsLikeProject reports whether a name and the repository's have the same first word.
func (t *team) startsLikeProject(name string) bool {
	first, _, _ := strings.Cut(name, "-")
	return isTelling(first) && strings.HasPrefix(t.project, first+"-")
}

// resembles reports whether a name shares a telling word with the org or the repository.
func (t *team) resembles(name string) bool {
	for word := range t.words {
		if isTelling(word) && !orgSuffixes().Has(word) &&
			(slices.Contains(table.Split(name), word) || len(word) > 4 && strings.Contains(joinedWords(name), word) && t.names.Has(word)) {
			return true
		}
	}
	return false
}

func isTelling(word string) bool {
	return len(word) > 2 && !commonWords().Has(word) && !genericWords().Has(word)
}

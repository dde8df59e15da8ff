package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// whyNobodys says why a target can be nobody's own, or returns "".
func (e *estate) whyNobodys(s *subject) string {
	switch {
	case s.Refusal() != "":
		return string(s.Refusal())
	case s.IsLocal() && !e.isOwnLocalName(s):
		return "local to one machine or cluster"
	case !s.isVendors && e.isPlaceholder(s):
		return "a placeholder"
	}
	return ""
}

// isOwnLocalName finds acme.local, which some offices use as their private domain.
func (e *estate) isOwnLocalName(s *subject) bool {
	return strings.HasSuffix(s.Host(), ".local") && e.spellings.Has(joined(s.identity.Label)) && s.has(finding.Uses, isReal)
}

// madeUpAddresses are those of documentation, of public resolvers, of Docker and of whole networks.
const madeUpAddresses = "192.0.2.* 198.51.100.* 203.0.113.* 1.2.3.4 8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 172.17.0.1 10.0.2.2 *.0"

// isPlaceholder recognises the names that people make up for documentation, emulators and blanks to fill in.
func (e *estate) isPlaceholder(s *subject) bool {
	switch {
	case s.account.Scheme() == "aws":
		return isMadeUpNumber(s.account.ID())
	case s.Scheme() == "aws" || s.Scheme() == "azure":
		return isMadeUpNumber(strings.ReplaceAll(s.ID(), "-", ""))
	case s.Scheme() == "gcp" && strings.HasPrefix(s.ID(), "demo-"): // Firebase keeps these for its emulator
		return true
	case s.IsAddress():
		return table.MatchAny(madeUpAddresses, s.Host())
	case s.identity.Platform != nil && strings.Contains(s.identity.Label, "1234567"):
		return true
	}
	return hasBlank(s.chosenPart()) || e.isMadeUpLabel(s)
}

// chosenPart returns the name without a platform's own domain, which may be spelt like a blank.
func (s *subject) chosenPart() string {
	if s.identity.Platform == nil || strings.Contains(s.Name, "/") {
		return s.Name
	}
	return s.belowDomain() + s.identity.Label
}

func (e *estate) isMadeUpLabel(s *subject) bool {
	all := table.Split(s.identity.Label)
	words := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return e.isOwnWord(word, s) })
	switch {
	case len(words) == 0:
		return false
	case placeholderWords().Has(words...):
		return true
	case len(words) == len(all) && len(e.orgs) > 0 && startsMadeUp(words):
		return true
	case s.Host() == "" && slices.Contains(words, "local"):
		return s.role < finding.Declares || s.Kind == target.Cloud
	case s.isPlainHost() && !table.MatchAny("*.com *.org *.net *.io", s.identity.Domain):
		return false // account.gov.uk is a real name, and domain.com is not
	case len(words) < len(all):
		return false
	case words[0] == "my" && len(words) > 1 && s.Kind != target.Domain:
		return true
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !isGeneric(word) && finding.EnvironmentNamed(word) == "" })
}

// isOwnWord reports whether a word is in the name of the org, of its forge or of the repository.
func (e *estate) isOwnWord(word string, s *subject) bool {
	for owner := range e.owners {
		if slices.Contains(table.Split(owner), word) {
			return true
		}
	}
	return e.spellings.Has(word) || slices.Contains(s.project.words, word) && !placeholderWords().Has(word)
}

// startsMadeUp finds the companies and people of textbooks, as in acme2, hello-world and john-doe-images.
func startsMadeUp(words []string) bool {
	for i := range words {
		if madeUpStarts().Has(strings.TrimRight(strings.Join(words[:i+1], ""), "0123456789")) {
			return true
		}
	}
	return false
}

// isGeneric recognises bucket, mybucket and mybucketname.
func isGeneric(word string) bool {
	rest, isMine := strings.CutPrefix(word, "my")
	for i := 2; isMine && i < len(rest); i++ {
		first, second := rest[:i], rest[i:]
		if (genericWords().Has(first) || placeholderWords().Has(first)) && genericWords().Has(second) {
			return true
		}
	}
	return genericWords().Has(word, rest)
}

// blanks are the parts of a name that ask to be filled in, with their separators left out.
const blanks = "*xxx* changeme* changethis* changeit replaceme* replacethis* replacewith* " +
	"fillme* fillin insert*here *goeshere put*here enter*here"

// hasBlank finds your-app, yourcompany and change-me in any part of a name.
func hasBlank(name string) bool {
	for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return c == '.' || c == '/' || c == ':' }) {
		rest, isYours := strings.CutPrefix(part, "your")
		if isYours && (rest == "" || rest[0] == '-' || rest[0] == '_' || genericWords().Has(rest)) {
			return true
		}
		if table.MatchAny(blanks, strings.ReplaceAll(strings.ReplaceAll(part, "-", ""), "_", "")) {
			return true
		}
	}
	return false
}

// isMadeUpNumber recognises 123456789012, 111122223333 and zeros.
func isMadeUpNumber(digits string) bool {
	steps := 0
	for i := 1; i < len(digits); i++ {
		switch int(digits[i]) - int(digits[i-1]) {
		case 0, 1, -1, 9, -9:
			steps++
		}
	}
	return steps >= len(digits)*3/4+1
}

// hasTakenName finds s3://backups and s3://main-bucket. A cloud's names are global, so such a one is a stranger's there.
func (s *subject) hasTakenName() bool {
	hasEndpoint := func(f *finding.Finding) bool { return f.Endpoint != "" }
	if s.Scheme() != "s3" && s.Scheme() != "gs" || s.has(finding.Mentions, hasEndpoint) {
		return false
	}
	words := slices.DeleteFunc(table.Split(s.ID()), isGeneric)
	return len(words) == 1 && (commonWords().Has(words[0]) || isOrdinary(words[0]))
}

package entry

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// Coverage is what some entries name. In those that are not in trustmap's wording it looks at identifiers alone, which
// are the same in every language.
type Coverage struct {
	trusted  mentions
	accounts mentions            // in Cloud provider(s), the one context slot that is the place of a kind of target
	guarded  map[string]mentions // by Claim.Guard
	limits   map[string]string   // by org, the entry that limits trust to some of its repositories
	texts    []string
}

// mentions holds, for each name and pattern, the first entry that has it.
type mentions struct {
	names    map[string]string
	patterns []mention
}

type mention struct{ pattern, entry string }

// CoverageOf reads entries.
func CoverageOf(texts []string) *Coverage {
	c := &Coverage{guarded: map[string]mentions{}, limits: map[string]string{}, texts: texts}
	for _, text := range texts {
		if e, ok := Read(text); ok {
			c.addClaims(e)
			continue
		}
		for _, p := range passagesOf(text) {
			c.addProse(p, text)
		}
	}
	return c
}

func (c *Coverage) addClaims(e Entry) {
	for _, claim := range e.Claims {
		if claim.Trusts() {
			c.trusted.add(claim.Subject, e.Text)
		}
		if claim.Protects() {
			c.guard(claim.Guard(), claim.Subject, e.Text)
		}
	}
}

func (c *Coverage) guard(guard, name, text string) {
	guarded := c.guarded[guard]
	guarded.add(name, text)
	c.guarded[guard] = guarded
}

func (c *Coverage) addProse(p passage, text string) {
	words := Identifiers(strings.ToLower(p.text))
	for _, word := range words {
		switch {
		case p.slot.IsSensitivity():
			for _, name := range namesIn(word) {
				c.guard(string(p.slot), name, text)
			}
		case !strings.ContainsAny(word, "-.:0123456789"): // a plain word is prose, even where a bucket has that name
		case p.slot == CloudProviders:
			c.accounts.add(word, text)
		case p.slot == "" || p.slot.IsTrust():
			for _, name := range namesIn(word) {
				c.trusted.add(name, text)
			}
			if org, ok := orgOfRepository(word); ok && (p.slot == SourceControl || slices.ContainsFunc(words, isOnly)) {
				c.limits[org.Name] = text
			}
		}
	}
}

func isOnly(word string) bool {
	return table.MatchAny("only exclusively solo solamente apenas somente nur uniquement seulement", word)
}

// Identifiers returns the words of a text that could be names: runs of the characters that targets are made of.
func Identifiers(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool {
		isPlain := c < 0x80 && table.IsAlphanumeric(byte(c))
		return !isPlain && !strings.ContainsRune("*.:/-_@~", c)
	})
	for i, word := range words {
		if strings.HasPrefix(word, "**") && !strings.HasPrefix(word, "**.") { // Markdown's bold
			word = strings.TrimSuffix(strings.TrimRight(word[2:], ".:"), "**")
		}
		words[i] = strings.TrimLeft(strings.TrimRight(word, ".:-_"), "-_:")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func withoutStar(word string) string { return strings.TrimSuffix(strings.TrimSuffix(word, "/*"), "/") }

// namesIn returns the names and patterns that a word stands for.
func namesIn(word string) []string {
	word = withoutStar(word)
	t, err := target.ParseTrusted(word)
	_, isRepository := orgOfRepository(word)
	switch {
	case err != nil && strings.Contains(word, "*") && !isBucketPattern(word):
		return nil
	case err != nil, isRepository && t.Kind == target.SourceControl: // one repository is not its whole org
		return []string{word}
	case t.Identity().Platform != nil, IsBroad(t.Name), t.Host() == "", isService(t.Host()):
		return []string{word, t.Name}
	}
	return []string{word, t.Name, t.Host()} // ci.acme.com/jobs names the host too
}

// isService reports whether a host serves many customers, so that a path on it does not stand for the host.
func isService(host string) bool {
	_, err := target.ParseTrusted(host + "/")
	return err != nil
}

// isBucketPattern recognises s3://acme-*, but not s3://*.
func isBucketPattern(word string) bool {
	scheme, name, _ := strings.Cut(word, "://")
	return len(scheme) == 2 && strings.Contains(name, "*") && len(strings.Trim(name, "*")) > 2
}

func orgOfRepository(word string) (target.Target, bool) {
	word = withoutStar(word)
	if !strings.Contains(word, "/") {
		return target.Target{}, false
	}
	repository := target.FromGit(word)
	isOrgItself := strings.HasSuffix(word, repository.Org.Name)
	return repository.Org, repository.Org.Valid() && repository.Name() != "" && !isOrgItself
}

func (m *mentions) add(name, text string) {
	if m.names == nil {
		m.names = map[string]string{}
	}
	if _, known := m.names[name]; known {
		return
	}
	m.names[name] = text
	if IsBroad(name) || isBucketPattern(name) {
		m.patterns = append(m.patterns, mention{name, text})
	}
}

// IsBroad reports whether a name stands for others too, as a wildcard and a subnet do.
func IsBroad(name string) bool {
	t := target.Target{Name: name}
	return t.IsWildcard() || t.IsSubnet()
}

func (m *mentions) find(t target.Target) (text string, found bool) {
	for _, name := range []string{t.Name, t.ID()} {
		if text, ok := m.names[name]; ok {
			return text, true
		}
	}
	for _, p := range m.patterns {
		if target.Covers(p.pattern, t.Name) || isBucketPattern(p.pattern) && table.Match(p.pattern, t.Name) {
			return p.entry, true
		}
	}
	return "", false
}

// Covering returns an entry that stands in a trust slot, or in none, and names a target or a pattern above it.
func (c *Coverage) Covering(t target.Target) (text string, found bool) {
	if text, ok := c.accounts.find(t); ok && t.Kind == target.Cloud {
		return text, true
	}
	return c.trusted.find(t)
}

// Covers reports whether there is such an entry.
func (c *Coverage) Covers(t target.Target) bool {
	_, found := c.Covering(t)
	return found
}

// Limiting returns an entry that limits trust to named repositories of an org, or "".
func (c *Coverage) Limiting(org target.Target) string { return c.limits[org.Name] }

// Says reports whether an entry already gives a fact or a protection.
func (c *Coverage) Says(claim Claim) bool {
	if claim.Fact {
		return slices.ContainsFunc(c.texts, func(text string) bool { return statesFact(text, claim) })
	}
	subject, err := target.Parse(claim.Subject)
	if err != nil {
		subject = target.Target{Name: claim.Subject}
	}
	guarded := c.guarded[claim.Guard()]
	_, found := guarded.find(subject)
	return found
}

func statesFact(text string, fact Claim) bool {
	if SlotOf(text) != fact.Slot || !strings.Contains(text, fact.Subject) {
		return false
	}
	e, isTrustmaps := Read(text)
	return !isTrustmaps || e.Group.Owner == fact.Owner
}

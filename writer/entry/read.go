package entry

import (
	"slices"
	"strings"
	"sync"

	"trustmap/propose"
	"trustmap/scanners/target"
)

// Read returns what a text says, if it is in trustmap's wording: if wording its claims gives the text again. Commas,
// "and" and plurals do not count, so that a name can be added or deleted by hand.
func Read(text string) (Entry, bool) {
	for _, w := range wordings {
		if e, ok := w.read(text); ok {
			return e, true
		}
	}
	for _, w := range formerWordings {
		if e, ok := w.read(text); ok {
			e.IsFormer = true
			return e, true
		}
	}
	return Entry{}, false
}

var (
	commas = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(", and ", ", ", " and ", ", ") })
	single = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("(accounts ", "(account ", "(projects ", "(project ", "(subscriptions ", "(subscription ",
			"under them", "under it", hostsUnder, "")
	})
)

func withoutGrammar(text string) string { return single().Replace(commas().Replace(text)) }

func (w wording) read(text string) (Entry, bool) {
	if Label(text) != string(w.slot) || !strings.HasSuffix(text, w.ending) {
		return Entry{}, false
	}
	_, body, _ := strings.Cut(strings.TrimSuffix(text, w.ending), ": ")
	previous, items := w.readOwner(body)
	e := Entry{Text: text}
	var said []Claim
	for item := range strings.SplitSeq(commas().Replace(items), ", ") {
		c := readItem(item, previous)
		switch {
		case len(said) > 0 && c.Owner != previous.Owner:
			return Entry{}, false
		case slices.Contains(said, c):
			continue
		case c.IsReadable():
			e.Claims = append(e.Claims, c)
		case c.holdsToken():
			e.HoldsToken = true
		default:
			return Entry{}, false
		}
		said, previous = append(said, c), c
	}
	e.Group = previous.Group()
	return e, withoutGrammar(w.sentence(said)) == withoutGrammar(text)
}

// readOwner returns what all of a sentence's claims share, and its list.
func (w wording) readOwner(body string) (shared Claim, items string) {
	shared = Claim{Slot: w.slot, Public: w.public}
	if w.slot == SourceControl {
		items, _, _ = strings.Cut(body, allRepositories)
		return shared, items
	}
	if rest, ok := strings.CutPrefix(body, nobody+w.verb); ok {
		return shared, rest
	}
	shared.Owner, items, _ = strings.Cut(body, w.verb)
	bracket := strings.LastIndex(shared.Owner, " (")
	if w.slot == Organization && bracket >= 0 {
		shared.Detail = shared.Owner[:bracket]
		shared.Owner = strings.Trim(shared.Owner[bracket:], " ()")
	}
	return shared, items
}

// readItem reads one item of a sentence's list. An item that has no phrase of its own continues the one before.
func readItem(item string, previous Claim) Claim {
	c := Claim{Slot: previous.Slot, Owner: previous.Owner, Public: previous.Public, Subject: item}
	switch c.Slot {
	case Organization:
		c.Detail = previous.Detail
	case SourceControl:
		if org, err := target.Parse(item); err == nil {
			c.Owner = propose.OwnerOf(org)
		}
	case CloudProviders:
		c.Subject, c.Fact = readCloud(item, previous)
	case Buckets:
		c.Subject, c.Detail, _ = strings.Cut(strings.TrimSuffix(item, ")"), onEndpoint)
	case Services:
		c.Subject, c.Detail, c.Fact = readService(item, previous)
	case PackageRegistry:
		c.Detail, c.Subject, _ = strings.Cut(strings.TrimPrefix(item, "their "), packagesFrom)
	case DeployTargets, Secrets:
		c.Fact = true
	case Sensitive:
		c.Subject = strings.TrimPrefix(item, hostsUnder)
		if kind, name, ok := strings.Cut(c.Subject, " "); ok {
			c.Detail, c.Subject = kind, name
		}
	case IaCScopes:
		c.Subject = readScope(item)
	}
	return c
}

func readCloud(item string, previous Claim) (subject string, isFact bool) {
	cloud := previous.Subject
	if name, account, ok := strings.Cut(item, " ("); ok {
		cloud = name
		_, item, _ = strings.Cut(account, " ")
	} else if item != strings.ToLower(item) { // ids are in lower case, and the names of clouds are not
		return item, true
	}
	return providerOf(cloud).scheme + strings.TrimSuffix(item, ")"), false
}

func readService(item string, previous Claim) (subject, detail string, isFact bool) {
	if system, ok := strings.CutPrefix(item, runsCI); ok {
		return system, "", true
	}
	if phrase, host, ok := strings.Cut(item, " at "); ok {
		_, detail, _ = strings.Cut(phrase, " ")
		return host, detail, false
	}
	return item, previous.Detail, previous.Fact
}

func readScope(item string) string {
	for _, p := range providers {
		if id, ok := strings.CutPrefix(item, p.name+" "+p.account+" "); ok {
			return p.scheme + id
		}
	}
	return strings.TrimPrefix(item, stateIn)
}

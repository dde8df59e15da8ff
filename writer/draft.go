// Package writer turns a proposal into entries. The settings are the truth: every run reads from them what is trusted,
// whoever wrote it, and the state adds only what the user decided and where each target came from. Every change is an
// Operation on a Draft, and a Store is the single path by which one is previewed and written.
package writer

import (
	"maps"
	"slices"
	"time"

	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// everywhere is the scope of the settings themselves. Any other scope is the name of an org.
const everywhere = ""

// Draft is the settings and the state as they stand, on their way to a change.
type Draft struct {
	State *state.State
	// WasReset says that targets were accepted and that the whole environment list has gone since, or the file with it.
	WasReset bool

	content         // as the operation leaves it
	found   content // as it was before the operation
	base    *state.State

	document  *settings.Document
	isMissing bool
	users     *entry.Coverage // of the entries that are not in trustmap's wording
	managed   *entry.Coverage
	now       time.Time

	rewords bool              // a person is there to confirm that entries in a former wording get today's
	reasons map[string]string // why a target goes, by name
	undone  *state.Edit
	outcome Outcome
}

// content is what is written: the lists, and what trustmap's entries in them say.
type content struct {
	lists  map[listID][]string
	claims map[string]claimSet // by scope
}

// listID names one of the block's lists, or a scoped org's environment list.
type listID struct{ name, scope string }

func environmentOf(scope string) listID { return listID{settings.Environment, scope} }

func contentOf(document *settings.Document, scoped map[string][]string) content {
	c := content{lists: map[listID][]string{}, claims: map[string]claimSet{}}
	for _, name := range settings.Lists {
		c.lists[listID{name, everywhere}] = document.List(name)
	}
	for org, entries := range scoped {
		// They go to Claude Code as they are, so one that trustmap would not write today is left out.
		c.lists[environmentOf(org)] = where(entries, entry.IsSound)
	}
	for id, list := range c.lists {
		if id.name == settings.Environment {
			c.claims[id.scope] = setOf(entry.ClaimsIn(list))
		}
	}
	return c
}

func (c content) clone() content {
	clone := content{maps.Clone(c.lists), map[string]claimSet{}}
	for scope, set := range c.claims {
		clone.claims[scope] = set.clone()
	}
	return clone
}

// scopes returns the scopes in order, everywhere first.
func (c content) scopes() []string { return slices.Sorted(maps.Keys(c.claims)) }

// in returns the claims of a scope, which may have none yet.
func (c content) in(scope string) claimSet {
	if _, ok := c.claims[scope]; !ok {
		c.claims[scope] = setOf(nil)
	}
	return c.claims[scope]
}

// An Operation changes a draft. It may be run twice, for the preview and for the write, so it has no other effects.
type Operation func(*Draft) error

func newDraft(document *settings.Document, s *state.State, managed []string) *Draft {
	d := &Draft{
		State:    s.Clone(),
		content:  contentOf(document, s.Scoped),
		document: document,
		users:    entry.CoverageOf(entry.Others(document.List(settings.Environment))),
		managed:  entry.CoverageOf(managed),
		now:      time.Now().UTC().Truncate(time.Second),
		reasons:  map[string]string{},
	}
	d.WasReset = !document.Has(settings.Block, settings.Environment) && len(d.Vanished()) > 0
	d.adopt()
	d.restoreImplied()
	d.found, d.base = d.clone(), d.State.Clone()
	return d
}

// Empty returns the draft of a machine with no settings and no state.
func Empty() *Draft {
	document, _ := settings.Parse(nil) // a blank file is valid
	return newDraft(document, state.New(), nil)
}

// fork returns a copy on which to try what would come next.
func (d *Draft) fork() *Draft {
	fork := *d
	fork.State = d.State.Clone()
	fork.content, fork.found = d.clone(), d.clone()
	fork.reasons, fork.outcome = map[string]string{}, Outcome{}
	return &fork
}

// ledger is one of the state's maps of decisions, with a key in it.
type ledger struct {
	decisions map[string]state.Decision
	key       string
}

// ledgersOf returns where the decisions on a claim are kept. One that calls a target public has two.
func (d *Draft) ledgersOf(c entry.Claim) []ledger {
	var ledgers []ledger
	if c.Fact {
		ledgers = append(ledgers, ledger{d.State.Facts, c.Key()})
	}
	if c.Trusts() {
		ledgers = append(ledgers, ledger{d.State.Targets, c.Key()})
	}
	if c.Protects() {
		ledgers = append(ledgers, ledger{d.State.Protections, c.ProtectionKey()})
	}
	return ledgers
}

func (d *Draft) accepted(source state.Source) state.Decision {
	return state.Decision{Status: state.Accepted, Source: source, Since: d.now}
}

func (d *Draft) declined() state.Decision {
	return state.Decision{Status: state.Declined, Since: d.now}
}

// adopt takes on what another machine's trustmap, or a person, has put into entries in trustmap's wording. What is
// declined here stays declined, and is reported.
func (d *Draft) adopt() {
	for _, set := range d.claims {
		for _, claim := range set.all() {
			for _, l := range d.ledgersOf(claim) {
				status := l.decisions[l.key].Status
				if status == state.Accepted || status == state.Declined {
					continue
				}
				l.decisions[l.key] = d.accepted(state.Adopted)
				if claim.Trusts() && l.key == claim.Key() {
					d.outcome.Adopted++
				}
			}
		}
	}
}

// restoreImplied brings back the accepted hosts and facts that no entry spells out because a wildcard or an account
// says as much, so that they stay if that one goes.
func (d *Draft) restoreImplied() {
	for _, set := range d.claims {
		for name, decision := range d.State.Targets {
			if decision.Status != state.Accepted || set.names(name) {
				continue
			}
			if broad, ok := set.over(name); ok && broad.Slot == entry.Domains {
				set.add(entry.Claim{Slot: entry.Domains, Owner: broad.Owner, Subject: name, Public: broad.Public})
			}
		}
		present := set.all()
		for key, fact := range d.recordedFacts() {
			if d.State.Facts[key].Status == state.Accepted && entry.IsImplied(fact, present) {
				set.add(fact)
			}
		}
	}
}

// targetNamed reads a name from the state or an entry. One that is no longer a valid target still has a name.
func targetNamed(name string) target.Target {
	if t, err := target.Parse(name); err == nil && t.Name == name {
		return t
	}
	return target.Target{Name: name}
}

// WhyIgnored says why Claude Code ignores the settings although their block is sound, or returns "".
func (d *Draft) WhyIgnored() string {
	wrong := d.document.WrongTypes()
	if len(wrong) == 0 {
		return ""
	}
	return wrong[0].String()
}

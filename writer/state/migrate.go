package state

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"trustmap/internal/secret"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// formatOne kept each target's wording beside its decision, and facts among the targets.
type formatOne struct {
	Repositories map[string]Repository
	Targets      map[string]recordOne
	Edits        []editOne
	// Pending is the way back from a write that may not have reached the settings.
	Pending *struct {
		Lists  string
		Before deltaOne
		Edits  []editOne
	}
}

type recordOne struct {
	Decision
	Claims []entry.Claim
}

type deltaOne struct {
	Repositories map[string]*Repository
	Targets      map[string]*recordOne
}

type editOne struct {
	Time    time.Time
	Command string
	Before  deltaOne
	Lists   []listEditOne
}

// listEditOne has in Added only "$defaults" and the user's sentences.
type listEditOne struct {
	ListEdit
	Fixed string // the misspelling of "$defaults" that was replaced
}

// migrate reads format 1. Its undo history is replayed backwards, to learn which entries each edit changed.
func migrate(content []byte, of settings.File) (*State, error) {
	var old formatOne
	if err := json.Unmarshal(content, &old); err != nil || old.Repositories == nil || old.Targets == nil {
		return nil, ErrDamaged
	}
	_, document, err := of.Read()
	if err != nil {
		document, _ = settings.Parse(nil) // whoever needs the settings reports their fault
	}
	if old.Pending != nil && old.Pending.Lists == listsFingerprint(document) {
		old.revert(old.Pending.Before)
		old.Edits = old.Pending.Edits
	}
	migrated := old.convert()
	after := migrated
	list := old.environment(document)
	for _, edit := range slices.Backward(old.Edits) {
		old.revert(edit.Before)
		before := old.convert()
		listBefore := entry.Rewrite(list, entry.DraftFormer(old.claims()), false)
		converted := Edit{Time: edit.Time, Command: edit.Command, Before: after.Since(before)}
		for _, listEdit := range edit.Lists {
			migrated.Sentences = append(migrated.Sentences, listEdit.sentences()...)
			converted.Lists = append(converted.Lists, listEdit.convert(document, listBefore, list))
		}
		migrated.Edits = slices.Insert(migrated.Edits, 0, converted)
		after, list = before, listBefore
	}
	return migrated, nil
}

func listsFingerprint(document *settings.Document) string {
	var all []string
	for _, name := range settings.Lists {
		all = append(all, name)
		all = append(all, document.List(name)...)
	}
	return Fingerprint(all...)
}

func (old *formatOne) revert(delta deltaOne) {
	restore(old.Repositories, delta.Repositories)
	restore(old.Targets, delta.Targets)
}

// environment returns the list as this state left it: its own entries, among the others that the settings hold now.
func (old *formatOne) environment(document *settings.Document) []string {
	return entry.Rewrite(document.List(settings.Environment), entry.DraftFormer(old.claims()), false)
}

func (old *formatOne) claims() []entry.Claim {
	var claims []entry.Claim
	for _, record := range old.Targets {
		claims = append(claims, record.Claims...)
	}
	return slices.DeleteFunc(claims, func(c entry.Claim) bool { return !c.IsReadable() })
}

func (old *formatOne) convert() *State {
	s := New()
	for path, repository := range old.Repositories {
		s.Repositories[path] = convertRepository(repository)
	}
	for key, record := range old.Targets {
		// A target that had left the entries was noted as declined, and kept its source. Now the settings tell.
		if record.Status == Declined && record.Source != "" {
			record.Status = Accepted
		}
		if _, isFact := factOf(key); isFact {
			s.Facts[key] = record.Decision
			continue
		}
		s.Targets[key] = record.Decision
		for _, claim := range record.Claims {
			if claim.Protects() {
				s.Protections[claim.ProtectionKey()] = Decision{Accepted, FromRepository, record.Since}
			}
		}
	}
	s.clean()
	return s
}

func convertRepository(repository Repository) Repository {
	repository.Org = target.FromGit(repository.Remote).Org.Name
	names := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(repository.Names)) {
		if fact, isFact := factOf(key); isFact {
			repository.Facts = append(repository.Facts, fact)
		} else {
			names[key] = repository.Names[key]
		}
	}
	repository.Names = names
	return repository
}

// factOf reads a key such as "AWS of acme". No target has a space.
func factOf(key string) (Fact, bool) {
	name, owner, isFact := strings.Cut(key, " of ")
	if !target.IsLabel(owner) { // "the team"
		owner = ""
	}
	for _, topic := range []finding.Topic{finding.CloudProvider, finding.DeployTarget, finding.SecretStore} {
		if finding.IsKnown(topic, name) {
			return Fact{topic, name, owner}, isFact
		}
	}
	return Fact{Name: name, Owner: owner}, isFact
}

func (e listEditOne) sentences() []string {
	var fingerprints []string
	for _, text := range e.Added {
		if text != settings.Defaults {
			fingerprints = append(fingerprints, Fingerprint(e.List, text))
		}
	}
	return fingerprints
}

func (e listEditOne) convert(document *settings.Document, environmentBefore, environmentAfter []string) ListEdit {
	converted := e.ListEdit
	converted.Added = slices.DeleteFunc(slices.Clone(e.Added), secret.In)
	if e.List == settings.Environment {
		converted.Note(environmentBefore, environmentAfter)
	}
	if e.Fixed != "" {
		place := max(slices.Index(document.List(e.List), settings.Defaults), 0)
		converted.Removed = append(converted.Removed, Removal{place, e.Fixed})
	}
	return converted
}

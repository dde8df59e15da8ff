package state

import (
	"reflect"
	"slices"
	"time"

	"trustmap/internal/secret"
	"trustmap/writer/entry"
)

// MaxEdits is how many edits can be undone.
const MaxEdits = 10

// Edit is one write of entries.
type Edit struct {
	Time    time.Time  `json:"time"`
	Command string     `json:"command"`
	Before  Delta      `json:"before"`
	Lists   []ListEdit `json:"lists"`
}

// ListEdit is what an edit did to one list.
type ListEdit struct {
	List    string    `json:"list"`
	Scope   string    `json:"scope,omitempty"` // the scoped org whose list it is
	Added   []string  `json:"added,omitempty"`
	Removed []Removal `json:"removed,omitempty"`
	Before  string    `json:"before"` // the fingerprint of the entries that were not trustmap's
	// NoList and NoBlock say that the settings did not have the list, or no autoMode at all.
	NoList  bool `json:"no_list,omitempty"`
	NoBlock bool `json:"no_block,omitempty"`
}

// Removal is an entry with the place that it had.
type Removal struct {
	Index int    `json:"index"`
	Text  string `json:"text"`
}

// Note fills in how a list changed. A credential is not kept, and so no undo brings it back.
func (e *ListEdit) Note(before, after []string) {
	before, after = entry.WithoutTokens(before), entry.WithoutTokens(after)
	for _, text := range after {
		if !slices.Contains(before, text) {
			e.Added = append(e.Added, text)
		}
	}
	for i, text := range before {
		if !slices.Contains(after, text) && !secret.In(text) {
			e.Removed = append(e.Removed, Removal{i, text})
		}
	}
}

// Push adds an edit, and lets the oldest go.
func (s *State) Push(edit Edit) {
	s.Edits = append(slices.Clip(s.Edits), edit)
	s.Edits = s.Edits[max(len(s.Edits)-MaxEdits, 0):]
}

// Delta holds what some of the state's records were; nil for one that was not there.
type Delta struct {
	Repositories map[string]*Repository `json:"repositories,omitempty"`
	Folders      map[string]*Folder     `json:"folders,omitempty"`
	Orgs         map[string]*Org        `json:"orgs,omitempty"`
	Targets      map[string]*Decision   `json:"targets,omitempty"`
	Facts        map[string]*Decision   `json:"facts,omitempty"`
	Protections  map[string]*Decision   `json:"protections,omitempty"`
}

// Since returns the way back to an earlier state.
func (s *State) Since(earlier *State) Delta {
	return Delta{
		Repositories: changed(earlier.Repositories, s.Repositories),
		Folders:      changed(earlier.Folders, s.Folders),
		Orgs:         changed(earlier.Orgs, s.Orgs),
		Targets:      changed(earlier.Targets, s.Targets),
		Facts:        changed(earlier.Facts, s.Facts),
		Protections:  changed(earlier.Protections, s.Protections),
	}
}

func changed[T any](before, after map[string]T) map[string]*T {
	delta := map[string]*T{}
	for key, old := range before {
		if now, ok := after[key]; !ok || !reflect.DeepEqual(old, now) {
			delta[key] = &old
		}
	}
	for key := range after {
		if _, ok := before[key]; !ok {
			delta[key] = nil
		}
	}
	return delta
}

// Revert takes the way back.
func (s *State) Revert(delta Delta) {
	restore(s.Repositories, delta.Repositories)
	restore(s.Folders, delta.Folders)
	restore(s.Orgs, delta.Orgs)
	restore(s.Targets, delta.Targets)
	restore(s.Facts, delta.Facts)
	restore(s.Protections, delta.Protections)
}

func restore[T any](current map[string]T, delta map[string]*T) {
	for key, old := range delta {
		if old == nil {
			delete(current, key)
		} else {
			current[key] = *old
		}
	}
}

package writer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"trustmap/internal/scratch"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

var (
	modelTargets = strings.Fields("s3://acme-a1 s3://acme-b2 gs://acme-c3 api.acme.com a1.acme.internal b2.acme.internal c3.acme.internal aws:730194826455")
	modelPaths   = []string{"/src/shop", "/src/api"}
)

// proposalOf judges repositories that declare the given targets.
func proposalOf(declared map[string][]string) *propose.Proposal {
	var team propose.Team
	for _, path := range slices.Sorted(maps.Keys(declared)) {
		repository := &finding.Scan{Path: path, Remotes: []finding.Remote{{Name: "origin", Address: target.FromGit("github.com/acme/x")}}}
		for _, name := range declared[path] {
			t, _ := target.Parse(name)
			repository.Findings = append(repository.Findings, finding.Finding{Target: t, File: "prod.tf", Role: finding.Declares, Env: finding.Production, Detail: finding.Detail{Basis: finding.BySchema}})
		}
		team.Add(&propose.Clone{Scan: repository, Named: true})
	}
	return team.Judge()
}

// model is what a user knows: their own entries, what their repositories hold, and what they have agreed to.
type model struct {
	store     *Store
	declared  map[string][]string
	mine      []string
	confirmed map[string]bool
	refused   map[string]bool // deleted or forgotten, and not asked for again
	edits     int
}

func (m *model) list(t *rapid.T) []string {
	content, _ := os.ReadFile(m.store.Settings.Real)
	var file struct {
		Theme    string
		AutoMode struct{ Environment []string }
	}
	if err := json.Unmarshal(content, &file); err != nil || file.Theme != "dark" {
		t.Fatalf("the settings are %q: %v", content, err)
	}
	return file.AutoMode.Environment
}

func (m *model) setList(t *rapid.T, list []string) {
	content, _ := json.Marshal(map[string]any{"theme": "dark", "autoMode": map[string]any{"environment": append([]string{}, list...)}})
	if err := os.WriteFile(m.store.Settings.Real, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func (m *model) commit(t *rapid.T, operation Operation) *Change {
	change, err := m.store.Commit("test", operation, nil)
	if err != nil && !errors.Is(err, ErrNothingToUndo) {
		t.Fatal(err)
	}
	return change
}

// trusted returns the targets that trustmap's entries trust.
func (m *model) trusted(t *rapid.T) map[string]bool {
	names := map[string]bool{}
	for _, text := range m.list(t) {
		if e, ok := entry.Read(text); ok && !slices.Contains(m.mine, text) {
			for _, claim := range e.Claims {
				names[claim.Subject] = names[claim.Subject] || claim.Trusts() && !claim.Fact
			}
		}
	}
	maps.DeleteFunc(names, func(_ string, trusts bool) bool { return !trusts })
	return names
}

func (m *model) confirm(change *Change) {
	for _, name := range change.Added {
		m.confirmed[name] = true
	}
}

func (m *model) recorded(t *rapid.T) *propose.Proposal {
	d, err := m.store.Load()
	if err != nil {
		t.Fatal(err)
	}
	declared := map[string][]string{}
	for path := range d.State.Repositories {
		declared[path] = m.declared[path]
	}
	return proposalOf(declared)
}

func (m *model) editByHand(t *rapid.T) {
	list := m.list(t)
	i := rapid.IntRange(0, len(list)).Draw(t, "entry")
	m.edits++
	if i == len(list) || list[i] == settings.Defaults || slices.Contains(m.mine, list[i]) {
		list = slices.Insert(list, i, fmt.Sprintf("Mía %d: %s", m.edits, rapid.SampledFrom(modelTargets).Draw(t, "named")))
	} else if e, _ := entry.Read(list[i]); rapid.Bool().Draw(t, "reword") {
		list[i] += fmt.Sprintf(" (checked %d)", m.edits)
	} else {
		list = slices.Delete(list, i, i+1)
		for _, claim := range e.Claims {
			m.refused[claim.Subject] = m.refused[claim.Subject] || claim.Trusts()
		}
	}
	m.mine = slices.DeleteFunc(slices.Clone(list), func(text string) bool {
		_, ours := entry.Read(text)
		return ours || text == settings.Defaults
	})
	if len(m.mine)+1 >= len(list) {
		clear(m.refused) // with none of trustmap's entries left, apply starts afresh
	}
	m.setList(t, list)
}

func (m *model) actions() map[string]func(*rapid.T) {
	path := func(t *rapid.T) string { return rapid.SampledFrom(modelPaths).Draw(t, "path") }
	return map[string]func(*rapid.T){
		"change a repository": func(t *rapid.T) {
			m.declared[path(t)] = rapid.SliceOfDistinct(rapid.SampledFrom(modelTargets), rapid.ID).Draw(t, "targets")
		},
		"apply": func(t *rapid.T) {
			at := path(t)
			operation := Apply(proposalOf(map[string][]string{at: m.declared[at]}), Choice{})
			if m.confirm(m.commit(t, operation)); len(m.commit(t, operation).Lists) > 0 {
				t.Fatal("a second apply changed the settings")
			}
		},
		"refresh": func(t *rapid.T) { m.confirm(m.commit(t, Refresh(m.recorded(t), &Choice{}))) },
		"refresh unattended": func(t *rapid.T) {
			before := m.trusted(t)
			m.commit(t, Refresh(m.recorded(t), nil))
			for name := range m.trusted(t) {
				if covered := before["*.acme.internal"] && target.Covers("*.acme.internal", name); !before[name] && !covered {
					t.Fatalf("an unattended refresh added %s", name)
				}
			}
		},
		"forget a repository": func(t *rapid.T) { m.commit(t, Forget([]string{path(t)}, nil)) },
		"forget a target": func(t *rapid.T) {
			forgotten, _ := target.Parse(rapid.SampledFrom(modelTargets).Draw(t, "target"))
			m.commit(t, Forget(nil, []target.Target{forgotten}))
			m.refused[forgotten.Name] = true
		},
		"undo": func(t *rapid.T) {
			m.commit(t, Undo)
			clear(m.refused) // the edit may have been a forget
		},
		"edit by hand": m.editByHand,
		"":             m.check,
	}
}

func (m *model) check(t *rapid.T) {
	if kept := slices.DeleteFunc(m.list(t), func(text string) bool { return !slices.Contains(m.mine, text) }); !slices.Equal(kept, m.mine) {
		t.Fatalf("the user's entries were %q and are %q", m.mine, kept)
	}
	for name := range m.trusted(t) {
		if !m.confirmed[name] || m.refused[name] {
			t.Fatalf("%s is trusted against the user's word: %q", name, m.list(t))
		}
		if !slices.Contains(m.list(t), settings.Defaults) {
			t.Fatalf("the built-in entries are gone: %q", m.list(t))
		}
	}
}

func TestAnySequenceKeepsTheUsersEntriesAndTrustsOnlyWhatWasConfirmed(t *testing.T) {
	home := scratch.Home(t)
	scratch.Check(t, func(rt *rapid.T) {
		if err := os.RemoveAll(home); err != nil {
			rt.Fatal(err)
		}
		scratch.Write(t, home, map[string]string{".claude/settings.json": `{"theme": "dark"}`})
		store, err := Open("")
		if err != nil {
			rt.Fatal(err)
		}
		m := &model{store: store, declared: map[string][]string{}, confirmed: map[string]bool{}, refused: map[string]bool{}}
		rt.Repeat(m.actions())
	})
}

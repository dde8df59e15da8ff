package writer

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"trustmap/internal/scratch"
	"trustmap/propose"
	"trustmap/writer/settings"
)

const (
	undoDepth     = 10 // as the manual promises
	modelWildcard = "*.acme.internal"
	usersMark     = "(mine "
)

var (
	modelTargets = strings.Fields("s3://acme-a1 s3://acme-b2 gs://acme-c3 api.acme.com a1.acme.internal b2.acme.internal " +
		modelWildcard + " aws:730194826455")
	modelTraits = []string{"", "", "production", "public", "confidential", "unsure"}
)

// model is two machines that share one settings file, and what their user knows.
type model struct {
	file     string
	machines []*machine
	declared map[string][]string // by repository
	backups  [][]string
	mine     []string // the user's own entries
	serial   int
}

type machine struct {
	*Store
	stateDir string
	writes   int // that can be undone
}

func (m *model) machine(t *rapid.T) *machine {
	return m.machines[rapid.IntRange(0, 1).Draw(t, "machine")]
}

func (m *model) content(t *rapid.T) string {
	content, err := os.ReadFile(m.file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (m *model) list(t *rapid.T) []string {
	var file struct {
		Theme    string
		AutoMode struct{ Environment []string }
	}
	if err := json.Unmarshal([]byte(m.content(t)), &file); err != nil || file.Theme != "dark" {
		t.Fatalf("the settings are %q: %v", m.content(t), err)
	}
	return file.AutoMode.Environment
}

// setList is a write by anything but trustmap.
func (m *model) setList(t *rapid.T, list []string) {
	block := map[string][]string{"environment": append([]string{}, list...)}
	content, _ := json.Marshal(map[string]any{"theme": "dark", "autoMode": block})
	if err := os.WriteFile(m.file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	m.mine = where(list, isUsers)
}

func isUsers(text string) bool { return strings.Contains(text, usersMark) }

func isGuard(text string) bool {
	return strings.HasPrefix(text, "Sensitive") || strings.HasPrefix(text, "Protected")
}

func mentions(text, name string) bool {
	words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" ,;()", c) })
	return slices.Contains(words, strings.TrimPrefix(name, "aws:"))
}

// trusted reads the file as a person would, without trustmap's help.
func (m *model) trusted(t *rapid.T) map[string]bool {
	names := map[string]bool{}
	for _, text := range m.list(t) {
		for _, name := range modelTargets {
			isUnderWildcard := strings.HasSuffix(name, ".acme.internal") && mentions(text, modelWildcard)
			if !isGuard(text) && (mentions(text, name) || isUnderWildcard) {
				names[name] = true
			}
		}
	}
	return names
}

// protections returns each protected name with its entry's label.
func (m *model) protections(t *rapid.T) map[[2]string]bool {
	protections := map[[2]string]bool{}
	for _, text := range m.list(t) {
		label, _, _ := strings.Cut(text, ":")
		for _, name := range append([]string{"storefront"}, modelTargets...) {
			if mentions(text, name) && (isGuard(text) || strings.Contains(text, "anyone can read")) {
				protections[[2]string{name, label}] = true
			}
		}
	}
	return protections
}

func (m *machine) commit(t *rapid.T, operation Operation) *Change {
	change, err := m.Commit(Write{Command: "test", Operation: operation})
	if err != nil {
		t.Fatal(err)
	}
	if len(change.Lists) > 0 {
		m.writes = min(m.writes+1, undoDepth)
	}
	return change
}

func (m *machine) undo(t *rapid.T) {
	_, err := m.Commit(Write{Command: "undo", Operation: Undo})
	if errors.Is(err, ErrNothingToUndo) != (m.writes == 0) || err != nil && m.writes > 0 {
		t.Fatalf("with %d writes to undo, undo gives %v", m.writes, err)
	}
	m.writes = max(m.writes-1, 0)
}

func (m *machine) load(t *rapid.T) *Draft {
	d, err := m.Load()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (m *model) recorded(t *rapid.T, on *machine) *propose.Proposal {
	declared := map[string][]string{}
	for path := range on.load(t).State.Repositories {
		declared[path] = m.declared[path]
	}
	return proposalOf(declared)
}

func (m *model) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"change a repository": m.changeRepository,
		"change another":      m.changeRepository,
		"apply":               m.apply,
		"apply and undo":      m.applyAndUndo,
		"refresh": func(t *rapid.T) {
			on := m.machine(t)
			on.commit(t, Refresh(m.recorded(t, on), Choice{}))
		},
		"refresh unattended": m.refreshUnattended,
		"trust": func(t *rapid.T) {
			name := drawTarget(t)
			m.machine(t).commit(t, Trust(targetsOf(name), targetNamed("github.com/acme"), false, &propose.Proposal{}))
			if !m.trusted(t)[name] {
				t.Fatalf("%s is not trusted", name)
			}
		},
		"forget a repository": func(t *rapid.T) { m.machine(t).commit(t, Forget(Forgetting{Paths: []string{drawPath(t)}})) },
		"forget a target":     m.forgetTarget,
		"undo":                func(t *rapid.T) { m.machine(t).undo(t) },
		"add rules, undo all": m.addRulesAndUndoAll,
		"delete and apply":    m.deleteAndApply,
		"edit by hand":        m.editByHand,
		"restore a backup":    m.restoreBackup,
		"lose the file":       m.loseTheFile,
		"overfill":            m.overfill,
		"":                    m.check,
	}
}

// check asks what status and explain ask.
func (m *model) check(t *rapid.T) {
	list, trusted := m.list(t), m.trusted(t)
	kept := where(list, isUsers)
	if !slices.Equal(kept, m.mine) {
		t.Fatalf("the user's entries were %q and are %q", m.mine, kept)
	}
	if len(list) > len(m.mine) && !slices.Contains(list, settings.Defaults) {
		t.Fatalf("the built-in entries are gone: %q", list)
	}
	for _, on := range m.machines {
		d := on.load(t)
		for _, name := range modelTargets {
			cover, isCovered := d.Covering(targetNamed(name))
			showsEntry := isCovered && slices.Contains(list, cover.Entry)
			if d.TrustsName(name) != trusted[name] || isCovered != trusted[name] || showsEntry != trusted[name] {
				t.Fatalf("of %s, status says %t and explain %+v, but the list is %q", name, d.TrustsName(name), cover, list)
			}
		}
	}
}

func TestInAnySequenceTheSettingsAreTheTruth(t *testing.T) {
	checks := flag.Lookup("rapid.checks")
	if checks.Value.String() == checks.DefValue {
		_ = checks.Value.Set("30") // each step waits for the disk; -rapid.checks asks for more
	}
	home := scratch.Home(t)
	scratch.Check(t, func(rt *rapid.T) {
		if err := os.RemoveAll(home); err != nil {
			rt.Fatal(err)
		}
		scratch.Write(t, home, map[string]string{".claude/settings.json": `{"theme": "dark"}`})
		m := &model{file: filepath.Join(home, ".claude", "settings.json"), declared: map[string][]string{}}
		for _, name := range []string{"laptop", "desktop"} {
			dir := filepath.Join(home, name)
			t.Setenv("XDG_STATE_HOME", dir)
			store, err := Open("")
			if err != nil {
				rt.Fatal(err)
			}
			m.machines = append(m.machines, &machine{Store: store, stateDir: dir})
		}
		m.changeRepository(rt)
		rt.Repeat(m.actions())
	})
}

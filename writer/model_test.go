package writer

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"trustmap/internal/scratch"
	"trustmap/propose"
	"trustmap/scanners/target"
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
	content, _ := json.Marshal(map[string]any{"theme": "dark", "autoMode": map[string]any{"environment": append([]string{}, list...)}})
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
	change, err := m.Commit("test", operation, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(change.Lists) > 0 {
		m.writes = min(m.writes+1, undoDepth)
	}
	return change
}

func (m *machine) undo(t *rapid.T) {
	_, err := m.Commit("undo", Undo, nil)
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

func drawPath(t *rapid.T) string { return rapid.SampledFrom([]string{shop, api}).Draw(t, "path") }

func drawTarget(t *rapid.T) string { return rapid.SampledFrom(modelTargets).Draw(t, "target") }

func (m *model) changeRepository(t *rapid.T) {
	var items []string
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(modelTargets), rapid.ID).Draw(t, "targets") {
		items = append(items, name+" "+rapid.SampledFrom(modelTraits).Draw(t, "trait"))
	}
	if rapid.Bool().Draw(t, "deploys") {
		items = append(items, "namespace storefront")
	}
	m.declared[drawPath(t)] = items
}

func (m *model) applying(t *rapid.T) Operation {
	path := drawPath(t)
	return Apply(proposalOf(map[string][]string{path: m.declared[path]}), Choice{})
}

func (m *model) apply(t *rapid.T) {
	on, operation, before := m.machine(t), m.applying(t), m.trusted(t)
	change := on.commit(t, operation)
	for name := range m.trusted(t) {
		isShown := func(shown string) bool { return shown == name || target.Covers(shown, name) }
		if !before[name] && !slices.ContainsFunc(namesOf(change.Shifts, Comes), isShown) {
			t.Fatalf("%s became trusted, and the preview was %v", name, change.Shifts)
		}
	}
	if again := on.commit(t, operation); len(again.Lists) > 0 {
		t.Fatalf("a second apply changed the settings: %v", again.Lists)
	}
}

func (m *model) applyAndUndo(t *rapid.T) {
	on, trusted, protections := m.machine(t), m.trusted(t), m.protections(t)
	if len(on.commit(t, m.applying(t)).Lists) == 0 {
		return
	}
	on.undo(t)
	if !maps.Equal(m.trusted(t), trusted) || !maps.Equal(m.protections(t), protections) {
		t.Fatalf("before, %v was trusted and %v protected; the undo left %q", trusted, protections, m.list(t))
	}
}

func (m *model) refreshUnattended(t *rapid.T) {
	on, trusted, protections := m.machine(t), m.trusted(t), m.protections(t)
	on.commit(t, RefreshUnattended(m.recorded(t, on), Choice{}))
	for name := range m.trusted(t) {
		if !trusted[name] {
			t.Fatalf("an unattended refresh added %s", name)
		}
	}
	for protection := range protections {
		name := protection[0]
		wentWithItsTarget := name != "storefront" && !m.trusted(t)[name]
		if !m.protections(t)[protection] && !wentWithItsTarget {
			t.Fatalf("an unattended refresh dropped %v: %q", protection, m.list(t))
		}
	}
}

func (m *model) forgetTarget(t *rapid.T) {
	name := drawTarget(t)
	change := m.machine(t).commit(t, Forget(Forgetting{Targets: targetsOf(name)}))
	if hasWorked := len(change.StillTrusted) == 0; hasWorked == m.trusted(t)[name] {
		t.Fatalf("forget reports %v, and the list is %q", change.StillTrusted, m.list(t))
	}
}

// deleteAndApply holds the guard on what was deleted by hand.
func (m *model) deleteAndApply(t *rapid.T) {
	on, operation, name := m.machine(t), m.applying(t), drawTarget(t)
	on.commit(t, operation)
	isWritten := slices.ContainsFunc(m.list(t), func(text string) bool { return !isUsers(text) && !isGuard(text) && mentions(text, name) })
	m.setList(t, where(m.list(t), func(text string) bool { return isUsers(text) || !mentions(text, name) }))
	if !isWritten || m.trusted(t)[name] {
		return
	}
	on.commit(t, operation)
	if m.trusted(t)[name] {
		t.Fatalf("%s was deleted by hand and came back", name)
	}
}

func (m *model) editByHand(t *rapid.T) {
	list := m.list(t)
	i := rapid.IntRange(0, len(list)).Draw(t, "entry")
	m.serial++
	mark := fmt.Sprintf(" %s%d)", usersMark, m.serial)
	switch {
	case i == len(list) || list[i] == settings.Defaults || isUsers(list[i]):
		label := rapid.SampledFrom([]string{"Mía", "Sensitive remote targets", "Key internal services"}).Draw(t, "label")
		list = slices.Insert(list, i, label+": "+strings.TrimPrefix(drawTarget(t), "aws:")+mark)
	case rapid.Bool().Draw(t, "reword"):
		list[i] += mark
	default:
		list = slices.Delete(list, i, i+1)
	}
	m.setList(t, list)
}

func (m *model) restoreBackup(t *rapid.T) {
	m.backups = append(m.backups, m.list(t))
	m.setList(t, rapid.SampledFrom(m.backups).Draw(t, "backup"))
}

func (m *machine) stateText() string {
	paths, _ := filepath.Glob(filepath.Join(m.stateDir, "trustmap", "*.json"))
	if len(paths) == 0 {
		return ""
	}
	content, _ := os.ReadFile(paths[0])
	return string(content)
}

func (m *model) loseTheFile(t *rapid.T) {
	on := m.machine(t)
	on.commit(t, m.applying(t))
	before, proposal := on.stateText(), m.recorded(t, on)
	if err := os.Rename(m.file, m.file+".away"); err != nil {
		t.Fatal(err)
	}
	on.commit(t, RefreshUnattended(proposal, Choice{}))
	if _, err := on.Commit("undo", Undo, nil); err == nil || on.Settings.Exists() {
		t.Fatal("a missing file was written to")
	}
	if err := os.Rename(m.file+".away", m.file); err != nil {
		t.Fatal(err)
	}
	if on.stateText() != before {
		t.Fatalf("a missing file changed the state from %s to %s", before, on.stateText())
	}
}

func (m *model) addRulesAndUndoAll(t *rapid.T) {
	on := m.machine(t)
	for range rapid.IntRange(1, undoDepth+2).Draw(t, "rules") {
		m.serial++
		on.commit(t, Add(settings.SoftDeny, fmt.Sprint("Never do thing ", m.serial)))
	}
	for range on.writes + 1 {
		on.undo(t)
	}
}

// overfill holds the order of admission. The buckets are given best-supported first, in no order of their names.
func (m *model) overfill(t *rapid.T) {
	var names []string
	for i := range 260 {
		names = append(names, fmt.Sprintf("s3://globex-%s-%03d", strings.Repeat("x", 50), i*101%260))
	}
	change, err := m.machine(t).Preview("test", Apply(proposalOf(map[string][]string{"/src/globex/etl": names}), Choice{}))
	if err != nil {
		t.Fatal(err)
	}
	fitting := len(names) - len(change.LeftOut)
	if len(change.LeftOut) == 0 || fitting < 200 || !slices.Equal(change.LeftOut, union(names[fitting:])) {
		t.Fatalf("these were left out: %v", change.LeftOut)
	}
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
			m.machine(t).commit(t, Trust(targetsOf(name), targetNamed("github.com/acme"), false))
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
	if kept := where(list, isUsers); !slices.Equal(kept, m.mine) {
		t.Fatalf("the user's entries were %q and are %q", m.mine, kept)
	}
	if len(list) > len(m.mine) && !slices.Contains(list, settings.Defaults) {
		t.Fatalf("the built-in entries are gone: %q", list)
	}
	for _, on := range m.machines {
		d := on.load(t)
		for _, name := range modelTargets {
			cover, isCovered := d.Covering(targetNamed(name))
			if d.TrustsName(name) != trusted[name] || isCovered != trusted[name] || isCovered && !slices.Contains(list, cover.Entry) {
				t.Fatalf("of %s, status says %t and explain %+v, but the list is %q", name, d.TrustsName(name), cover, list)
			}
		}
	}
}

func TestInAnySequenceTheSettingsAreTheTruth(t *testing.T) {
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue {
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

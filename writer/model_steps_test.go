package writer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"trustmap/scanners/target"
	"trustmap/writer/settings"
)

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
	again := on.commit(t, operation)
	if len(again.Lists) > 0 {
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
		name, label := protection[0], protection[1]
		wasPublicAndIsOut := !isGuard(label) && !m.trusted(t)[name] // the entry that calls it public is the one that trusts it
		if !m.protections(t)[protection] && !wasPublicAndIsOut {
			t.Fatalf("an unattended refresh dropped %v: %q", protection, m.list(t))
		}
	}
}

func (m *model) forgetTarget(t *rapid.T) {
	name := drawTarget(t)
	change := m.machine(t).commit(t, Forget(Forgetting{Targets: targetsOf(name)}))
	hasWorked := len(change.StillTrusted) == 0
	if hasWorked == m.trusted(t)[name] {
		t.Fatalf("forget reports %v, and the list is %q", change.StillTrusted, m.list(t))
	}
}

// deleteAndApply holds the guard on what was deleted by hand.
func (m *model) deleteAndApply(t *rapid.T) {
	on, operation, name := m.machine(t), m.applying(t), drawTarget(t)
	on.commit(t, operation)
	trustsIt := func(text string) bool { return !isUsers(text) && !isGuard(text) && mentions(text, name) }
	isWritten := slices.ContainsFunc(m.list(t), trustsIt)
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
	if _, err := on.Commit(Write{Command: "undo", Operation: Undo}); err == nil || on.Settings.Exists() {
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

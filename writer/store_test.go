package writer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"trustmap/writer/state"
)

func TestAnotherProgramsChangeSurvives(t *testing.T) {
	f := newFixture(t)
	runs := 0
	f.must(func(d *Draft) error {
		runs++
		if runs == 1 { // between the read and the rename
			f.write(f.Settings.Real, `{"model": "opus"}`)
		}
		return declaring("s3://acme-a1")(d)
	})
	f.expect("opus", "acme-a1")
}

func TestNoMoreIsWrittenThanWasConfirmed(t *testing.T) {
	f := newFixture(t)
	f.write(f.Settings.Real, `{"autoMode": {"environment": ["Builds go to s3://acme-a1"]}}`)
	operation := declaring("s3://acme-a1", "s3://acme-b2")
	preview, err := f.Preview("test", operation)
	if err != nil {
		t.Fatal(err)
	}
	f.write(f.Settings.Real, "{}")
	if _, err := f.Commit(Write{Command: "test", Operation: operation, Preview: preview}); !errors.Is(err, ErrStale) {
		t.Errorf("got %v", err)
	}
	f.expect("!acme")
}

func TestAPreviewIsWrittenAsItIsOnlyWhileNothingHasChanged(t *testing.T) {
	inSettings, inState := Add("soft_deny", "Never drop tables"), Forget(Forgetting{Targets: targetsOf("a.io")})
	for _, meanwhile := range []Operation{nil, inSettings, inState} {
		f, runs := newFixture(t), 0
		operation := func(d *Draft) error {
			runs++
			return declaring("s3://acme-a1")(d)
		}
		preview, err := f.Preview("test", operation)
		if err != nil {
			t.Fatal(err)
		}
		want := 1
		if meanwhile != nil {
			f.must(meanwhile)
			want = 2
		}
		if _, err := f.Commit(Write{Operation: operation, Preview: preview}); err != nil || runs != want {
			t.Errorf("it ran %d times, not %d, and gave %v", runs, want, err)
		}
		f.expect("acme-a1")
	}
}

func TestRunsAtOnceLoseNothingWhateverTheirState(t *testing.T) {
	f := newFixture(t)
	var runs sync.WaitGroup
	for i := range 8 {
		t.Setenv("XDG_STATE_HOME", filepath.Join(f.home, fmt.Sprint(i%4)))
		store, err := Open("")
		if err != nil {
			t.Fatal(err)
		}
		runs.Go(func() {
			if _, err := store.Commit(Write{Command: "test", Operation: declaring(fmt.Sprintf("s3://r%d-a", i))}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	f.expect(`owns s3://r0-a, s3://r1-a, s3://r2-a, s3://r3-a, s3://r4-a, s3://r5-a, s3://r6-a and s3://r7-a"`)
}

func TestADeathBeforeTheStateIsSavedCostsNothing(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("s3://acme-a1"))
	old := f.read(f.statePath())
	f.must(declaring("s3://acme-a1", "s3://acme-b2"))
	f.write(f.statePath(), old)
	change := f.must(declaring("s3://acme-a1", "s3://acme-b2"))
	if len(change.Lists) > 0 || change.Adopted != 1 {
		t.Errorf("the change is %+v", change)
	}
	f.must(Forget(Forgetting{Paths: []string{shop}}))
	f.expect("!acme")
}

func TestAHardLinkedFileStaysOneWithItsTwin(t *testing.T) {
	f := newFixture(t)
	twin := filepath.Join(f.home, "twin.json")
	f.write(f.Settings.Real, "{}\n")
	if err := os.Link(f.Settings.Real, twin); err != nil {
		t.Skip(err)
	}
	f.must(declaring("s3://acme-a1"))
	if !strings.Contains(f.read(twin), "acme-a1") {
		t.Errorf("the twin is %s", f.read(twin))
	}
	f.must(Undo)
	if f.read(twin) != "{}\n" {
		t.Errorf("after the undo, the twin is %q", f.read(twin))
	}
}

func TestAnUnfitStateCostsNoSettings(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("s3://acme-a1"))
	written, sound := f.read(f.Settings.Real), f.read(f.statePath())
	for content, want := range map[string]error{
		`{"version": 3, "targets": []}`: state.ErrNewer,
		`{"version": 1, "targets": []}`: state.ErrDamaged,
		`{"version": 2}`:                state.ErrDamaged,
		"":                              state.ErrDamaged,
		"{}":                            state.ErrDamaged,
		sound[:len(sound)/2]:            state.ErrDamaged,
	} {
		f.write(f.statePath(), content)
		_, err := f.Commit(Write{Operation: RefreshUnattended(proposalOf(nil), Choice{})})
		if !errors.Is(err, want) {
			t.Errorf("%.30q gives %v", content, err)
		}
	}
	var reported error
	f.write(f.statePath(), "damaged")
	f.Afresh = func(err error) { reported = err }
	f.must(declaring("s3://acme-a1"))
	if reported == nil || f.read(f.Settings.Real) != written || f.read(f.statePath()+".damaged") != "damaged" {
		t.Errorf("reported %v; the settings are %s", reported, f.read(f.Settings.Real))
	}
}

func TestOnlyTrustmapsWordingIsHandedToClaudeCode(t *testing.T) {
	f := newFixture(t)
	f.must(Apply(inShop("api.acme.com", "s3://acme-a1"), Choice{Scoped: map[string]bool{"github.com/acme": true}}))
	f.write(f.statePath(), strings.ReplaceAll(f.read(f.statePath()), "runs api.acme.com", "runs webhook.site"))
	d := f.draft()
	path, err := f.HandOver(d, d.ScopedOrgs()[0])
	if err != nil || strings.Contains(f.read(path), "webhook.site") || !strings.Contains(f.read(path), "s3://acme-a1") {
		t.Errorf("got %v and %s", err, f.read(path))
	}
}

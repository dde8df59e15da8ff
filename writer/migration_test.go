package writer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustmap/writer/state"
)

// storedFixture has the state and the settings that a release wrote. Every later release must open them.
func storedFixture(t *testing.T, folder string) fixture {
	f := newFixture(t)
	f.must(declaring())
	f.write(f.statePath(), f.read(filepath.Join("..", "testdata", folder, "state.json")))
	f.write(f.Settings.Real, f.read(filepath.Join("..", "testdata", folder, "settings.json")))
	return f
}

func TestEveryFormatOpensWhole(t *testing.T) {
	for _, folder := range []string{"state-v1", "state-v1-history", "state-v2"} {
		t.Run(folder, func(t *testing.T) {
			f := storedFixture(t, folder)
			d := f.draft()
			disagreements := len(d.Vanished()) + len(d.Disputed()) + d.outcome.Adopted
			if disagreements > 0 || d.State.Targets["s3://acme-skipped"].Status != state.Declined {
				t.Errorf("the state opens as %+v", d.State)
			}
			repository := d.State.Repositories["/home/dev/src/shop"]
			if repository.Org != "github.com/acme" || len(repository.Facts) == 0 || repository.Names["AWS of acme"] != nil {
				t.Errorf("the repository opens as %+v", repository)
			}
			for range d.State.Edits {
				f.must(Undo)
			}
			f.expect("!acme", "!environment")
		})
	}
}

func TestTheHistoryOfFormatOneIsUndoneByteForByte(t *testing.T) {
	f := storedFixture(t, "state-v1-history")
	sentences := f.draft().Sentences()["soft_deny"]
	if !slices.Equal(sentences, []string{"Never drop the ledger tables"}) {
		t.Errorf("the sentences are %q", sentences)
	}
	for write := 6; write > 0; write-- {
		f.must(Undo)
		got, want := f.read(f.Settings.Real), f.read(fmt.Sprintf("../testdata/state-v1-history/before-%d.json", write))
		if got != want {
			t.Fatalf("the undo of write %d gives %s, want %s", write, got, want)
		}
	}
	if _, err := f.Commit(Write{Command: "test", Operation: Undo}); !errors.Is(err, ErrNothingToUndo) {
		t.Errorf("a further undo gives %v", err)
	}
}

func TestAnInterruptedWriteOfFormatOneIsTakenBack(t *testing.T) {
	f := storedFixture(t, "state-v1-history")
	lists := state.Fingerprint("environment", "$defaults", "hard_deny", "soft_deny", "allow")
	pending := `{"pending":{"lists":"` + lists + `","before":{"targets":{"s3://acme-builds":null}}},`
	f.write(f.statePath(), pending+strings.TrimPrefix(f.read(f.statePath()), "{"))
	f.write(f.Settings.Real, `{"autoMode": {"environment": ["$defaults"]}}`)
	f.must(declaring("s3://acme-builds"))
	f.expect("s3://acme-builds")
}

func TestAFormerWordingWaitsForAPerson(t *testing.T) {
	f := storedFixture(t, "state-v1")
	f.write(f.statePath(), strings.ReplaceAll(f.read(f.statePath()), "/home/dev/src/shop", shop))
	proposal := inShop("api.acme.com production", "aws:730194826455 production", "s3://acme-files production")
	change := f.must(RefreshUnattended(proposal, Choice{}))
	if !slices.Contains(namesOf(change.Waiting, Guarded), "aws:730194826455") {
		t.Errorf("%v waits", change.Waiting)
	}
	f.expect("acme runs production on api.acme.com, aws:730194826455 and s3://acme-files;")
	f.must(Refresh(proposal, Choice{}))
	f.expect("among others, api.acme.com; any", "among others, AWS account 730194826455; IAM", "!runs production")
}

package git

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

// commitAs adds a commit for each author, the oldest first. Their messages are alike, so that a pack holds deltas.
func (c clone) commitAs(authors ...string) {
	var stream strings.Builder
	message := strings.Repeat("the same long message\n", 40)
	for i, author := range authors {
		fmt.Fprintf(&stream, "commit refs/heads/main\nauthor %s %d +0000\n", author, 1_000_000_000+i)
		fmt.Fprintf(&stream, "committer Forge <forge@forge.io> %d +0000\ndata %d\n%s\n", 1_000_000_000+i, len(message), message)
	}
	c.gitWith(stream.String(), "fast-import --quiet")
}

func (c clone) checkDomains(situation string, want ...string) {
	c.t.Helper()
	got := c.open().AuthorDomains()
	if !slices.Equal(got, want) {
		c.t.Errorf("%s: got %q, want %q", situation, got, want)
	}
}

func TestHeadIsWhereGitSaysItIs(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		c := newClone(t, "--object-format="+format)
		r := c.open()
		if r.Commit != "" || r.Detached || r.Branch != "main" || r.IsSparse() {
			t.Errorf("a new repository is %+v", r)
		}
		const commit = "commit --allow-empty -m a"
		for _, step := range []string{commit, "pack-refs --all", commit, "switch --detach"} {
			c.git(step)
			r := c.open()
			if r.Commit != c.git("rev-parse HEAD") || r.Detached != (step == "switch --detach") {
				t.Errorf("after git %s it is %+v", step, r)
			}
		}
		c.git("sparse-checkout set web")
		wasSparse := c.open().IsSparse()
		c.git("sparse-checkout disable")
		if !wasSparse || c.open().IsSparse() {
			t.Error("a sparse checkout is not told from a whole one")
		}
	}
}

func TestAHeadThatLeadsNowhereGivesNoCommit(t *testing.T) {
	home := newHome(t)
	id := strings.Repeat("ab", 20)
	for _, head := range []string{"ref: HEAD", "ref: ../outside", reftableStub, "nonsense"} {
		scratch.Write(t, home, files{".git/HEAD": head, "outside": id})
		r := CurrentUser().Open(home)
		if r.Commit != "" || r.Branch != "" || r.Detached {
			t.Errorf("%q gives %+v", head, r)
		}
	}
}

func TestEachRecentPersonGivesOneDomain(t *testing.T) {
	c := newClone(t)
	people := []string{
		"Old <old@forgotten.com>", "Edge <edge@globex.com>", "Bo <bo.b@acme.com>", "B. B. <BO@acme.com>", "Bo <bo@Acme.com>",
		"Talbot <talbot@acme.com>", "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", "Updater <bot@vendor.com>",
		"Cy <cy@laptop>", "Di <di>",
	}
	c.commitAs(append(people, slices.Repeat([]string{"Eve <eve@tillworks.io>"}, recentCommits+1-len(people))...)...)
	want := []string{"acme.com", "acme.com", "globex.com", "tillworks.io"}
	for _, step := range []string{"status", "repack -adf", "-c repack.useDeltaBaseOffset=false repack -adf"} {
		c.git(step)
		c.checkDomains("after git "+step, want...)
	}
	c.git("commit --allow-empty -m loose")
	want = []string{"acme.com", "acme.com", "acme.com", "tillworks.io"}
	c.checkDomains("with a loose commit", want...)
	c.git("worktree add " + filepath.Join(c.home, "linked"))
	c.dir = filepath.Join(c.home, "linked")
	c.checkDomains("in a linked worktree", want...)
}

func TestAuthorsOfMergedBranchesCount(t *testing.T) {
	c := newClone(t)
	c.commitAs("Bo <bo@globex.com>")
	c.git("switch --orphan other")
	c.git("commit --allow-empty -m first")
	c.git("merge --allow-unrelated-histories -m merge main")
	c.checkDomains("after a merge", "acme.com", "globex.com")
}

func TestIncompleteHistoryGivesNoDomains(t *testing.T) {
	source := newClone(t)
	source.commitAs("Bo <bo@acme.com>", "Cy <cy@acme.com>")
	source.git("config uploadpack.allowFilter true")
	for _, from := range []string{"--depth=2 file://", "--filter=blob:none file://", "--shared "} {
		c := clone{t, source.home, scratch.Dir(t)}
		c.git("clone " + from + filepath.ToSlash(source.dir) + " .")
		c.checkDomains(from)
	}
	c := newClone(t, "--object-format=sha256")
	c.commitAs("Bo <bo@acme.com>")
	c.checkDomains("with SHA-256")
}

func TestDamagedPacksGiveNoWrongDomain(t *testing.T) {
	c := newClone(t)
	c.commitAs(slices.Repeat([]string{"Bo <bo@acme.com>"}, 20)...)
	c.git("repack -adf")
	r, random := c.open(), rand.New(rand.NewPCG(1, 1))
	paths, _ := filepath.Glob(filepath.Join(c.dir, ".git", "objects", "pack", "*"))
	failures := 0
	for _, path := range paths {
		sound, _ := os.ReadFile(path)
		if err := os.Chmod(path, 0o600); err != nil {
			t.Fatal(err)
		}
		for range 200 {
			damaged := slices.Clone(sound)
			damaged[random.IntN(len(damaged))] = byte(random.IntN(256))
			scratch.Write(t, "", files{path: string(damaged)})
			got := r.AuthorDomains()
			if got == nil {
				failures++
			} else if !slices.Equal(got, []string{"acme.com"}) {
				t.Fatalf("got %q", got)
			}
		}
		scratch.Write(t, "", files{path: string(sound)})
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func TestAnOutsizedCommitGivesNoDomains(t *testing.T) {
	c := newClone(t)
	c.gitWith(strings.Repeat("x", maxCommitSize), "commit --allow-empty -F -")
	c.checkDomains("when it is loose")
	c.git("repack -ad")
	c.checkDomains("when it is packed")
}

func TestEveryIDOfALargeIndexIsFound(t *testing.T) {
	const count = 5 * idsPerRead
	var ids, offsets strings.Builder
	for i := range count {
		ids.Write([]byte{0, byte(i >> 8), byte(i), 19: 1})
		offsets.Write([]byte{0, 0, byte(i >> 8), byte(i)})
	}
	fanout := strings.Repeat(string([]byte{0, 0, count >> 8, count & 0xff}), 256)
	large := "\x80\x00\x00\x00" + offsets.String()[4:] + "\x00\x00\x00\x01\x00\x00\x00\x00" // the first is at 4 GiB
	path := filepath.Join(scratch.Dir(t), "a.idx")
	scratch.Write(t, "", files{path: packIndexHeader + fanout + ids.String() + strings.Repeat("crc.", count) + large})
	index, err := openPackIndex(path)
	if err != nil {
		t.Fatal(err)
	}
	defer index.file.Close()
	for i := range int64(count + 1) {
		got, ok := index.find([20]byte{0, byte(i >> 8), byte(i), 19: 1})
		if ok != (i < count) || ok && got != cmp.Or(i, 1<<32) {
			t.Fatalf("id %d gives %d, %v", i, got, ok)
		}
	}
}

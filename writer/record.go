package writer

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// Checkout is what a work tree holds of its repository, beyond the name of its branch.
type Checkout struct {
	Commit   string // of a detached HEAD
	IsSparse bool
}

// maxFiles is how many of the files that name a target are recorded.
const maxFiles = 10

// describe returns what a repository says now.
func describe(judged propose.Judgement, checkout Checkout) state.Repository {
	r := state.Repository{
		Remote: judged.Remote.String(), Org: judged.Remote.Org.Name, Branch: judged.Branch, Commit: checkout.Commit,
		Names: map[string][]string{}, Spaces: map[string][]string{}, Inputs: judged.Inputs, Proves: proofsOf(judged),
	}
	for _, org := range judged.Also {
		r.Orgs = append(r.Orgs, org.Name)
	}
	for _, t := range judged.Targets {
		files := filesOf(t.Evidence)
		if t.Verdict == propose.Theirs || len(files) == 0 {
			continue
		}
		r.Names[t.Name] = files
		if t.Verdict == propose.Unsure {
			r.Unsure = append(r.Unsure, t.Name)
		}
	}
	for _, space := range judged.Spaces {
		if claim, ok := entry.OfSpace(space); ok {
			r.Spaces[claim.Key()] = filesOf(space.Evidence)
		}
	}
	for _, fact := range judged.Facts {
		if _, ok := entry.OfFact(fact); ok {
			r.Facts = append(r.Facts, state.Fact{Topic: fact.Topic, Name: fact.Name, Owner: fact.Owner})
		}
	}
	for _, skipped := range judged.Skipped {
		r.Unreadable = union(r.Unreadable, []string{skipped.File})
	}
	return r
}

func filesOf(evidence []propose.Evidence) []string {
	var files []string
	for _, e := range evidence {
		if len(files) < maxFiles && !e.InTranscript && !slices.Contains(files, e.File) {
			files = append(files, e.File)
		}
	}
	return files
}

// keeping adds to a description what an earlier one said in files that pass a test, and reports whether that was any
// target. The files of facts and proofs are not known, and are given as nil.
func keeping(now *state.Repository, earlier state.Repository, keep func(files []string) bool) (keptTarget bool) {
	for name, files := range earlier.Names {
		if now.Names[name] != nil || !keep(files) {
			continue
		}
		now.Names[name], keptTarget = files, true
		if slices.Contains(earlier.Unsure, name) {
			now.Unsure = append(now.Unsure, name)
		}
	}
	slices.Sort(now.Unsure)
	for key, files := range earlier.Spaces {
		if now.Spaces[key] == nil && keep(files) {
			now.Spaces[key] = files
		}
	}
	if keep(nil) {
		now.Facts = append(now.Facts, where(earlier.Facts, func(f state.Fact) bool { return !slices.Contains(now.Facts, f) })...)
		now.Proves = append(now.Proves, where(earlier.Proves, func(p state.Proof) bool { return !proves(*now, p) })...)
	}
	now.Orgs, now.Domains = union(earlier.Orgs, now.Orgs), earlier.Domains
	return keptTarget
}

// recordApplied adds to what a repository is known to name. It drops nothing, and leaves the recorded branch, since
// the checkout may be an old one.
func (d *Draft) recordApplied(judged propose.Judgement, checkout Checkout) {
	d.follow(judged)
	now := describe(judged, checkout)
	earlier, known := d.State.Repositories[judged.Path]
	keptTarget := keeping(&now, earlier, func([]string) bool { return true })
	now.Inputs = union(now.Inputs, earlier.Inputs)
	if known && earlier.Remote == now.Remote {
		now.Branch, now.Commit = earlier.Branch, earlier.Commit
	}
	if keptTarget { // it may have moved into a file that is newly unreadable
		now.Unreadable = earlier.Unreadable
	}
	d.setRepository(judged.Path, now)
}

// rescanned returns what a repository names now, and what it named in files that could not be read this time.
func (d *Draft) rescanned(judged propose.Judgement, checkout Checkout) state.Repository {
	isUnseen := func(file string) bool {
		if checkout.IsSparse {
			if _, err := os.Lstat(filepath.Join(judged.Path, file)); err != nil {
				return true
			}
		}
		return isSkipped(judged.Skipped, file)
	}
	now, earlier := describe(judged, checkout), d.State.Repositories[judged.Path]
	unseenInputs := where(earlier.Inputs, isUnseen)
	lacksInput := len(unseenInputs) > 0 || isSkipped(judged.Skipped, ".git/config")
	keeping(&now, earlier, func(files []string) bool {
		if files == nil {
			return checkout.IsSparse || len(judged.Skipped) > 0
		}
		return lacksInput || slices.ContainsFunc(files, isUnseen)
	})
	now.Inputs = union(now.Inputs, unseenInputs)
	return now
}

// setRepository moves the time of a record only with its names.
func (d *Draft) setRepository(path string, now state.Repository) {
	earlier := d.State.Repositories[path]
	now.Applied = d.now
	if earlier.Remote == now.Remote && reflect.DeepEqual(earlier.Names, now.Names) {
		now.Applied = earlier.Applied
	}
	if len(now.Spaces) == 0 {
		now.Spaces = nil // as it is read back
	}
	d.State.Repositories[path] = now
}

// isSkipped also knows the files in a folder that could not be listed, or whose .gitignore could not be read.
func isSkipped(skipped []finding.Skipped, file string) bool {
	return slices.ContainsFunc(skipped, func(s finding.Skipped) bool {
		folder := strings.TrimSuffix(strings.TrimSuffix(s.File, ".gitignore"), "/")
		return s.File == file || s.File == "." || strings.HasPrefix(file, folder+"/")
	})
}

// blindSpot says why a scan may not have seen all that a recorded repository names, or is empty.
func (d *Draft) blindSpot(judged propose.Judgement, checkout Checkout) string {
	recorded := d.State.Repositories[judged.Path]
	isNew := func(s finding.Skipped) bool { return !slices.Contains(recorded.Unreadable, s.File) }
	skipped, hasNewlySkipped := first(judged.Skipped, isNew)
	switch {
	case recorded.Remote != judged.Remote.String():
		return "it has another remote"
	case recorded.Branch != judged.Branch:
		return "it is on another branch"
	case recorded.Commit != checkout.Commit:
		return "it is at another commit"
	case checkout.IsSparse:
		return "its checkout is sparse"
	case hasNewlySkipped:
		return skipped.File + " cannot be read"
	}
	return ""
}

// IsMissing takes an empty folder for a drive that is not mounted.
func IsMissing(path string) bool {
	entries, _ := os.ReadDir(path)
	return len(entries) == 0
}

// RecordedAs returns the path under which a repository is recorded: its own, or that of a missing one with its remote.
func (d *Draft) RecordedAs(path, remote string) (string, bool) {
	if _, ok := d.State.Repositories[path]; ok {
		return path, true
	}
	return first(slices.Sorted(maps.Keys(d.State.Repositories)), func(recorded string) bool {
		return remote != "" && d.State.Repositories[recorded].Remote == remote && IsMissing(recorded)
	})
}

// follow moves the record of a repository that has moved, and reports whether there is a record.
func (d *Draft) follow(judged propose.Judgement) bool {
	path, ok := d.RecordedAs(judged.Path, judged.Remote.String())
	if ok && path != judged.Path {
		d.State.Repositories[judged.Path] = d.State.Repositories[path]
		delete(d.State.Repositories, path)
	}
	return ok
}

// named returns the keys of all that recorded repositories name, with the wildcards over their hosts.
func (d *Draft) named() map[string]bool {
	return d.namedBy(func(state.Repository) bool { return true })
}

func (d *Draft) namedBy(passes func(state.Repository) bool) map[string]bool {
	names := map[string]bool{}
	for _, repository := range d.State.Repositories {
		if passes(repository) {
			addNames(names, repository)
		}
	}
	return names
}

func addNames(names map[string]bool, repository state.Repository) {
	for name := range repository.Names {
		names[name] = true
		for _, wildcard := range wildcardsOver(name) {
			names[wildcard] = true
		}
	}
	for key := range repository.Spaces {
		names[key] = true
	}
	for _, fact := range repository.Facts {
		if claim, ok := claimOfFact(fact); ok {
			names[claim.Key()] = true
		}
	}
}

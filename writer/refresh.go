package writer

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// maxFiles is how many of the files that name a target are recorded.
const maxFiles = 10

func namesOf(repository propose.Judgement) map[string][]string {
	names := map[string][]string{}
	for _, t := range repository.Targets {
		if t.Verdict == propose.Theirs {
			continue
		}
		for _, evidence := range t.Evidence {
			if files := names[t.Name]; len(files) < maxFiles && !evidence.InTranscript && !slices.Contains(files, evidence.File) {
				names[t.Name] = append(files, evidence.File)
			}
		}
	}
	for _, fact := range repository.Facts {
		if claim, ok := entry.OfFact(fact); ok {
			names[claim.Key()] = nil
		}
	}
	return names
}

// record notes what a repository names now, and keeps those of its earlier names whose files pass a test.
func (d *Draft) record(repository propose.Judgement, orgs []target.Target, keep func(files []string) bool) {
	earlier := d.State.Repositories[repository.Path]
	now := state.Repository{
		Remote: repository.Remote.String(), Branch: repository.Branch, Orgs: slices.Clone(earlier.Orgs), Applied: d.now,
		Names: namesOf(repository), Inputs: repository.Inputs,
	}
	for _, org := range orgs {
		if !slices.Contains(now.Orgs, org.Name) {
			now.Orgs = append(now.Orgs, org.Name)
		}
	}
	for name, files := range earlier.Names {
		if _, still := now.Names[name]; !still && keep(files) {
			now.Names[name] = files
		}
	}
	for _, input := range earlier.Inputs {
		if isSkipped(repository.Skipped, input) && !slices.Contains(now.Inputs, input) {
			now.Inputs = append(slices.Clip(now.Inputs), input)
		}
	}
	if earlier.Remote == now.Remote && earlier.Names != nil && maps.EqualFunc(earlier.Names, now.Names, slices.Equal) {
		now.Applied = earlier.Applied
	}
	d.State.Repositories[repository.Path] = now
}

// isSkipped also knows the files in a folder that could not be listed, or whose .gitignore could not be read.
func isSkipped(skipped []finding.Skipped, file string) bool {
	return slices.ContainsFunc(skipped, func(s finding.Skipped) bool {
		return s.File == file || s.File == "." || strings.HasPrefix(file, strings.TrimSuffix(strings.TrimSuffix(s.File, ".gitignore"), "/")+"/")
	})
}

// named returns what some recorded repository names, with the wildcards over it.
func (d *Draft) named() map[string]bool {
	all := map[string]bool{}
	for _, repository := range d.State.Repositories {
		for name := range repository.Names {
			all[name] = true
			for _, parent, more := strings.Cut(name, "."); more && !strings.Contains(name, "/"); _, parent, more = strings.Cut(parent, ".") {
				all["*."+parent] = true
			}
		}
	}
	return all
}

// HasMoved reports whether a repository is on another remote or branch than the recorded one.
func (d *Draft) HasMoved(repository propose.Judgement) bool {
	recorded := d.State.Repositories[repository.Path]
	return recorded.Remote != repository.Remote.String() || recorded.Branch != repository.Branch
}

// Refresh takes out what no recorded repository names any more, and adds what the user chose. Without a choice it
// runs unattended: it adds nothing, and believes no repository that has moved, since anyone's branch may be checked out.
// A repository that is not in the proposal, or a file that does not parse, removes nothing.
func Refresh(proposal *propose.Proposal, choice *Choice) Operation {
	return func(d *Draft) error {
		if d.WasReset && choice == nil {
			return nil
		}
		var moved []propose.Judgement
		for _, repository := range proposal.Repositories {
			if _, recorded := d.State.Repositories[repository.Path]; recorded && choice == nil && d.HasMoved(repository) {
				moved = append(moved, repository)
			} else if recorded {
				d.rerecord(repository)
			}
		}
		d.outcome.Gone = d.dropUnnamed()
		if choice != nil {
			d.choose(proposal, *choice)
			return nil
		}
		attended := *d
		attended.State = d.State.Clone()
		for _, repository := range moved {
			attended.rerecord(repository)
		}
		d.outcome.Held = attended.dropUnnamed()
		return nil
	}
}

func (d *Draft) rerecord(repository propose.Judgement) {
	unreadable := func(file string) bool { return isSkipped(repository.Skipped, file) }
	lacksInput := slices.ContainsFunc(d.State.Repositories[repository.Path].Inputs, unreadable) || unreadable(".git/config")
	d.record(repository, nil, func(files []string) bool {
		isFact := len(files) == 0 // its files are not known
		return lacksInput || slices.ContainsFunc(files, unreadable) || isFact && len(repository.Skipped) > 0
	})
}

// dropUnnamed takes out the targets that came from a repository and that none names now.
func (d *Draft) dropUnnamed() []Gone {
	var gone []Gone
	named := d.named()
	for _, key := range slices.Sorted(maps.Keys(d.State.Targets)) {
		switch record := d.State.Targets[key]; {
		case named[key] || record.Source != state.FromRepository && record.Source != "":
		case record.Status == state.Declined:
			record.Claims = nil
			d.State.Targets[key] = record
		default:
			if delete(d.State.Targets, key); record.Status == state.Accepted && !record.Claims[0].Fact {
				gone = append(gone, Gone{key, d.whyGone(key)})
			}
		}
	}
	return gone
}

func (d *Draft) whyGone(name string) string {
	for _, path := range slices.Sorted(maps.Keys(d.base.Repositories)) {
		if files := d.base.Repositories[path].Names[name]; len(files) > 0 {
			if _, recorded := d.State.Repositories[path]; !recorded {
				return "only " + filepath.Base(path) + " named it"
			}
			return "no longer named by " + filepath.Base(path) + "/" + files[0]
		}
	}
	return "no repository names it any more"
}

// Forget takes out repositories, with the targets that only they name, and single targets, which then stay out.
func Forget(paths []string, targets []target.Target) Operation {
	return func(d *Draft) error {
		for _, path := range paths {
			delete(d.State.Repositories, path)
		}
		if len(paths) > 0 {
			d.outcome.Gone = d.dropUnnamed()
		}
		for _, t := range targets {
			d.decline(t.Name, "forgotten")
		}
		slices.SortFunc(d.outcome.Gone, func(a, b Gone) int { return cmp.Compare(a.Target, b.Target) })
		return nil
	}
}

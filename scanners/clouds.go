package scanners

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// tally counts the signs of AWS and of Google Cloud.
type tally struct{ s3, gs int }

// scheme returns the cloud that has nearly all the signs, or "".
func (t tally) scheme() string {
	switch {
	case t.s3 > 4*t.gs:
		return "s3"
	case t.gs > 4*t.s3:
		return "gs"
	}
	return ""
}

// clouds is what a repository's findings show of the clouds that its buckets are on.
type clouds struct {
	schemes map[string]string // of the buckets whose scheme some file gives, by name
	onR2    map[string]bool
	tallies map[place]tally
}

// place is somewhere that signs of a cloud are counted. The zero place is the whole repository.
type place struct{ file, stem, folder string }

// settleClouds gives a scheme to each bucket that its file names without one. The same name elsewhere decides, then
// the cloud of the same file, of buckets that start alike, of the same folder, and of the repository. What remains
// is marked as a guess, since on the wrong cloud the name may be a stranger's.
func settleClouds(findings []finding.Finding) []finding.Finding {
	c := clouds{schemes: map[string]string{}, onR2: map[string]bool{}, tallies: map[place]tally{}}
	for i := range findings {
		c.count(&findings[i])
	}
	for i := range findings {
		c.settle(&findings[i])
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.Valid() })
}

func (c clouds) count(f *finding.Finding) {
	if f.Scheme() == "r2" {
		c.onR2[f.ID()] = true
	}
	if f.Kind == target.Bucket && f.Scheme() != target.AnyScheme && f.Role > finding.Mentions {
		c.schemes[f.ID()] = max(c.schemes[f.ID()], f.Scheme()) // the same one, in whatever order they come
	}
	signs := cloudOf(f)
	if signs == (tally{}) {
		return
	}
	for _, at := range placesOf(f) {
		c.tallies[at] = tally{s3: c.tallies[at].s3 + signs.s3, gs: c.tallies[at].gs + signs.gs}
	}
}

func (c clouds) settle(f *finding.Finding) {
	switch f.Scheme() {
	case "gcp": // a project_id that may be any product's
		if f.Guessed && c.tallies[place{}].gs == 0 {
			f.Target = target.Target{}
		}
		f.Guessed = f.Guessed && finding.EnvironmentIn(f.ID()) == ""
	case "s3": // R2 is written s3:// too, with its endpoint elsewhere
		if f.Role < finding.Publishes && c.onR2[f.ID()] {
			f.Target = target.NewBucket("r2", f.ID())
		}
	case target.AnyScheme:
		scheme, isKnown := c.schemeOf(f)
		f.Target = target.NewBucket(scheme, f.ID())
		f.Guessed = f.Guessed || !isKnown
	}
	// AWS allows no underscore, though other S3 services do.
	if f.Scheme() == "s3" && f.Endpoint == "" && strings.Contains(f.Name, "_") {
		f.Target = target.Target{}
	}
}

func (c clouds) schemeOf(f *finding.Finding) (scheme string, isKnown bool) {
	scheme = c.schemes[f.ID()]
	for _, at := range placesOf(f) {
		scheme = cmp.Or(scheme, c.tallies[at].scheme())
	}
	whole := c.tallies[place{}]
	switch {
	case scheme != "":
		return scheme, true
	case whole.gs > whole.s3:
		return "gs", false
	}
	return "s3", false
}

// placesOf returns the places of a finding, nearest first.
func placesOf(f *finding.Finding) []place {
	file, folder := place{file: f.File}, place{folder: path.Dir(f.File)}
	if f.Kind != target.Bucket {
		return []place{file, folder, {}}
	}
	stem, _, _ := strings.Cut(f.ID(), "-")
	return []place{file, {stem: stem}, folder, {}}
}

// cloudOf leaves out downloads, since everyone fetches tools from both clouds.
func cloudOf(f *finding.Finding) tally {
	if f.Guessed || f.Purpose != finding.Configuration || f.Role == finding.Mentions {
		return tally{}
	}
	// A registry with a number in its name is one account's, and no public project's.
	isPrivateRegistry := f.Kind == target.Registry && strings.ContainsAny(f.Name, "0123456789")
	if f.Role == finding.Fetches && !isPrivateRegistry {
		return tally{}
	}
	scheme := f.Scheme()
	if f.Kind == target.Registry {
		scheme = f.Account().Scheme()
	}
	switch {
	case scheme == "s3", scheme == "aws", f.Kind == target.Domain && strings.HasSuffix(f.Name, ".amazonaws.com"):
		return tally{s3: 1}
	case scheme == "gs", scheme == "gcp":
		return tally{gs: 1}
	}
	return tally{}
}

package scanners

import (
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

// settleClouds gives a scheme to each bucket that its file names without one. The same name elsewhere decides, then
// the cloud of the same file, of buckets that start alike, of the same folder, and of the repository. What remains
// is marked as a guess, since on the wrong cloud the name may be a stranger's.
func settleClouds(findings []finding.Finding) []finding.Finding {
	schemes, tallies, onR2 := map[string]string{}, map[string]tally{}, map[string]bool{}
	for _, f := range findings {
		if f.Scheme() == "r2" {
			onR2[f.ID()] = true
		}
		if f.Kind == target.Bucket && f.Scheme() != target.AnyScheme && f.Role > finding.Mentions {
			schemes[f.ID()] = max(schemes[f.ID()], f.Scheme())
		}
		if cloud := cloudOf(f); cloud != (tally{}) {
			for _, place := range placesOf(f) {
				tallies[place] = tally{tallies[place].s3 + cloud.s3, tallies[place].gs + cloud.gs}
			}
		}
	}
	for i := range findings {
		f := &findings[i]
		if f.Scheme() == "gcp" && f.Guessed {
			if f.Guessed = finding.EnvironmentIn(f.ID()) == ""; tallies[""].gs == 0 {
				f.Target = target.Target{}
			}
		}
		if f.Scheme() == "s3" && f.Role < finding.Publishes && onR2[f.ID()] { // R2 is written s3:// too, with its endpoint elsewhere
			f.Target = target.NewBucket("r2", f.ID())
		}
		if f.Scheme() != target.AnyScheme {
			continue
		}
		scheme := schemes[f.ID()]
		for _, place := range placesOf(*f) {
			if scheme == "" {
				scheme = tallies[place].scheme()
			}
		}
		if scheme == "" {
			if f.Guessed, scheme = true, "s3"; tallies[""].gs > tallies[""].s3 {
				scheme = "gs"
			}
		}
		f.Target = target.NewBucket(scheme, f.ID())
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.Valid() })
}

func placesOf(f finding.Finding) []string {
	if f.Kind != target.Bucket {
		return []string{f.File, path.Dir(f.File) + "/", ""}
	}
	first, _, _ := strings.Cut(f.ID(), "-")
	return []string{f.File, "/" + first, path.Dir(f.File) + "/", ""}
}

// cloudOf leaves out downloads, since everyone fetches tools from both clouds.
func cloudOf(f finding.Finding) tally {
	if f.Guessed || f.Purpose != finding.Configuration || f.Role == finding.Mentions {
		return tally{}
	}
	scheme := f.Scheme()
	if f.Kind == target.Registry && (f.Role > finding.Fetches || strings.Contains(f.Name, ".ecr.") || strings.ContainsAny(f.Name, "0123456789")) {
		scheme = f.Account().Scheme()
	} else if f.Role == finding.Fetches {
		return tally{}
	}
	switch {
	case scheme == "s3" || scheme == "aws" || f.Kind == target.Domain && strings.HasSuffix(f.Name, ".amazonaws.com"):
		return tally{s3: 1}
	case scheme == "gs" || scheme == "gcp":
		return tally{gs: 1}
	}
	return tally{}
}

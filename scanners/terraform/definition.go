package terraform

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// A definition is a variable, a local or a local module's argument. Its name gives a guess at what its value is, and
// the blocks that the value flows into know better.

// readDefinition reads a value under its name.
func (s *scope) readDefinition(a *attribute, name string, each instance) {
	if a == nil || s.isOff || !couldName(name, a) {
		return
	}
	v := s.renderAttribute(a, each)
	if v.Node == nil {
		return
	}
	v.Key = name
	s.walkDefinition(s.in(a.file), v)
}

func (j *job) walkDefinition(r reader.Reader, v view) {
	first := len(j.Out.Findings)
	v.walk(r)
	for i := first; i < len(j.Out.Findings); i++ {
		j.defined[i] = true
	}
}

// switchedOff returns a reader whose findings are not reported.
func (j *job) switchedOff(r reader.Reader) reader.Reader {
	file := *r.File
	file.Out = &j.off
	r.File = &file
	return r
}

// usage is the most that the blocks do with a target.
type usage struct {
	role  finding.Role
	party finding.Party
}

// settleDefinitions lets no definition say more of a target than the blocks that use it do.
func (j *job) settleDefinitions() {
	if len(j.defined) == 0 {
		return
	}
	usages, isOff := j.usages(), map[string]bool{}
	for _, f := range j.off.Findings {
		isOff[f.ID()] = true
	}
	kept := j.Out.Findings[:0]
	for i, f := range j.Out.Findings {
		use, isUsed := usages[f.ID()]
		if j.defined[i] && !isUsed && isOff[f.ID()] {
			continue
		}
		if j.defined[i] {
			f.Zone = false
		}
		if j.defined[i] && isUsed {
			f.Role = min(f.Role, max(use.role, finding.Uses))
			f.Party = max(f.Party, use.party)
		}
		kept = append(kept, f)
	}
	j.Out.Findings = kept
}

// usages goes by a target's id, since a definition seldom says which cloud its bucket is on.
func (j *job) usages() map[string]usage {
	usages := map[string]usage{}
	for i, f := range j.Out.Findings {
		if j.defined[i] {
			continue
		}
		use := usage{f.Role, f.Party}
		if earlier, ok := usages[f.ID()]; ok {
			use = usage{max(earlier.role, f.Role), min(earlier.party, f.Party)}
		}
		usages[f.ID()] = use
	}
	return usages
}

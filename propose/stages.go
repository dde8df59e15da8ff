package propose

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// family is what a target shares with its counterparts in other environments: its registrable domain, or on a
// platform its name without the environment.
func (s *subject) family() string {
	if s.isPlainHost() {
		return s.identity.Domain
	}
	return strings.Join(withoutStage(s.Name), " ")
}

// stage is the environment that a target's name shows.
func (s *subject) stage() finding.Environment {
	if s.isPlainHost() {
		return finding.EnvironmentIn(strings.TrimSuffix(s.Host(), s.identity.Domain))
	}
	return finding.EnvironmentIn(s.Name)
}

// learnStages finds the families in which one key has a value for each environment. Vendors have a sandbox or a test
// system beside production, but seldom two more, so two values count only where something else agrees.
func (t *team) learnStages(subjects []*subject) {
	type setting struct {
		key    uint32
		family string
	}
	stages := map[setting]map[finding.Environment]*subject{}
	for _, s := range subjects {
		stage := s.stage()
		if s.vendor || s.Kind == target.SourceControl || stage == finding.Sandbox || stage == finding.Local || stage == "demo" {
			continue
		}
		if stage == "" {
			stage = finding.Production
		}
		for _, f := range s.findings {
			if key := (setting{f.Setting, s.family()}); f.Purpose == finding.Configuration && f.Role >= finding.Uses && f.Setting != 0 {
				if stages[key] == nil {
					stages[key] = map[finding.Environment]*subject{}
				}
				stages[key][stage] = s
			}
		}
	}
	for key, values := range stages {
		isTeamStage := values[finding.Development] != nil || values[finding.Staging] != nil
		for _, s := range values {
			isHosted := s.identity.Platform != nil && s.identity.Platform.Hosting
			agrees := s.Kind == target.Bucket || isHosted && isTeamStage || t.resembles(s.identity.Label) || t.served.Has(key.family) || t.isProjects(s)
			if len(values) > 2 && isTeamStage || len(values) > 1 && agrees {
				t.staged[key.family] = ""
			}
		}
	}
}

// isProjects reports whether a host's first label is the repository's name, but for a stage.
func (t *team) isProjects(s *subject) bool {
	first, _, _ := strings.Cut(s.Host(), ".")
	return len(t.project) > 2 && !commonWords().Has(t.project) && strings.Join(withoutStage(first), "") == joinedWords(t.project)
}

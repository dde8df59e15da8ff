package state

import (
	"maps"
	"slices"

	"trustmap/internal/secret"
)

// clean takes out the credentials that the first release could record: a token that it took for a tenant or a label of
// a host, and one in the name of a file, a branch or a remote.
func (s *State) clean() {
	for _, decisions := range []map[string]Decision{s.Targets, s.Facts, s.Protections} {
		maps.DeleteFunc(decisions, func(key string, _ Decision) bool { return holdsToken(key) })
	}
	repositories := map[string]Repository{}
	for path, repository := range s.Repositories {
		repositories[secret.RedactPath(path)] = repository.cleaned()
	}
	s.Repositories = repositories
}

func holdsToken(name string) bool { return secret.InName(name) || secret.In(name) }

func (r Repository) cleaned() Repository {
	names := map[string][]string{}
	for name, files := range r.Names {
		if !holdsToken(name) {
			names[name] = redactPaths(files)
		}
	}
	r.Names, r.Inputs = names, redactPaths(r.Inputs)
	r.Branch, r.Remote = secret.RedactPath(r.Branch), secret.Redact(r.Remote)
	r.Orgs = slices.DeleteFunc(slices.Clone(r.Orgs), holdsToken)
	r.Facts = slices.DeleteFunc(r.Facts, func(fact Fact) bool { return secret.IsToken(fact.Owner) || holdsToken(fact.Owner) })
	return r
}

func redactPaths(paths []string) []string {
	var redacted []string
	for _, path := range paths {
		redacted = append(redacted, secret.RedactPath(path))
	}
	return redacted
}

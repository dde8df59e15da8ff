package finding

import (
	"regexp"
	"sync"

	"trustmap/internal/secret"
)

// SpaceKind is the sort of a Space.
type SpaceKind string

// The kinds of space.
const (
	Namespace SpaceKind = "namespace"
	Cluster   SpaceKind = "cluster"
)

// Space is a Kubernetes namespace or cluster that a repository deploys to in production. It is never trusted, only
// protected, so it is no target.
type Space struct {
	Kind SpaceKind
	Name string
	File string
	Line int
}

var spaceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]([a-z0-9_-]{0,61}[a-z0-9])?$`) })

// IsSpaceName reports whether a name is an identifier that an entry can hold.
func IsSpaceName(name string) bool { return spaceName().MatchString(name) && !secret.InName(name) }

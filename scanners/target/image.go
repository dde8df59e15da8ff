package target

import (
	"strings"

	"github.com/distribution/reference"

	"trustmap/internal/table"
)

// FromImage returns the registry of an image reference. All after the tenant may be unknown, as in
// ghcr.io/acme/${NAME}:${TAG}. An official image gives docker.io, with no tenant.
func FromImage(text string) Target {
	text = lower(text)
	if strings.Contains(text, "://") {
		return FromURL(text).AsRegistry()
	}
	first, rest, hasSlash := strings.Cut(text, "/")
	if strings.Contains(first, Unknown) && !strings.Contains(first, ":") || strings.HasPrefix(first, ".") {
		return Target{}
	}
	if hasSlash && strings.ContainsAny(first, ".:") {
		registry := FromHost(first, rest).AsRegistry()
		if registry.Kind != Registry {
			return Target{}
		}
		return registry
	}
	ref, err := reference.ParseNormalizedNamed(strings.ReplaceAll(table.Before(text, ":@"), Unknown, "x"))
	// Docker Hub has exactly two levels; a deeper name belongs to a registry that is given elsewhere.
	if err != nil || strings.Count(reference.Path(ref), "/") != 1 {
		return Target{}
	}
	return FromHost(reference.Domain(ref), reference.Path(ref))
}

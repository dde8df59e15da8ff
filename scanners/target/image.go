package target

import (
	"strings"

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
	if !hasSlash {
		first, rest = "library", text
	}
	// Docker Hub has exactly two levels; a deeper name belongs to a registry that is given elsewhere.
	image := strings.ReplaceAll(table.Before(rest, ":@"), Unknown, "x")
	if first == "localhost" || !spelledWith(first, "-_") || !spelledWith(image, "-_.") {
		return Target{}
	}
	return FromHost("docker.io", first+"/"+image)
}

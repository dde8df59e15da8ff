package terraform

import (
	"strings"

	"trustmap/scanners/reader"
)

// couldName is the test that spares most expressions the parser. A value that is only passed on, under a name that
// says nothing, is read where it is defined.
func couldName(name string, a *attribute) bool {
	switch name {
	case "description", "depends_on", "for_each", "count", "providers", "provider", "tags", "default_tags", "labels",
		"dashboard_body", "query", "query_string":
		return false
	}
	// Access rules name Kubernetes' API groups, which look like hosts, and nothing else but ARNs.
	if strings.Contains(a.source, "api_groups") {
		return false
	}
	if strings.HasPrefix(a.source, "file") { // a file is read for itself
		return false
	}
	if strings.HasSuffix(name, "policy") {
		return strings.Contains(a.source, "arn:") || refersToDefinition(a)
	}
	if a.hasShape {
		return true
	}
	if !strings.Contains(a.source, `"`) && !refersToDefinition(a) && !isAccountNumber(a.source) {
		return false
	}
	return reader.Telling(name) || isGrant(name) && refersToDefinition(a) || hasTellingKey(a.source)
}

func refersToDefinition(a *attribute) bool {
	return strings.Contains(a.source, "var.") || strings.Contains(a.source, "local.") ||
		strings.Contains(a.source, "each.") || strings.Contains(a.source, ".value")
}

func isAccountNumber(source string) bool { return len(source) == 12 && source[0] <= '9' }

// hasTellingKey looks at the keys of the objects in an expression.
func hasTellingKey(source string) bool {
	for {
		before, after, found := strings.Cut(source, "=")
		if !found {
			return false
		}
		key := strings.TrimRight(before, ` "`)
		key = key[strings.LastIndexAny(key, " \t\n{,\"")+1:]
		isOutput := strings.HasPrefix(strings.TrimLeft(after, " "), "module.")
		if !isOutput && reader.Telling(key) {
			return true
		}
		source = after
	}
}

package terraform

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// sieve returns a copy of a block with only the parts that are needed or could name a target.
func sieve(b *block, needed table.Words, inGrant bool) *block {
	kept := &block{kind: b.kind, labels: b.labels, line: b.line, file: b.file}
	for _, a := range b.attributes {
		if b.kind == "module" && (a.name == "source" || a.name == "version") {
			continue
		}
		if needed.Has(a.name) || couldName(a.name, a) || inGrant && mayLetIn(a) {
			kept.attributes = append(kept.attributes, a)
		}
	}
	for _, inner := range b.blocks {
		part := sieveNested(inner, needed, inGrant)
		if part != nil {
			kept.blocks = append(kept.blocks, part)
		}
	}
	return kept
}

// sieveNested returns nil for a block of which nothing is left, unless it matters that the block is there.
func sieveNested(b *block, needed table.Words, inGrant bool) *block {
	kind, content := b.kind, b
	if b.kind == "dynamic" {
		kind, content = b.label(0), b.block("content")
	}
	if content == nil || kind == "lifecycle" || kind == "validation" {
		return nil
	}
	kept := sieve(content, needed, inGrant || isGrant(kind))
	if kept.isEmpty() && !needed.Has(kind) {
		return nil
	}
	if b.kind == "dynamic" {
		return &block{kind: b.kind, labels: b.labels, attributes: b.attributes, blocks: []*block{kept}}
	}
	return kept
}

func (b *block) isEmpty() bool { return b.parts() == 0 }

// couldName is the test that spares most expressions the parser. A value that is only passed on, under a name that
// says nothing, is read where it is defined.
func couldName(name string, a *attribute) bool {
	switch name {
	case "tags": // Nomad's hold Traefik's rules
		return strings.Contains(a.source, "Host(`")
	case "depends_on", "for_each", "count", "providers", "provider", "default_tags", "labels",
		"dashboard_body", "dashboard_json", "query", "query_string":
		return false
	}
	if strings.HasSuffix(name, "description") {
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
		return strings.Contains(a.source, "arn:") || mayLetIn(a)
	}
	if a.hasShape {
		return true
	}
	if !strings.Contains(a.source, `"`) && !refersToDefinition(a) && !isAccountNumber(a.source) {
		return false
	}
	return reader.Telling(name) || hasTellingKey(a.source) || isGrant(name) && mayLetIn(a)
}

func refersToDefinition(a *attribute) bool {
	return strings.Contains(a.source, "var.") || strings.Contains(a.source, "local.") ||
		strings.Contains(a.source, "each.") || strings.Contains(a.source, ".value")
}

// mayLetIn reports whether a grant refers to a definition that may be taken for a target of its own.
func mayLetIn(a *attribute) bool {
	if !refersToDefinition(a) {
		return false
	}
	isBetweenNames := func(c rune) bool { return c != '.' && !isNameByte(byte(c)) }
	for reference := range strings.FieldsFuncSeq(a.source, isBetweenNames) {
		root, rest, _ := strings.Cut(reference, ".")
		switch {
		case root == "each" || rest == "value":
			return true
		case root != "var" && root != "local":
		case reader.Telling(rest) || table.MatchAny("*arn* *role* *member* *principal* *trusted*", rest):
			return true
		}
	}
	return false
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

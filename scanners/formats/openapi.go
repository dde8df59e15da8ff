package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// describesAPI recognises an OpenAPI document, which is large and full of examples.
func describesAPI(text string) bool {
	start := strings.TrimPrefix(text[:min(len(text), 200)], "---\n")
	return table.MatchAny(`openapi:* swagger:* *"openapi":* *"swagger":*`, start)
}

// readAPIServers reads where an API is served, which such a document says before its paths. The API may be anyone's.
func readAPIServers(r reader.Reader) {
	head, _, _ := strings.Cut(r.Text, "\npaths:")
	parse := tree.YAML
	if strings.HasPrefix(strings.TrimSpace(r.Text), "{") {
		head, _, _ = strings.Cut(r.Text, `"paths"`)
		head, parse = head+"}", tree.JSON
	}
	documents, _ := parse(head) // which is only a part of the file, so its fault is none of the file's
	for _, document := range documents {
		for server := range document.All("servers/url", "host") {
			r.With(func(d *finding.Detail) { d.Basis = finding.ByKey }).Take(server, reader.Host, finding.Uses)
		}
	}
}

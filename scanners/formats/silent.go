package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// silentKinds name no destination, only API groups and documentation. They are often most of a repository's YAML.
var silentKinds = table.Set(`CustomResourceDefinition Role ClusterRole RoleBinding ClusterRoleBinding NetworkPolicy LimitRange
	ResourceQuota SealedSecret ValidatingWebhookConfiguration MutatingWebhookConfiguration PodDisruptionBudget`)

// withoutSilentKinds blanks their documents, so that they need not be parsed.
func withoutSilentKinds(text string) string {
	if !strings.Contains(text, "apiVersion:") {
		return text
	}
	var documents []string
	isChanged := false
	for document := range strings.SplitSeq(text, "\n---") {
		if silentKinds.Has(kindIn(document)) {
			document, isChanged = emptyLines(document), true
		}
		documents = append(documents, document)
	}
	if !isChanged {
		return text
	}
	return strings.Join(documents, "\n---")
}

func kindIn(document string) string {
	rest, isFirst := strings.CutPrefix(document, "kind:")
	if !isFirst {
		_, rest, _ = strings.Cut(document, "\nkind:")
	}
	return strings.Trim(table.Before(rest, "\n"), ` "'`)
}

// withoutDashboards blanks the text blocks that hold Grafana's JSON, which run to megabytes and are never read.
func withoutDashboards(text string) string {
	if !reader.IsDashboard(text) {
		return text
	}
	var kept strings.Builder
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		block := ""
		if strings.HasSuffix(strings.TrimSuffix(line, "-"), ".json: |") {
			block = indentedPart(rest, len(line)-len(strings.TrimLeft(line, " -")))
		}
		text = rest[len(block):]
		if reader.IsDashboard(block) {
			block = emptyLines(block)
		}
		kept.WriteString(line + "\n" + block)
	}
	return kept.String()
}

// indentedPart returns the lines at the start of a text that are empty or indented by more than some spaces.
func indentedPart(text string, spaces int) string {
	end := 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		if content != "\n" && len(line)-len(content) <= spaces {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// emptyLines returns as many empty lines as a text has.
func emptyLines(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

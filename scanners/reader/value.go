package reader

import (
	"cmp"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// maxEmbedding is how deeply texts are read inside texts: a script in YAML in a ConfigMap.
const maxEmbedding = 4

// value reads one scalar by what its key says.
func (r Reader) value(node *tree.Node, k *keys.Key) {
	text := strings.TrimSpace(node.Text)
	switch {
	case isGrantedAccount(text, k):
		r.withParty(finding.LetIn).Found(target.AWSAccount(text), finding.Fetches, node.Line)
	case !mayName(text, k):
	case k.Subject == keys.Script && strings.Contains(text, " ") || strings.HasPrefix(text, "#!"):
		r.Shell(node)
	case strings.Contains(text, "\n") || isJSON(text):
		r.embedded(node, k)
	default:
		r.expandedSetting(text, node.Line, k)
	}
}

// isGrantedAccount recognises an account that a policy names by its bare number.
func isGrantedAccount(text string, k *keys.Key) bool {
	return target.AWSAccount(text).Valid() && k.Has("principal", "principals", "identifiers")
}

// mayName is a quick test that most values fail.
func mayName(text string, k *keys.Key) bool {
	return len(text) >= 3 && (k.MayNameWord() || strings.ContainsAny(text, ".:/;$\n"))
}

func isJSON(text string) bool { return table.MatchAny(`{"* ["* [{*`, text) }

func (r Reader) expandedSetting(text string, line int, k *keys.Key) {
	for _, value := range r.Vars.Expand(text) {
		r.reading(value).setting(value.Text, line, k)
	}
}

// embedded reads a text that is a document of its own: JSON, YAML, or lines of settings.
func (r Reader) embedded(node *tree.Node, k *keys.Key) {
	r.depth++
	if r.depth > maxEmbedding || IsDashboard(node.Text) {
		return
	}
	parse := tree.YAML
	if table.MatchAny("{* [*", strings.TrimSpace(node.Text)) {
		parse = tree.JSON
	}
	documents, err := parse(node.Text)
	if err != nil || len(documents) == 0 {
		r.settingLines(node, k)
		return
	}
	for _, document := range documents {
		shiftLines(document, node.Line-1, map[*tree.Node]bool{})
		r.walk(document, k)
	}
}

// settingLines reads a text a line at a time, with the name of each NAME=value as its key.
func (r Reader) settingLines(node *tree.Node, k *keys.Key) {
	line := node.Line - 1
	for text := range strings.Lines(node.Text) {
		line++
		text = strings.TrimSpace(text)
		if text == "" || table.MatchAny("#* //* ;*", text) {
			continue
		}
		name, value, isSetting := strings.Cut(strings.TrimPrefix(text, "export "), "=")
		name = strings.TrimSpace(name)
		if isSetting && table.IsName(name) {
			inner := k.Child(name)
			r.expandedSetting(strings.Trim(value, ` "';`), line, &inner)
		} else {
			r.expandedSetting(text, line, k)
		}
	}
}

// IsDashboard recognises Grafana's JSON, which is large and holds queries and links.
func IsDashboard(text string) bool {
	return strings.Contains(text, `"panels"`) && strings.Contains(text, `"gridPos"`)
}

func shiftLines(node *tree.Node, by int, done map[*tree.Node]bool) {
	if done[node] {
		return
	}
	done[node] = true
	node.Line += by
	for _, child := range node.Children {
		shiftLines(child, by, done)
	}
}

// Take reads every scalar at or below a node as one shape of target.
func (r Reader) Take(node *tree.Node, as Shape, role finding.Role) {
	for scalar := range node.Scalars() {
		for _, value := range r.Vars.Expand(scalar.Text) {
			r.reading(value).take(value.Text, scalar.Line, as, role)
		}
	}
}

// take reads a text, already expanded, that is one target or a list of them.
func (r Reader) take(text string, line int, as Shape, role finding.Role) {
	if as.hosts && isProse(text) {
		return
	}
	r.detail.Zone, r.detail.Images, r.detail.DefaultOf = as.zone, as.images, as.defaultOf
	for text != "" {
		end := as.itemLength(text)
		item := strings.Trim(text[:end], ` "'[]`)
		if item != "" && item[0] != '#' {
			r.takeItem(item, line, as, role)
		}
		if strings.HasPrefix(text[end:], "\n") {
			line++
		}
		text = text[min(end+1, len(text)):]
	}
}

func (r Reader) takeItem(item string, line int, as Shape, role finding.Role) {
	if as.images {
		_, below, _ := strings.Cut(strings.TrimPrefix(item, "oci://"), "/")
		r.detail.ImagePath = finding.Digest(table.Before(below, "/:@"))
	}
	t := as.parse(item)
	if as.built && t.Host() == "docker.io" {
		role = finding.Mentions
	}
	if t.Kind == target.Registry && !as.images {
		r.detail.Product = cmp.Or(productOnPath(item), r.detail.Product)
	}
	r.Found(t, role, line)
}

// productOnPath knows a repository manager by the paths under which it serves packages.
func productOnPath(url string) string {
	path := target.SplitURL(url).Path
	switch {
	case table.MatchAny("artifactory/*", path):
		return finding.ProductNamed("artifactory")
	case table.MatchAny("repository/* nexus/* content/repositories/*", path):
		return finding.ProductNamed("nexus")
	}
	return ""
}

// itemLength returns where the first item of a list ends.
func (s Shape) itemLength(text string) int {
	separators := ", \t\n"
	if s.single {
		separators = "\n"
	}
	first := table.Before(text, separators)
	if strings.Contains(first, "://") {
		return urlLength(text) // which may list hosts
	}
	return len(first)
}

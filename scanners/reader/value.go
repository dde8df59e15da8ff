package reader

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// maxEmbedding is how deeply texts are read inside texts: a script in YAML in a ConfigMap.
const maxEmbedding = 4

// value reads one scalar by what its key says.
func (r Reader) value(node *tree.Node, k *key) {
	text := strings.TrimSpace(node.Text)
	switch {
	case len(text) < 3 || k.subject == "" && !strings.ContainsAny(text, ".:/;$\n") && !k.mayHoldAccount():
	case k.subject == "script" && strings.Contains(text, " ") || strings.HasPrefix(text, "#!"):
		r.Shell(node)
	case strings.Contains(text, "\n") || strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, `["`) || strings.HasPrefix(text, `[{`):
		r.embedded(node, k)
	default:
		for _, value := range r.Vars.Expand(text) {
			r.In(value.Arms()).setting(value.Text, node.Line, k)
		}
	}
}

func (k *key) mayHoldAccount() bool { return k.outer != nil && k.outer.subject != "" }

// embedded reads a text that is a document of its own: JSON, YAML, or lines of settings.
func (r Reader) embedded(node *tree.Node, k *key) {
	if r.depth++; r.depth > maxEmbedding || IsDashboard(node.Text) {
		return
	}
	parse := tree.YAML
	if first := strings.TrimSpace(node.Text)[0]; first == '{' || first == '[' {
		parse = tree.JSON
	}
	if documents, err := parse(node.Text); err == nil && len(documents) > 0 {
		for _, document := range documents {
			shiftLines(document, node.Line-1, map[*tree.Node]bool{})
			r.walk(document, k)
		}
		return
	}
	line := node.Line
	for text := range strings.Lines(node.Text) {
		if text = strings.TrimSpace(text); text != "" && !table.MatchAny("#* //* ;*", text) {
			inner := k
			if name, rest, ok := strings.Cut(strings.TrimPrefix(text, "export "), "="); ok && isName(strings.TrimSpace(name)) {
				inner, text = k.child(name), strings.Trim(rest, ` "';`)
			}
			for _, value := range r.Vars.Expand(text) {
				r.setting(value.Text, line, inner)
			}
		}
		line++
	}
}

// IsDashboard recognises Grafana's JSON, which is large and holds queries and links.
func IsDashboard(text string) bool {
	return strings.Contains(text, `"panels"`) && strings.Contains(text, `"gridPos"`)
}

func shiftLines(node *tree.Node, by int, done map[*tree.Node]bool) {
	if !done[node] {
		done[node] = true
		node.Line += by
		for _, child := range node.Children {
			shiftLines(child, by, done)
		}
	}
}

// setting reads one expanded line under a key.
func (r Reader) setting(text string, line int, k *key) {
	if k.ignored || strings.HasPrefix(text, "v=") || strings.Contains(text, "-src ") || strings.Contains(text, "'self'") {
		return // a mail or content security policy lists other parties
	}
	if _, rule, ok := strings.Cut(text, "Host(`"); ok { // Traefik's routing rule
		hosts, _, _ := strings.Cut(rule, ")")
		r.take(strings.ReplaceAll(hosts, "`", ""), line, Host, finding.Declares)
		return
	}
	role := finding.Uses
	switch {
	case k.about(aboutLinks) || strings.Contains(text, "href=") || strings.Count(text, " ") > 3 && k.subject == "" && !strings.Contains(text, " -") && !strings.Contains(text, "="):
		r = r.AtMost(finding.Mentions)
	case k.about(aboutGrant) || k.subject != "bucket" && (k.about(aboutDownloads) || k.has("source", "repo", "repos", "repository", "chart")),
		r.inScript && k.subject == "" && strings.HasPrefix(text, "http"):
		role = finding.Fetches
	}
	if len(k.words) > 0 {
		r.detail.Setting, r.detail.Product, r.detail.Named = k.setting(), k.product(), k.subject == "bucket" || k.subject == "account"
	}
	before := r.Out.found
	if as, role, ok := r.shapeOf(text, k, role); ok {
		r.take(text, line, as, role)
	}
	switch {
	case r.Out.found > before:
	case k.subject == "secret" && !strings.Contains(text, "://") && !table.MatchAny("arn:* projects/* /subscriptions/*", text):
	default:
		r.scan(text, line, role)
	}
}

// shapeOf returns the sort of target that a key names, for the values that do not show it themselves.
func (r *Reader) shapeOf(text string, k *key, role finding.Role) (Shape, finding.Role, bool) {
	isURL := strings.Contains(text, "://")
	before := k.beforeLast()
	switch subject := k.subject; {
	case subject == "bucket" || subject == "" && k.own&(aboutAWS|aboutGCP) != 0 && k.has("s3", "gcs") && len(k.words) == 1 && len(k.whole) > 1:
		r.detail.Guessed = r.endpoint == "" && k.has("object", "objectstore", "spaces", "b2", "wasabi", "cos", "oss")
		return Bucket(k.bucketScheme()), role, !k.about(aboutOtherProduct|aboutAzure) && !isURL
	case subject == "account" && (before == "storage" || k.has("storageaccount") || k.about(aboutAzure) && k.has("storage")):
		return Bucket("az"), role, true
	case subject == "subscription" || k.outer != nil && k.outer.subject == "subscription" && k.outer.has("subscriptions"):
		return AzureSubscription, role, true
	case subject == "account" || k.outer != nil && k.outer.has("accounts") && subject == "" && !k.isRegion():
		if k.about(aboutParty) {
			role = finding.Fetches
		}
		isAWS := k.about(aboutAWS) || r.textHas("aws", "AWS", "Aws")
		return AWSAccount, role, isAWS && !k.about(aboutGCP|aboutAzure|aboutOtherProduct) && !strings.HasPrefix(text, "arn:")
	case subject == "project":
		return r.projectShape(text, k, role)
	case subject == "image" || k.namesImage():
		return Image, finding.Fetches, !isURL && !k.about(aboutLinks) && isImage(text)
	case subject == "registry" || before == "registry" && (subject == "host" || subject == "address"):
		if k.has("schema", "service", "eureka") || k.beforeLastKey() == "schema" {
			return Host, role, true
		}
		if isURL && !k.about(aboutContainer) {
			return Packages, role, true
		}
		return ImageRegistry, finding.Fetches, strings.Contains(text, ".")
	case subject == "host" || subject == "address":
		return r.hostShape(text, k, role)
	}
	return Shape{}, role, false
}

// isRegion recognises the keys of a table of accounts by region, which only vendors have.
func (k *key) isRegion() bool {
	return k.has("east", "west", "central", "north", "south", "northeast", "northwest", "southeast")
}

func (k *key) bucketScheme() string {
	for _, about := range []topics{k.own, k.topics} {
		switch about & (aboutAWS | aboutGCP | aboutR2) {
		case aboutAWS:
			return "s3"
		case aboutGCP:
			return "gs"
		case aboutR2, aboutR2 | aboutAWS:
			return "r2"
		}
	}
	return target.AnyScheme
}

// namesImage recognises image.repository, DOCKER_REPO, IMAGE_PREFIX and their like.
func (k *key) namesImage() bool {
	return len(k.words) > 0 && imageParts.Has(k.words[len(k.words)-1]) && topicNamed[topicWords()[k.beforeLast()]] == aboutContainer
}

var imageParts = table.Set("repository repo prefix base path ref")

// isImage tells an image reference from the path of a picture or of a virtual machine's disk.
func isImage(text string) bool {
	return strings.Contains(text, "/") && !table.MatchAny("*.png *.jpg *.jpeg *.svg *.gif *.webp *.ico *.tar */images/family/* projects/*", text)
}

// projectShape needs a sign of Google Cloud, since every other product has projects too.
func (r *Reader) projectShape(text string, k *key, role finding.Role) (Shape, finding.Role, bool) {
	hasID := strings.HasSuffix(k.whole[len(k.whole)-1], "id") || k.whole[len(k.whole)-1] == "ids"
	switch {
	case k.about(aboutOtherProduct|aboutLinks) || k.has("image"):
		return Shape{}, role, false
	case k.about(aboutGCP):
		return GCPProject, role, k.whole[len(k.whole)-1] != "name" || k.own&aboutGCP != 0
	case !hasID:
		return Shape{}, role, false
	}
	r.detail.Guessed = !r.textHas("google", "GOOGLE", "gcp", "GCP", "gcloud", "gke", "gcr.io", "pkg.dev", "gserviceaccount", "irebase")
	return GCPProject, role, !r.detail.Guessed || strings.Contains(text, "-")
}

func (r *Reader) hostShape(text string, k *key, role finding.Role) (Shape, finding.Role, bool) {
	if strings.Count(text, " ") > strings.Count(text, ".") || strings.Contains(text, ";") {
		return Shape{}, role, false
	}
	switch served := k.served(); {
	case served == "zone":
		return Zone, finding.Declares, true
	case served == "always" || served == "deployed" && r.Env != "" && r.Env != finding.Local:
		return Host, finding.Declares, true
	case strings.Contains(text, "://"):
		return Shape{}, role, false
	}
	host, _, _ := strings.Cut(text, "/")
	isFile := fileEndings.Has(host[strings.LastIndexByte(host, '.')+1:]) && strings.Count(host, ".") == 1
	return Host, role, k.subject == "host" || !isFile
}

func (f *File) textHas(marks ...string) bool {
	for _, mark := range marks {
		has, known := f.marks[mark]
		if !known {
			if has = strings.Contains(f.Text, mark) || strings.Contains(f.Path, mark); f.marks == nil {
				f.marks = map[string]bool{}
			}
			f.marks[mark] = has
		}
		if has {
			return true
		}
	}
	return false
}

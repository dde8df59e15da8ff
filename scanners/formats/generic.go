package formats

import (
	"path"
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/stack/azure"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readYAML reads the YAML that is known by its content, and any other by the general rules.
func readYAML(r reader.Reader) error {
	isInfrastructure := strings.Contains(r.Text, "apiVersion:") || strings.Contains(r.Text, "AWS::")
	switch {
	case describesAPI(r.Text):
		readAPIServers(r)
		return nil
	case !isInfrastructure && (isData(r) || isSilentExport(r)):
		return nil
	case isHelmTemplate(r) && strings.HasPrefix(path.Base(r.Path), "_"): // snippets, which Helm does not render
		return nil
	case isHelmTemplate(r):
		r.Format, r.Vars.Lookup = "Helm", chartValues(r)
	case isAnsible(r):
		r.Format = "Ansible"
	case strings.HasPrefix(reader.Base(r.Path), "values"):
		r.Format = "Helm"
	}
	if strings.Contains(r.Text, "kind: SealedSecret") {
		r.Sign("kind:sealedsecret")
	}
	parse := parseYAML
	if r.Format == "Ansible" && !isInfrastructure {
		parse = ansibleParser(r)
	}
	r.Text = withoutDashboards(withoutSilentKinds(r.Text))
	return each(r, parse, func(document *tree.Node) { readDocument(r, document) })
}

// maxRecords is the size past which a JSON list is taken for data.
const maxRecords = 16 << 10

func readJSON(r reader.Reader) error {
	isRecords := strings.HasPrefix(strings.TrimSpace(r.Text), "[") && len(r.Text) > maxRecords
	isVault := strings.HasPrefix(r.Text, "$ANSIBLE_VAULT;")
	switch {
	case describesAPI(r.Text):
		readAPIServers(r)
		return nil
	case isRecords || isVault || reader.IsDashboard(r.Text):
		return nil
	}
	return each(r, parseJSON, func(document *tree.Node) { readDocument(r, document) })
}

func readDocument(r reader.Reader, document *tree.Node) {
	switch {
	case document.Get("apiVersion") != nil && document.Get("kind") != nil:
		readKubernetes(r, document)
	case document.Get("Resources") != nil && strings.Contains(r.Text, "AWS::"):
		r.Format = "CloudFormation"
		readCloudFormation(r, document, document)
	case azure.IsARM(document):
		readARM(r, document)
	case octoDNSZone(r, document) != "":
		r.Format = "octoDNS"
		readOctoDNS(r, document)
	case isCloudBuild(document) && !holdsVariables(r.Repo, r.Path):
		r.Format = "Cloud Build"
		readBuild(r, document)
	case isAzurePipeline(r, document):
		r.Format = "Azure Pipelines"
		readPipeline(r, document)
	case r.Format == "Ansible":
		readAnsible(r, document)
	default:
		r.Vars = r.Vars.Inner()
		r.Vars.Lookup = keysOf(document, "")
		r.Walk(document, cloudFoundry...)
	}
}

// maxKeys bounds the time that it takes to seek a key.
const maxKeys = 5000

// keysOf lets a document's values refer to each other by path, as Spring's ${app.domain} does. Without a prefix, a
// single word must match to the letter, since ${HOST} is a variable of the environment and not the key host.
func keysOf(document *tree.Node, prefix string) vars.Lookup {
	return func(name string) []vars.Value {
		name, ok := strings.CutPrefix(name, prefix)
		if !ok || len(document.Items()) > maxKeys {
			return nil
		}
		anyCase := prefix != "" || strings.Contains(name, ".")
		for _, node := range []*tree.Node{document.Get(name), atPath(document, name)} {
			if node != nil && node.Kind == tree.Scalar && (anyCase || node.Key == name) {
				return []vars.Value{{Text: node.Text}}
			}
		}
		return nil
	}
}

func atPath(node *tree.Node, dotted string) *tree.Node {
	for key := range strings.SplitSeq(dotted, ".") {
		if len(node.Items()) > maxKeys {
			return nil
		}
		node = node.Get(key)
	}
	return node
}

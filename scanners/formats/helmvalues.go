package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readValuesFile reads a file of Helm values for what the chart's releases leave of it.
func readValuesFile(r reader.Reader) error {
	if isHelmTemplate(r) || strings.Contains(r.Text, "\nkind:") && strings.Contains(r.Text, "apiVersion:") {
		return readYAML(r)
	}
	dir := strings.TrimSuffix(path.Dir(r.Path), "/values")
	files := valuesFilesIn(r.Repo, dir)
	var values *tree.Node
	if len(files) > 1 && slices.Contains(files, r.Path) {
		values = firstOf(sharedYAML(r.Repo, r.Path))
	}
	if values == nil {
		return each(r, parseYAML, func(values *tree.Node) { readValues(r, values) })
	}
	r.Out.Inputs = append(r.Out.Inputs, files...)
	use := reader.Once(r.Repo, "use of values "+dir, func() valueUse { return useIn(releasesOf(r.Repo, dir)...) })
	use.read(r, values)
	return nil
}

// readValues reads Helm values that stand by themselves, as in an Argo CD application.
func readValues(r reader.Reader, values *tree.Node) {
	if values != nil {
		useIn(values).read(r, values)
	}
}

// valueUse says what becomes of the scalars in a chart's values.
type valueUse struct {
	releases int
	isOn     map[*tree.Node]bool // false if it is switched off in every release, and missing if all replace it
	isPath   nodeSet             // the repositories of images whose registry is given apart, maybe in another file
}

func useIn(releases ...*tree.Node) valueUse {
	use := valueUse{len(releases), map[*tree.Node]bool{}, nodeSet{}}
	for _, release := range releases {
		use.add(release, true)
	}
	return use
}

func (use valueUse) add(node *tree.Node, isOn bool) {
	if mayBeName(node) {
		use.isOn[node] = use.isOn[node] || isOn
	}
	if repository := node.Get("repository"); node.String("registry") != "" && !namesRegistry(repository.String()) {
		use.isPath[repository] = true
	}
	isOn = isOn && !isSwitchedOff(node)
	for _, child := range node.Children {
		use.add(child, isOn)
	}
}

// mayBeName passes over the switches and small numbers that most values are.
func mayBeName(node *tree.Node) bool { return len(node.Text) > len("false") }

func (use valueUse) read(r reader.Reader, values *tree.Node) {
	r.Vars = r.Vars.Inner()
	r.Vars.Lookup = keysOf(values, "Values.")
	use.mark(r, values, false)
	r.Walk(values.Under(""))
}

// mark reads the hosts that charts serve by convention, and holds back the values that no release uses.
func (use valueUse) mark(r reader.Reader, node *tree.Node, inIngress bool) {
	name := strings.ToLower(node.Key)
	inIngress = (inIngress || table.MatchAny(ingressKeys, name)) && !table.MatchAny(behindIngressKeys, name)
	if finding.EnvironmentNamed(name) != "" {
		r = r.In(name)
	}
	if inIngress && table.MatchAny(hostKeys, name) {
		use.takeHosts(r, node)
	}
	if repository := node.Get("repository"); use.isPath[repository] && node.Get("registry") == nil {
		r.Mark(repository, reader.Ignored, 0)
	}
	for _, child := range node.Children {
		use.mark(r, child, inIngress)
	}
	isOn, isKept := use.isOn[node]
	switch {
	case !mayBeName(node) || name == "registry": // without it, an image's repository would pass for Docker Hub's
	case isOn:
		takeAnnotation(r, node)
	case !isKept && use.releases > 1:
		r.Mark(node, reader.Ignored, 0)
	case inIngress && isKept:
		r.Mark(node, reader.Anything, finding.Mentions)
	case inIngress: // a single release replaces it, so it may be a developer's own
		r.Mark(node, reader.Anything, finding.Uses)
	}
}

// The keys of values, in lower case: of a block that lets traffic in, of its hosts, and of what in it is not served.
const (
	ingressKeys       = "*ingress *ingresses ingressroute route routes httproute* virtualservice*"
	hostKeys          = "host hosts hostname hostnames extrahosts domain domains fqdn"
	behindIngressKeys = "*annotations *backend* *auth* *upstream* *destination* service* *proxy* *redirect* *rewrite* *headers filters"
)

// takeHosts reads a host, a list of them, or a list of maps that have them as names.
func (use valueUse) takeHosts(r reader.Reader, hosts *tree.Node) {
	for host := range hosts.All("", "name") {
		if use.isOn[host] {
			r.Take(host, reader.Host, finding.Declares)
		}
	}
}

// takeAnnotation reads the annotations that charts pass on to their resources, wherever they stand.
func takeAnnotation(r reader.Reader, value *tree.Node) {
	if rule, ok := annotationRules[value.Key]; ok {
		takeNow(r, value, rule.As, rule.Role)
	}
}

// valuesSetBy returns the values that settings such as ingress.hosts[0].host give, from a map or a list of names.
func valuesSetBy(settings *tree.Node) *tree.Node {
	var values *tree.Node
	entries := reader.Entries(settings)
	for _, entry := range entries[:min(len(entries), maxVariables)] {
		list, inItem, isListed := strings.Cut(entry.Name, "[")
		keys, value := splitFieldPath(list), entry.Node
		if isListed {
			_, inItem, _ = strings.Cut(inItem, "].")
			item := nestedAt(splitFieldPath(inItem), value).Under("")
			value = &tree.Node{Kind: tree.List, Children: append(slices.Clone(values.Get(keys...).Items()), item)}
		}
		if len(keys) > 0 {
			values = overlaid(values, nestedAt(keys, value))
		}
	}
	return values
}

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
	isManifest := strings.Contains(r.Text, "\nkind:") && strings.Contains(r.Text, "apiVersion:")
	if isManifest || isHelmTemplate(r) {
		return readYAML(r)
	}
	dir := strings.TrimSuffix(path.Dir(r.Path), "/values")
	files := valuesFilesIn(r.Repo, dir)
	var values *tree.Node
	if len(files) > 1 && slices.Contains(files, r.Path) {
		values = firstOf(sharedYAML(r.Repo, r.Path))
	}
	if values == nil {
		return each(r, sharedParser(r), func(values *tree.Node) { readValues(r, copied(values)) })
	}
	r.Out.Inputs = append(r.Out.Inputs, files...)
	use := reader.Once(r.Repo, "use of values "+dir, func() valueUse { return useIn(releasesOf(r.Repo, dir)) })
	readValues(r, use.inUse(r, values, false))
	return nil
}

// readValues reads Helm values that stand by themselves, as in an Argo CD application.
func readValues(r reader.Reader, values *tree.Node) {
	if values == nil {
		return
	}
	r.Vars = r.Vars.Inner()
	r.Vars.Lookup = keysOf(values, "Values.")
	markChartConventions(r, values)
	r.Walk(values.Under(""))
}

// markChartConventions reads the routes, stores and annotations that charts pass on to their resources, wherever they
// stand. The general rules know ingresses.
func markChartConventions(r reader.Reader, node *tree.Node) {
	for _, child := range node.Children {
		markChartConventions(r, child)
	}
	switch {
	case strings.HasSuffix(node.Key, "nnotations"):
		markAnnotations(r, node)
	case node.Key == "backupStorageLocation": // Velero's
		for location := range node.All("") {
			markVeleroBucket(r, location)
		}
	case node.Key == "imageChartStorage": // Harbor's
		r.Apply(node, publishes("s3/bucket", s3), publishes("gcs/bucket", reader.Bucket("gs")))
	case node.Key == "repos": // pgBackRest's, whose endpoint is always given
		for store := range node.All("s3") {
			if store.Get("endpoint") != nil {
				r.Apply(store, publishes("bucket", s3))
			}
		}
	case table.MatchAny("route routes ingressRoute virtualService", node.Key):
		for host := range node.All("host", "hosts", "hostnames", "*/hostnames") {
			isHeldBack := r.Marked(host) == finding.Uses
			if host.Kind == tree.Scalar && !isHeldBack {
				r.Mark(host, reader.Host, finding.Declares)
			}
		}
	}
}

// valueUse says what becomes of the nodes in a chart's values files.
type valueUse struct {
	releases int
	isOn     nodeSet // false for a scalar that every release switches off, and missing for one that all replace
	isPath   nodeSet // the repositories of images whose registry is given apart, maybe in another file
}

func useIn(releases []*tree.Node) valueUse {
	use := valueUse{len(releases), nodeSet{}, nodeSet{}}
	for _, release := range releases {
		use.add(release, true)
	}
	return use
}

func (use valueUse) add(node *tree.Node, isOn bool) {
	if mayBeName(node) {
		use.isOn[node] = use.isOn[node] || isOn
	}
	repository := node.Get("repository")
	if repository != nil && node.String("registry") != "" && !namesRegistry(repository.Text) {
		use.isPath[repository] = true
	}
	isOn = isOn && !isSwitchedOff(node)
	for _, child := range node.Children {
		use.add(child, isOn)
	}
}

// mayBeName passes over the switches and small numbers that most values are.
func mayBeName(node *tree.Node) bool { return len(node.Text) > len("false") }

// inUse returns a copy of a file's values that is true to the releases. It has no value that several releases all
// replace, and no switch that another file turns on.
func (use valueUse) inUse(r reader.Reader, node *tree.Node, isOff bool) *tree.Node {
	result := *node
	result.Children = nil
	isOn, isKept := use.isOn[node]
	isOff = isOff || isSwitchedOff(node) && !use.hasAnyOn(node)
	for _, child := range node.Children {
		isStaleSwitch := !isOff && table.MatchAny("enabled enable", child.Key)
		if !isStaleSwitch && (!use.isPath[child] || node.Get("registry") != nil) {
			result.Children = append(result.Children, use.inUse(r, child, isOff))
		}
	}
	switch {
	case !mayBeName(node) || isOn || node.Key == "registry": // without it, a repository would pass for Docker Hub's
	case !isKept && use.releases > 1:
		result.Text = ""
	case !isOff && !use.isPath[node]: // it is off in another file, or may be a developer's own
		r.Mark(&result, reader.Anything, finding.Uses)
	}
	return &result
}

func (use valueUse) hasAnyOn(block *tree.Node) bool {
	return use.isOn[block] || slices.ContainsFunc(block.Children, use.hasAnyOn)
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

// markVeleroBucket marks the bucket that Velero writes its backups to.
func markVeleroBucket(r reader.Reader, location *tree.Node) {
	endpoint, bucket := location.Get("config", "s3Url"), location.Get("bucket")
	if endpoint != nil { // the walk seeks it beside the bucket
		location.Children = append(location.Children, endpoint)
	}
	if location.String("accessMode") == "ReadOnly" || r.Marked(bucket) == finding.Uses {
		return
	}
	switch path.Base(location.String("provider")) {
	case "aws":
		r.Mark(bucket, s3, finding.Publishes)
	case "gcp":
		r.Mark(bucket, reader.Bucket("gs"), finding.Publishes)
	}
}

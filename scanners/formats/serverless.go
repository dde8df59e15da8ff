package formats

import (
	"path"
	"slices"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/stack/serverless"
	"trustmap/scanners/tree"
)

var serviceRules = []rule{
	publishes("provider/deploymentBucket/name", s3),
	publishes("custom/s3Sync/bucketName custom/s3Sync/buckets/bucketName custom/client/bucketName", s3),
	declares("provider/s3/*/name", s3),
	declares("custom/customDomain/**/domainName custom/customDomains/**/domainName provider/domain/name", reader.Host),
	ignores("package"),
}

func readServerless(r reader.Reader) error {
	return each(r, parseYAML, func(document *tree.Node) {
		service := serverless.Service{Document: document, Budget: new(stack.Budget)}
		service.Load = serviceFiles(r, service.Budget)
		for _, stage := range service.Stages() {
			resolved := service.Resolve(stage)
			readCloudFormation(r.In(stage), resolved, joinedTemplate(resolved))
		}
		if err := service.Budget.Err(); err != nil {
			r.Skip(err)
		}
	})
}

// serviceFiles returns what loads the data that a service names. A script's result is not known.
func serviceFiles(r reader.Reader, budget *stack.Budget) func(name string) *tree.Node {
	loaded := map[string]*tree.Node{}
	return func(name string) *tree.Node {
		file := path.Join(path.Dir(r.Path), name)
		if _, ok := loaded[file]; !ok {
			loaded[file] = budget.Import(dataIn(r, file))
		}
		return loaded[file]
	}
}

// dataIn returns the document of a YAML or JSON file that gives values to this one, or nil.
func dataIn(r reader.Reader, file string) *tree.Node {
	if !table.MatchAny("*.yml *.yaml *.json *.jsonc", file) || !r.Repo.Has(file) {
		return nil
	}
	r.Out.Inputs = append(r.Out.Inputs, file)
	return reader.Once(r.Repo, "data "+file, func() *tree.Node {
		text, _ := r.Repo.Read(file) // a fault is reported where the file is read for itself
		documents, _ := parserFor(file)(text)
		return firstOf(documents)
	})
}

// joinedTemplate returns a service's resources, which may be a list of parts, as one template.
func joinedTemplate(service *tree.Node) *tree.Node {
	template := stack.Map()
	for _, name := range []string{"Parameters", "Mappings", "Conditions", "Resources"} {
		var members []*tree.Node
		for section := range service.All("resources/" + name) {
			members = append(members, section.Children...)
		}
		template.Children = append(template.Children, stack.Map(members...).Under(name))
	}
	return template
}

// markService marks what the framework and its usual plugins create, or upload to.
func markService(r reader.Reader, service *tree.Node) {
	r.Apply(service, serviceRules...)
	for bucket := range service.All("provider/deploymentBucket") {
		if bucket.Kind == tree.Scalar {
			r.Mark(bucket, s3, finding.Publishes)
		}
	}
	ignoreOthersStores(r, service)
	for event := range service.All("functions/*/events/s3") {
		markEventBucket(r, event, service.Get("provider", "s3"))
	}
}

// ignoreOthersStores leaves an upload to the setting that it takes its bucket from, if that speaks of another party.
func ignoreOthersStores(r reader.Reader, service *tree.Node) {
	others := table.Words{}
	for setting := range service.All("custom/*") {
		if reader.PartyOf(setting.Key) == finding.OtherParty {
			for value := range setting.Scalars() {
				others[value.Text] = ""
			}
		}
	}
	for value := range service.Scalars() {
		if others.Has(value.Text) && r.Marked(value) == finding.Publishes {
			r.Mark(value, reader.Ignored, 0)
		}
	}
}

// markEventBucket marks the bucket of an event. The framework creates it, unless it exists or is described elsewhere.
func markEventBucket(r reader.Reader, event, described *tree.Node) {
	bucket := event
	if event.Kind == tree.Map {
		bucket = event.Get("bucket")
	}
	isDescribed := func(other *tree.Node) bool { return other.Key == stack.TextOf(bucket) }
	switch {
	case slices.ContainsFunc(described.Items(), isDescribed):
		r.Mark(bucket, reader.Ignored, 0)
	case event.Get("existing") == nil || stack.IsFalse(event.Get("existing")):
		r.Mark(bucket, s3, finding.Declares)
	default:
		r.Mark(bucket, s3, finding.Uses)
	}
}

package terraform

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// resolve returns the start of a reference, and the value of that start. The names that the expression picks from
// anything are all that a resource or a module needs to have.
func (s *scope) resolve(path, picked []string, each instance) ([]string, cty.Value) {
	if value, ok := each[path[0]]; ok {
		return path[:1], value
	}
	if len(path) == 1 {
		return path, s.variable(path[0]) // as Docker Bake refers to its variables
	}
	switch path[0] {
	case "var":
		return path[:2], s.variable(path[1])
	case "local":
		return path[:2], s.settled(s.module.locals[path[1]])
	case "path":
		return path[:2], s.pathValue(path[1])
	case "terraform":
		return path[:2], s.workspace
	case "module":
		return path[:2], s.blockValue(s.module.calls[path[1]], picked)
	case "include":
		return path[:2], s.includeValue(path[1])
	case "data":
		if len(path) > 2 {
			return path[:3], s.blockValue(s.module.resources[address{"data", path[1], path[2]}], picked)
		}
	}
	return path[:2], s.blockValue(s.module.resources[address{"resource", path[0], path[1]}], picked)
}

// selection is a block with the names that an expression picks.
type selection struct {
	block  *block
	picked string
}

// blockValue works a block out once, since each instance of one block often refers to all the instances of another.
func (s *scope) blockValue(b *block, picked []string) cty.Value {
	if b == nil {
		return cty.DynamicVal
	}
	key := selection{b, strings.Join(picked, " ")}
	if value, done := s.selections[key]; done {
		return value
	}
	s.selections[key] = cty.DynamicVal // what a cycle comes to
	if b.kind == "module" {
		s.selections[key] = s.callValue(b, picked)
	} else {
		s.selections[key] = s.resourceValue(b, picked)
	}
	return s.selections[key]
}

func (s *scope) pathValue(name string) cty.Value {
	switch name {
	case "root":
		return cty.StringVal(".")
	case "cwd":
		return absolute(s.workDir)
	}
	return relative(s.workDir, s.module.dir)
}

// identities are what is most often taken from a resource that is passed on whole, as for_each does.
var identities = []string{"id", "name", "bucket", "zone_id"}

// resourceValue returns a resource or a data source, as far as its block states it.
func (s *scope) resourceValue(b *block, picked []string) cty.Value {
	if !slices.ContainsFunc(picked, func(name string) bool { return name != b.label(0) && name != b.label(1) }) {
		picked = identities
	}
	instances := s.instances(b)
	values := make([]cty.Value, len(instances))
	for i, each := range instances {
		attributes := make(map[string]cty.Value, len(picked))
		for _, name := range picked {
			s.budget -= elementWeight * (1 + b.parts())
			if s.budget <= 0 {
				return cty.DynamicVal
			}
			attributes[name] = s.resourceAttribute(b, name, each)
		}
		values[i] = cty.ObjectVal(attributes)
	}
	return collect(b, instances, values)
}

// computed are the attributes that a provider makes of another one. The id of a zone or a storage account is not
// known beforehand; trustmap lets it be the name, so that what refers to one is known to be in it.
var computed = []struct{ types, names, from, prefix, suffix string }{
	{types: "aws_s3_bucket aws_s3_bucket_*", names: "id", from: "bucket"},
	{types: "aws_s3_bucket", names: "arn", from: "bucket", prefix: "arn:aws:s3:::"},
	{types: "aws_s3_bucket", names: "bucket_domain_name", from: "bucket", suffix: ".s3.amazonaws.com"},
	{types: "google_storage_bucket cloudflare_r2_bucket azurerm_storage_account", names: "id", from: "name"},
	{types: "google_storage_bucket", names: "url", from: "name", prefix: "gs://"},
	{types: "google_dns_managed_zone", names: "id name", from: "dns_name"},
	{types: "cloudflare_zone", names: "id zone_id", from: "zone"},
	{types: "*_zone digitalocean_domain", names: "id zone_id", from: "name"},
	{types: "linode_domain vultr_dns_domain", names: "id", from: "domain"},
}

func (s *scope) resourceAttribute(b *block, name string, each instance) cty.Value {
	for _, c := range computed {
		from := b.attribute(c.from)
		if from == nil || !table.MatchAny(c.names, name) || !table.MatchAny(c.types, b.label(0)) {
			continue
		}
		value := s.instanceValue(from, each)
		if textOf(value) == "" {
			value = cty.DynamicVal
		} else {
			value = cty.StringVal(c.prefix + textOf(value) + c.suffix).WithSameMarks(value)
		}
		if s.isPrivate(b, each) {
			return value.Mark(finding.LetIn)
		}
		return value
	}
	a := b.attribute(name)
	if a != nil {
		return s.instanceValue(a, each)
	}
	return s.providersAnswer(b, name)
}

func (s *scope) instanceValue(a *attribute, each instance) cty.Value {
	if each == nil {
		return s.settled(a)
	}
	a.file.Input()
	return s.value(a, each)
}

func (s *scope) isPrivate(b *block, each instance) bool {
	if !table.Match("*_zone", b.label(0)) {
		return false
	}
	schema := schemaOf(b.label(0))
	if b.kind == "data" {
		schema = schemaOf("data." + b.label(0))
	}
	return schema.shows(private, s.render(b, each, schema.needed).Node)
}

// providersAnswer returns what a data source only repeats of its provider's settings.
func (s *scope) providersAnswer(b *block, name string) cty.Value {
	home, provider := s.provider(providerName(b))
	switch b.label(0) + "." + name {
	case "aws_region.name", "aws_region.region", "aws_region.id":
		return home.settled(provider.attribute("region"))
	case "google_project.project_id", "google_client_config.project":
		return home.settled(provider.attribute("project"))
	case "aws_caller_identity.account_id":
		accounts, marks := home.settled(provider.attribute("allowed_account_ids")).Unmark()
		if isCollection(accounts) && accounts.LengthInt() == 1 {
			return accounts.AsValueSlice()[0].WithMarks(marks)
		}
	}
	return cty.DynamicVal
}

// repositoryRoot stands for the repository's place on disk, which must not become part of a name.
const repositoryRoot = target.Unknown

// absolute returns the full path of something in the repository.
func absolute(name string) cty.Value {
	if name == "." {
		return cty.StringVal(repositoryRoot)
	}
	return cty.StringVal(repositoryRoot + "/" + name)
}

package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// maxCalls is how deeply local modules are followed.
const maxCalls = 10

// read hands each block of the scope's module to the walk.
func (s *scope) read() {
	s.readEndpoints()
	for _, a := range s.given {
		s.readNamed(a, a.name)
	}
	for _, b := range s.module.blocks {
		if s.budget -= stepWeight * (1 + len(b.attributes)); s.budget <= 0 {
			break
		}
		switch b.kind {
		case "variable":
			if _, given := s.arguments[b.label(0)]; !given {
				s.readNamed(b.attribute("default"), b.label(0))
			}
		case "locals":
			for _, local := range b.attributes {
				s.readNamed(local, local.name)
			}
		case "module":
			s.readCall(b)
		case "resource":
			s.readBlock(b, b.label(0))
		case "data", "provider":
			s.readBlock(b, b.kind+"."+b.label(0))
		case "output", "moved", "import", "removed", "check":
		default:
			s.readBlock(b, b.kind)
		}
	}
	if s.budget <= 0 {
		s.Skip(errOverBudget)
		s.Input() // the module's other files are cut short too
	}
	if r := s.in(&s.Reader); r.Env == finding.Production {
		r.Sign("production:" + r.Format)
	}
}

// readNamed reads a variable or a local under its name.
func (s *scope) readNamed(a *attribute, name string) {
	if a == nil {
		return
	}
	named := *a
	if named.name = name; couldName(&named) {
		s.in(a.file).Walk(s.renderAttribute(a, nil).Under(name))
	}
}

// readEndpoints notes the AWS providers that point at another S3 service.
func (s *scope) readEndpoints() {
	for _, b := range s.module.blocks {
		if b.kind != "provider" || b.label(0) != "aws" || !strings.Contains(b.file.Text, "endpoints") {
			continue
		}
		provider := s.render(b, nil, func(name string) bool { return name == "alias" || name == "s3" || name == "endpoints" })
		for endpoint := range provider.All("endpoints/s3") {
			if s.endpoints = maps.Clone(s.endpoints); s.endpoints == nil {
				s.endpoints = map[string]string{}
			}
			s.endpoints[strings.TrimSuffix("aws."+provider.String("alias"), ".")] = endpoint.Text
		}
	}
}

// knowledge is what the table says of one type of block.
type knowledge struct {
	rules      []reader.Rule
	attributes table.Words // the last names in the rules' patterns
	isRecord   bool
}

var known sync.Map

func knowledgeOf(blockType string) knowledge {
	if k, ok := known.Load(blockType); ok {
		return k.(knowledge)
	}
	k := knowledge{rules: rulesFor(blockType), attributes: table.Set("endpoint endpoints s3")}
	for _, rule := range k.rules {
		for _, name := range strings.FieldsFunc(rule.At, func(c rune) bool { return c == ' ' || c == '/' }) {
			k.attributes[name] = ""
		}
	}
	if k.isRecord = table.MatchAny("*_record *_record_set", blockType) && !strings.HasPrefix(blockType, "module."); k.isRecord {
		maps.Copy(k.attributes, table.Set("name type records record rrdatas value content zone_id zone zone_name managed_zone domain"))
	}
	if blockType == "data.terraform_remote_state" {
		k.attributes["backend"] = ""
	}
	if strings.HasSuffix(blockType, "artifact_registry_repository") {
		maps.Copy(k.attributes, table.Set("location format project"))
	}
	known.Store(blockType, k)
	return k
}

func (s *scope) readBlock(b *block, blockType string) {
	r, k := s.in(b.file), knowledgeOf(blockType)
	r.Sign("resource:" + b.label(0))
	if provider := b.attribute("provider"); provider != nil {
		r = r.WithEndpoint(s.endpoints[provider.source])
	} else if b.kind != "terraform" {
		r = r.WithEndpoint(s.endpoints["aws"])
	}
	for _, each := range s.instances(b) {
		node := s.render(b, each, func(name string) bool { return k.attributes.Has(name) })
		if len(node.Children) == 0 {
			return
		}
		// The provider's name tells the general rules which cloud a bucket or a project is on.
		node.Key, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(blockType, "data."), "provider."), "_")
		switch {
		case b.kind == "module":
			node.Key = ""
		case k.isRecord:
			readRecord(r, node)
		case blockType == "data.terraform_remote_state":
			r.Apply(node, backendRules(node.String("backend"), "config/")...)
		case blockType == "google_artifact_registry_repository" && node.Get("project") != nil:
			host := node.String("location") + "-" + strings.ToLower(node.String("format")) + ".pkg.dev/"
			r.Take(tree.Leaf("", host+node.String("project"), b.line), reader.ImageRegistry, finding.Declares)
		}
		r.Walk(node, k.rules...)
	}
}

// backendRules returns the rules for a state backend whose settings lie somewhere else than in a backend block.
func backendRules(backend, at string) []reader.Rule {
	rules := rulesFor("terraform")
	for i := range rules {
		rules[i].At = strings.ReplaceAll(rules[i].At, "backend/"+backend+"/", at)
	}
	return rules
}

// readCall follows a local module with the call's arguments. The arguments of a remote one are read as they stand.
func (s *scope) readCall(b *block) {
	source, _ := b.attribute("source").literal()
	if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
		source, _, _ = strings.Cut(source, "?")
		if host, rest, _ := strings.Cut(source, "/"); strings.Contains(source, ":") || strings.Contains(rest, "/") && target.CleanHost(host) != "" {
			s.in(b.file).Take(tree.Leaf("", source, b.attribute("source").line), moduleSource(source), finding.Fetches)
		}
		arguments := *b
		arguments.attributes = slices.DeleteFunc(slices.Clone(b.attributes), func(a *attribute) bool { return a.name == "source" || a.name == "version" })
		s.readBlock(&arguments, "module."+strings.ToLower(source))
		return
	}
	s.readBlock(b, "module.")
	b.file.Input()
	for _, each := range s.instances(b) {
		arguments := map[string]func() cty.Value{}
		for _, a := range b.attributes {
			arguments[a.name] = sync.OnceValue(func() cty.Value { return s.value(a, each) })
		}
		s.call(path.Join(s.module.dir, source), arguments, s.in(b.file).In(b.label(0)))
	}
}

func moduleSource(source string) reader.Shape {
	if strings.Contains(source, "git") || strings.Contains(source, "bitbucket") {
		return reader.Git
	}
	return reader.Packages
}

func (s *scope) call(dir string, arguments map[string]func() cty.Value, from reader.Reader) {
	if from.Purpose != finding.Configuration { // an example makes nothing the team's, whatever it passes
		return
	}
	depth := 0
	for caller := s; caller != nil; caller = caller.caller {
		if depth++; caller.module == s.modules[dir] || depth > maxCalls {
			return
		}
	}
	called := s.newScope(s.job.module(dir), s)
	called.arguments, called.env, called.purpose = arguments, from.Env, from.Purpose
	if !slices.Contains(s.Out.Called, dir) {
		s.Out.Called = append(s.Out.Called, dir)
	}
	called.read()
}

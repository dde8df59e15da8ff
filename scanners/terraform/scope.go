package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// maxChain is how many locals may be needed to work out one value.
const maxChain = 100

// scope is a module with the arguments of one call, or of one tfvars file.
type scope struct {
	*job
	module    *module
	caller    *scope
	arguments map[string]func() cty.Value
	given     []*attribute // by tfvars files
	env       finding.Environment
	purpose   finding.Purpose
	endpoints map[string]string // of S3, by the alias of the AWS provider
	values    map[*attribute]cty.Value
	chain     int
	includer  string // for Terragrunt, the folder of the file that includes this one
}

func (j *job) newScope(m *module, caller *scope) *scope {
	s := &scope{job: j, module: m, caller: caller, arguments: map[string]func() cty.Value{}, values: map[*attribute]cty.Value{}, purpose: j.Purpose}
	if caller != nil {
		s.env, s.purpose, s.endpoints = caller.env, caller.purpose, caller.endpoints
	}
	return s
}

func (s *scope) takeVariables(file *block) {
	if file.file.Env != "" {
		s.env = file.file.Env
	}
	s.purpose = max(s.purpose, file.file.Purpose)
	for _, a := range file.attributes {
		s.given = append(s.given, a)
		s.arguments[a.name] = func() cty.Value { return s.settled(a) }
	}
}

// in returns the reader for a file as a part of this scope.
func (s *scope) in(file *reader.Reader) reader.Reader {
	r := *file
	if r.Purpose = max(r.Purpose, s.purpose); s.env != "" {
		r.Env = s.env
	}
	return r
}

// instance holds each and count for one instance of a block.
type instance map[string]cty.Value

const plainName = "abcdefghijklmnopqrstuvwxyz0123456789_"

// expression parses an attribute, unless it is just var.name, as most are. A file whose expression does not parse is listed as skipped.
func (a *attribute) expression() hclsyntax.Expression {
	if a.parsed != nil {
		return a.parsed
	}
	a.parsed = &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal}
	if len(a.source) > maxExpression {
		a.file.Skip(errLongExpression)
		return a.parsed
	}
	if tree.CheckNesting(a.source) != nil {
		a.file.Skip(tree.ErrTooDeep)
		return a.parsed
	}
	if root, name, ok := strings.Cut(a.source, "."); ok && (root == "var" || root == "local") && strings.Trim(name, plainName) == "" {
		place := hcl.Range{Start: hcl.Pos{Line: a.line}}
		a.parsed = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: root}, hcl.TraverseAttr{Name: name}}, SrcRange: place}
		return a.parsed
	}
	parsed, problems := hclsyntax.ParseExpression([]byte(a.source+"\n"), "", hcl.Pos{Line: a.line, Column: 1})
	if problems.HasErrors() {
		a.file.Skip(tree.Invalid(a.line, "HCL"))
	} else if !hasHugeNumber(parsed) {
		a.parsed = parsed
	}
	return a.parsed
}

// literal returns the text of an attribute that is a plain string, as most are, without parsing it.
func (a *attribute) literal() (string, bool) {
	if a == nil || len(a.source) < 2 || a.source[0] != '"' || strings.IndexAny(a.source[1:], `"\$%`) != len(a.source)-2 {
		return "", false
	}
	return a.source[1 : len(a.source)-1], true
}

// settled returns the value of a local, a default or a resource's argument, worked out once.
func (s *scope) settled(a *attribute) cty.Value {
	if a == nil || s.chain > maxChain {
		return cty.DynamicVal
	}
	if value, done := s.values[a]; done {
		return value
	}
	s.values[a] = cty.DynamicVal // what a cycle comes to
	s.chain++
	s.values[a] = s.value(a, nil)
	s.chain--
	a.file.Input()
	return s.values[a]
}

func (s *scope) value(a *attribute, each instance) cty.Value {
	if text, ok := a.literal(); ok {
		return cty.StringVal(text)
	} else if a == nil {
		return cty.DynamicVal
	}
	return s.evaluate(a.expression(), each)
}

// text returns an attribute's value if that is a known string.
func (s *scope) text(a *attribute, each instance) string {
	if value := s.value(a, each); value.IsKnown() && !value.IsNull() && value.Type() == cty.String {
		return value.AsString()
	}
	return ""
}

// evaluate gives an expression just the names that it refers to, so that nothing else is worked out.
func (s *scope) evaluate(expression hclsyntax.Expression, each instance) cty.Value {
	if s.budget <= 0 {
		return cty.DynamicVal
	}
	names := namespace{}
	for _, traversal := range expression.Variables() {
		path, value := s.resolve(steps(traversal), each)
		names.put(path, value)
	}
	s.meter(expression)
	value, problems := expression.Value(&hcl.EvalContext{Variables: names.values(), Functions: s.functions(expression)})
	if problems.HasErrors() && value.IsWhollyKnown() || !s.charge(value) {
		return cty.DynamicVal
	}
	return value
}

func steps(traversal hcl.Traversal) []string {
	path := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		path = append(path, attribute.Name)
	}
	return path
}

// resolve returns the value of the start of a reference, and that start.
func (s *scope) resolve(path []string, each instance) ([]string, cty.Value) {
	if value, ok := each[path[0]]; ok {
		return path[:1], value
	}
	length := 3
	switch {
	case len(path) == 1:
		return path, s.variable(path[0]) // as Docker Bake refers to its variables
	case path[0] == "var":
		return path[:2], s.variable(path[1])
	case path[0] == "local":
		return path[:2], s.settled(s.module.locals[path[1]])
	case path[0] == "data":
		length = 4
	}
	if len(path) < length {
		return path, cty.DynamicVal
	}
	resource, name := s.module.resources[strings.Join(path[:length-1], ".")], path[length-1]
	if resource == nil || resource.attribute("for_each") != nil {
		return path[:length], cty.DynamicVal
	}
	// trustmap lets a zone's id be its name, so that a record can be completed with the zone that it is in.
	if strings.HasSuffix(resource.label(0), "_zone") && (name == "zone_id" || name == "id") || name == "name" && resource.label(0) == "google_dns_managed_zone" {
		for _, name = range []string{"dns_name", "zone", "name"} {
			if resource.attribute(name) != nil {
				break
			}
		}
	}
	return path[:length], s.settled(resource.attribute(name))
}

func (s *scope) variable(name string) cty.Value {
	if argument, ok := s.arguments[name]; ok {
		return argument()
	}
	// An empty default is a blank to be filled in, and would leave only the remainder of a name.
	if value := s.settled(s.module.variables[name].attribute("default")); s.caller != nil || !value.RawEquals(cty.StringVal("")) {
		return value
	}
	return cty.DynamicVal
}

// namespace builds the nested objects through which HCL looks names up.
type namespace struct {
	value  cty.Value
	inside map[string]*namespace
}

func (n *namespace) put(path []string, value cty.Value) {
	for _, name := range path {
		if n.inside == nil {
			n.inside = map[string]*namespace{}
		}
		if n.inside[name] == nil {
			n.inside[name] = &namespace{}
		}
		n = n.inside[name]
	}
	n.value = value
}

func (n *namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n.inside))
	for name, inner := range n.inside {
		if values[name] = inner.value; inner.value == cty.NilVal {
			values[name] = cty.ObjectVal(inner.values())
		}
	}
	return values
}

// maxInstances is how many instances of one block are read.
const maxInstances = 500

// instances returns each and count for every instance of a block, or one instance in which they are unknown.
func (s *scope) instances(b *block) []instance {
	var all []instance
	if count := b.attribute("count"); count != nil {
		if value := s.value(count, nil); value.IsKnown() && !value.IsNull() && value.Type() == cty.Number {
			n, _ := value.AsBigFloat().Int64()
			for i := range min(n, maxInstances) {
				all = append(all, instance{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})})
			}
			return all
		}
	}
	if forEach := b.attribute("for_each"); forEach != nil {
		if value := s.value(forEach, nil); value.IsKnown() && !value.IsNull() && value.CanIterateElements() {
			for key, element := range value.Elements() {
				if !value.Type().IsMapType() && !value.Type().IsObjectType() {
					key = element
				}
				all = append(all, instance{"each": cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})})
			}
			return slices.Clip(all[:min(len(all), maxInstances)])
		}
	}
	return []instance{nil}
}

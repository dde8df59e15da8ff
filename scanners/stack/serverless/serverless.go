// Package serverless fills in the variables of a Serverless Framework service, for one stage at a time.
package serverless

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

const (
	defaultStage = "dev"
	maxStages    = 12
)

// Service is a serverless.yml.
type Service struct {
	Document *tree.Node
	// Load returns the document in a file that the service names, or nil.
	Load   func(file string) *tree.Node
	Budget *stack.Budget
}

// Stages returns the stages that the service has settings for. "" stands for a deployment that names none.
func (s Service) Stages() []string {
	var stages []string
	add := func(stage string) {
		if stage != "default" && len(stages) < maxStages && !slices.Contains(stages, stage) {
			stages = append(stages, stage)
		}
	}
	resolved := s.Resolve("")
	for settings := range resolved.All("params/*", "stages/*") {
		add(settings.Key)
	}
	for settings := range resolved.All("custom/**") {
		if finding.EnvironmentNamed(settings.Key) != "" {
			add(settings.Key)
		}
	}
	if len(stages) == 0 || s.Document.Get("provider", "stage") != nil {
		add("")
	}
	return stages
}

// Resolve returns the service as it is with --stage.
func (s Service) Resolve(stage string) *tree.Node {
	r := &resolution{Service: s, stage: stage, done: map[*tree.Node]*tree.Node{}}
	return s.Budget.Copy(r.resolve(s.Document), 0)
}

type resolution struct {
	Service
	stage string
	done  map[*tree.Node]*tree.Node
}

// resolve returns a value with no variable left in it, or nil if it is a variable that has no value.
func (r *resolution) resolve(node *tree.Node) *tree.Node {
	defer r.Budget.Leave()
	if !r.Budget.Step() {
		return stack.Unknown()
	}
	if node == nil || node.Kind == tree.Scalar && !strings.Contains(node.Text, "${") {
		return node
	}
	if value, ok := r.done[node]; ok {
		return value
	}
	r.done[node] = stack.Unknown() // for a value that refers to itself
	if node.Kind == tree.Scalar {
		r.done[node] = r.text(node.Text)
		return r.done[node]
	}
	result := &tree.Node{Kind: node.Kind, Line: node.Line}
	for _, child := range node.Children {
		value := cmp.Or(r.resolve(child), stack.Unknown())
		result.Children = append(result.Children, stack.Placed(value, child.Key, child.Line))
	}
	r.done[node] = result
	return result
}

// text fills in a text's variables. One that is the whole text may give a list or a map.
func (r *resolution) text(text string) *tree.Node {
	var parts []*tree.Node
	for {
		literal, inner, rest, ok := cutVariable(text)
		if !ok {
			return r.Budget.Join(stack.List(append(parts, stack.Text(text))), "")
		}
		value := r.variable(inner)
		if len(parts) == 0 && literal == "" && rest == "" {
			return value
		}
		parts = append(parts, stack.Text(literal), value)
		text = rest
	}
}

// variable returns the first of the comma-separated sources that has a value.
func (r *resolution) variable(inner string) *tree.Node {
	defer r.Budget.Leave()
	if !r.Budget.Step() || !r.Budget.SpendOn(len(inner)) {
		return stack.Unknown()
	}
	if isCloudFormations(inner) {
		return stack.Text("${" + inner + "}")
	}
	for _, source := range alternatives(inner) {
		value := r.source(strings.TrimSpace(source))
		if value != nil {
			return value
		}
	}
	return nil
}

// isCloudFormations recognises a variable of Fn::Sub, which the framework leaves as it is.
func isCloudFormations(inner string) bool {
	return strings.HasPrefix(inner, "AWS::") || !strings.ContainsAny(inner, ":(")
}

// source returns nil where the next alternative counts. What only a deployment can look up is unknown.
func (r *resolution) source(source string) *tree.Node {
	if strings.HasPrefix(source, "'") || strings.HasPrefix(source, `"`) {
		return r.text(strings.Trim(source, source[:1]))
	}
	address := r.text(source)
	if strings.HasPrefix(source, "${") {
		return address
	}
	if !stack.IsExact(address) {
		return stack.Unknown()
	}
	kind, path, hasPath := strings.Cut(address.Text, ":")
	switch {
	case strings.HasPrefix(kind, "file("):
		return r.at(r.file(kind), path)
	case !hasPath:
		return address // a number or a truth value
	case kind == "self":
		return r.at(r.Document, path)
	case kind == "param":
		return r.parameter(path)
	case address.Text == "sls:stage":
		return r.stageName()
	case address.Text == "aws:region":
		return cmp.Or(r.at(r.Document, "provider.region"), stack.Unknown())
	case address.Text == "opt:stage" && r.stage != "":
		return stack.Text(r.stage)
	case kind == "opt" || kind == "env":
		return nil
	}
	return stack.Unknown()
}

func (r *resolution) file(call string) *tree.Node {
	name := strings.Trim(strings.TrimPrefix(call, "file("), `) '"`)
	return cmp.Or(r.Load(name), stack.Unknown())
}

// at follows a dotted path. It fills in only what lies on the way, since a value may refer to one beside it.
func (r *resolution) at(node *tree.Node, path string) *tree.Node {
	for key := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		if node != nil && node.Kind == tree.Scalar {
			node = r.resolve(node)
		}
		if stack.IsUnknown(node) || !r.Budget.Spend(len(node.Items())/8) {
			return stack.Unknown()
		}
		if index, ok := stack.Int(stack.Text(key)); ok && stack.IsList(node) {
			node = stack.Item(node, index)
		} else {
			node = node.Get(key)
		}
	}
	return r.resolve(node)
}

func (r *resolution) stageName() *tree.Node {
	if r.stage != "" {
		return stack.Text(r.stage)
	}
	return cmp.Or(r.at(r.Document, "provider.stage"), stack.Text(defaultStage))
}

// parameter looks where versions 4 and 3 of the framework keep them: for the stage, and then for all stages.
func (r *resolution) parameter(name string) *tree.Node {
	stage := r.stageName()
	if !stack.IsExact(stage) {
		return stack.Unknown()
	}
	places := []string{"stages." + stage.Text + ".params", "params." + stage.Text, "stages.default.params", "params.default"}
	for _, place := range places {
		value := r.at(r.Document, place+"."+name)
		if value != nil {
			return value
		}
	}
	return nil
}

// cutVariable finds the first ${...}, with those that are nested in it.
func cutVariable(text string) (before, inner, after string, ok bool) {
	before, rest, _ := strings.Cut(text, "${")
	end := indexOutside(rest, '}')
	if end < 0 {
		return "", "", "", false
	}
	return before, rest[:end], rest[end+1:], true
}

func alternatives(inner string) []string {
	var all []string
	for {
		comma := indexOutside(inner, ',')
		if comma < 0 {
			return append(all, inner)
		}
		all = append(all, inner[:comma])
		inner = inner[comma+1:]
	}
}

// indexOutside finds the first of a mark that is neither in quotes nor in brackets.
func indexOutside(text string, mark byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == mark && depth == 0:
			return i
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
		case (c == '\'' || c == '"') && depth == 0:
			i += strings.IndexByte(text[i+1:], c) + 1
		}
	}
	return -1
}

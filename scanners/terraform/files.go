package terraform

import (
	"path"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"trustmap/scanners/tree"
)

// fileFunction returns a function that looks at the repository's files. A file that the walk did not choose is unknown:
// it may be ignored, or lie outside.
func (s *scope) fileFunction(name string) body {
	switch name {
	case "file":
		return s.fileText
	case "templatefile":
		return s.templateFile
	case "fileset":
		return s.fileSet
	case "fileexists":
		return s.fileExists
	case "abspath":
		return func(args []cty.Value) (cty.Value, error) { return absolute(s.inRepo(args[0].AsString())), nil }
	}
	return s.terragruntFunction(name)
}

// inRepo turns a path as a function is given it into one from the repository's root.
func (s *scope) inRepo(name string) string {
	if rest, ok := strings.CutPrefix(name, repositoryRoot); ok {
		return path.Clean("./" + rest)
	}
	if path.IsAbs(name) {
		return name // which no file of the repository is called
	}
	return path.Join(s.workDir, name)
}

func (s *scope) fileExists(args []cty.Value) (cty.Value, error) {
	if s.Repo.Has(s.inRepo(args[0].AsString())) {
		return cty.True, nil
	}
	return cty.UnknownVal(cty.Bool), nil
}

func (s *scope) fileText(args []cty.Value) (cty.Value, error) {
	file := s.inRepo(args[0].AsString())
	if s.budget <= 0 || !s.Repo.Has(file) || s.Repo.Size(file) > maxValue {
		return giveUp(args)
	}
	text := s.Include(file)
	s.budget -= scopeWeight + parseWeight*len(text)
	if text == "" {
		return giveUp(args)
	}
	value := cty.StringVal(text)
	s.loaded[value.AsString()] = hasLines(text)
	return value, nil
}

func (s *scope) fileSet(args []cty.Value) (cty.Value, error) {
	dir, pattern := s.inRepo(args[0].AsString()), path.Clean(args[1].AsString())
	// Matching takes time that grows steeply with the number of these.
	if strings.Count(pattern, "*")+strings.Count(pattern, "{") > 6 {
		return giveUp(args)
	}
	var names []cty.Value
	for _, file := range s.Repo.Below(dir) {
		s.budget -= stepWeight
		name := strings.TrimPrefix(file, dir+"/")
		if s.budget > 0 && doublestar.MatchUnvalidated(pattern, name) {
			names = append(names, cty.StringVal(name))
		}
	}
	if len(names) == 0 {
		return giveUp(args)
	}
	return cty.SetVal(names), nil
}

// templateFile leaves a gap in the text for each part that is not known.
func (s *scope) templateFile(args []cty.Value) (cty.Value, error) {
	file, _ := s.fileText(args) // it gives up, and never fails
	source := textOf(file)
	if source == "" || checkTemplate(source) != nil || s.chain > maxChain {
		return giveUp(args)
	}
	syntax, ok := parseTemplate(source)
	if !ok {
		return giveUp(args)
	}
	s.chain += maxChain / maxCalls
	defer func() { s.chain -= maxChain / maxCalls }()
	in := &evaluation{scope: s, expression: s.prepare(syntax)}
	in.context = &hcl.EvalContext{Variables: args[1].AsValueMap(), Functions: s.functions(in.calls)}
	template, hasParts := syntax.(*hclsyntax.TemplateExpr)
	if !hasParts {
		return in.evaluate(syntax), nil
	}
	return cty.StringVal(renderer{scope: s, view: newView()}.template(template, in).Text), nil
}

func decodeJSON(args []cty.Value) (cty.Value, error) {
	if tree.CheckNesting(args[0].AsString()) != nil {
		return giveUp(args)
	}
	return stdlib.JSONDecode(args[0])
}

// encodeJSON leaves a gap for each part that is not known, since the rest of a policy still names its parties.
func encodeJSON(args []cty.Value) (cty.Value, error) {
	filled, err := cty.Transform(args[0], func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() {
			return cty.StringVal(scalarText(part)), nil
		}
		return part, nil
	})
	if err != nil {
		return cty.DynamicVal, err
	}
	return stdlib.JSONEncode(filled)
}

func decodeYAML(args []cty.Value) (cty.Value, error) {
	documents, _ := tree.YAML(args[0].AsString()) // a fault in a file is reported where it is read for itself
	if len(documents) != 1 {
		return giveUp(args)
	}
	left := maxValue / elementWeight
	return valueOf(documents[0], &left), nil
}

// valueOf counts down the elements that may still be made, since aliases can make many of few.
func valueOf(node *tree.Node, left *int) cty.Value {
	*left--
	if *left < 0 {
		return cty.DynamicVal
	}
	switch node.Kind {
	case tree.List:
		var items []cty.Value
		for _, child := range node.Children {
			items = append(items, valueOf(child, left))
		}
		return cty.TupleVal(items)
	case tree.Map:
		entries := map[string]cty.Value{}
		for _, child := range node.Children {
			entries[child.Key] = valueOf(child, left)
		}
		return cty.ObjectVal(entries)
	}
	return scalarValue(node.Text)
}

func scalarValue(text string) cty.Value {
	if text == "true" || text == "false" {
		return cty.BoolVal(text == "true")
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && strconv.FormatInt(n, 10) == text {
		return cty.NumberIntVal(n)
	}
	if text == "" { // or null
		return cty.StringVal("").Mark(blank{})
	}
	return cty.StringVal(text)
}

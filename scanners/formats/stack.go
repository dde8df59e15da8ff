package formats

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// What CloudFormation, Bicep and ARM have in common: parameters, and the files that give them values.

// shortestPartyValue keeps a customer's number or region code from marking every name that holds it by chance.
const shortestPartyValue = 3

// maxPartyParameters bounds the search for their values.
const maxPartyParameters = 32

// partyParameters returns the values of the parameters that speak of someone else.
func partyParameters(parameters []*tree.Node) []*tree.Node {
	var values []*tree.Node
	for _, parameter := range parameters {
		if reader.PartyOf(parameter.Key) != finding.OtherParty {
			continue
		}
		for value := range parameter.Scalars() {
			if stack.IsExact(value) && len(value.Text) >= shortestPartyValue && len(values) < maxPartyParameters {
				values = append(values, value.Under(parameter.Key))
			}
		}
	}
	return values
}

// withPartiesIn puts a variable back where such a value stands in a resource, so that what is made of it has a party.
func withPartiesIn(r reader.Reader, resource *tree.Node, values []*tree.Node) reader.Reader {
	if len(values) == 0 {
		return r
	}
	r.Vars = r.Vars.Inner()
	var replacements []string
	for i, value := range values {
		name := value.Key + "_" + strconv.Itoa(i) // a list has several values
		r.Vars.SetText(name, value.Text)
		replacements = append(replacements, value.Text, "${"+name+"}")
	}
	replacer := strings.NewReplacer(replacements...)
	for scalar := range resource.Scalars() {
		scalar.Text = replacer.Replace(scalar.Text)
	}
	return r
}

// walkParameters reads parameters as settings, since a name such as ArtifactBucket may say more than the place of its
// use. One whose value the resources only let in is let in here too.
func walkParameters(r reader.Reader, cloud string, parameters []*tree.Node, ofResources []finding.Finding) {
	isOnlyLetIn := map[string]bool{}
	for _, f := range ofResources {
		soFar, seen := isOnlyLetIn[f.ID()]
		isOnlyLetIn[f.ID()] = f.Party == finding.LetIn && (soFar || !seen)
	}
	isLetIn := func(value *tree.Node) bool {
		words := strings.FieldsFunc(value.Text, func(c rune) bool { return strings.ContainsRune(":/, ", c) })
		return slices.ContainsFunc(words, func(word string) bool { return isOnlyLetIn[word] })
	}
	for _, parameter := range parameters {
		if slices.ContainsFunc(slices.Collect(parameter.Scalars()), isLetIn) {
			walkOn(asLetIn(r), cloud, parameter)
		} else {
			walkOn(r, cloud, parameter)
		}
	}
}

// walkOn reads a node as lying under a cloud's name, which tells the general rules whose buckets and accounts it has.
func walkOn(r reader.Reader, cloud string, node *tree.Node) { r.Walk(stack.Map(node).Under(cloud)) }

// asStore returns the reader for the name of a bucket or a storage account.
func asStore(r reader.Reader, isPublic, isConfidential bool) reader.Reader {
	return r.With(func(d *finding.Detail) { d.Public, d.Confidential = isPublic, isConfidential })
}

// parameterFiles returns a deployment for each JSON file of parameters that lies by the template and fits it.
func parameterFiles(r reader.Reader, parameters []stack.Parameter) []stack.Deployment {
	if len(parameters) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, p := range parameters {
		known[strings.ToLower(p.Name)] = true
	}
	var deployments []stack.Deployment
	for _, file := range parameterFilesBy(r.Repo, path.Dir(r.Path)) {
		if file.isFor(r, known) {
			r.Out.Inputs = append(r.Out.Inputs, file.path)
			deployments = append(deployments, stack.Deployment{Name: path.Base(file.path), Values: file.values})
		}
	}
	return deployments
}

type parameterFile struct {
	path   string
	values map[string]*tree.Node
}

// isFor refuses a file that is named after another template, or that sets a parameter which this one lacks.
func (f parameterFile) isFor(r reader.Reader, known map[string]bool) bool {
	stem, _, _ := strings.Cut(path.Base(f.path), ".")
	namesake := path.Join(path.Dir(r.Path), stem+path.Ext(r.Path))
	if namesake != r.Path && namesake != f.path && r.Repo.Has(namesake) {
		return false
	}
	for name := range f.values {
		if !known[name] {
			return false
		}
	}
	return isRealUse(r, f.path)
}

// isRealUse tells a file that deploys this template from a test or an example of it. A test environment is real.
func isRealUse(r reader.Reader, file string) bool {
	if finding.EnvironmentIn(path.Base(file)) == finding.Test && path.Ext(file) != ".bicep" {
		file = path.Join(path.Dir(file), "parameters")
	}
	return r.Repo.Purpose(file) <= r.Purpose
}

func parameterFilesBy(repo *reader.Repo, dir string) []parameterFile {
	return reader.Once(repo, "parameter files "+dir, func() []parameterFile {
		var files []parameterFile
		for _, folder := range []string{".", "parameters", "params"} {
			for _, file := range repo.In(path.Join(dir, folder)) {
				isNamedSo := folder != "." || strings.Contains(reader.Base(file), "param")
				if !isNamedSo || path.Ext(file) != ".json" {
					continue
				}
				text, _ := repo.Read(file) // a fault is reported where the file is read for itself
				documents, _ := parseJSON(text)
				values := parameterValues(firstOf(documents))
				if len(values) > 0 {
					files = append(files, parameterFile{file, values})
				}
			}
		}
		return files
	})
}

// parameterValues reads the forms of Azure, of the AWS command line and of CodePipeline.
func parameterValues(document *tree.Node) map[string]*tree.Node {
	values, budget := map[string]*tree.Node{}, new(stack.Budget)
	set := func(name string, value *tree.Node) {
		if value == nil { // a reference to a key vault, or the value that the stack has already
			value = stack.Unknown()
		}
		value = budget.Import(value)
		for scalar := range value.Scalars() {
			scalar.Text = vars.Replace(scalar.Text, func(vars.Reference) string { return target.Unknown })
		}
		values[strings.ToLower(name)] = value
	}
	if document.Get("resources") != nil {
		return nil
	}
	for _, item := range document.Items() {
		name := item.String("ParameterKey")
		if name != "" {
			set(name, item.Get("ParameterValue"))
		}
	}
	for _, parameter := range document.Get("parameters").Items() {
		if parameter.Kind == tree.Map {
			set(parameter.Key, parameter.Get("value"))
		} else {
			set(parameter.Key, parameter)
		}
	}
	return values
}

package formats

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/stack/azure"
	"trustmap/scanners/tree"
)

// maxBicep is the size of the largest file that is parsed, as for the other formats that people write by hand.
const maxBicep = 1 << 20

type bicepFile struct {
	template *azure.Template
	err      error
}

// bicepIn parses a file once, for itself and for all that deploy it.
func bicepIn(repo *reader.Repo, file string) bicepFile {
	return reader.Once(repo, "Bicep "+file, func() bicepFile {
		text, err := repo.Read(file)
		switch {
		case !isBicep(file):
			return bicepFile{err: fs.ErrNotExist}
		case err != nil:
			return bicepFile{err: err}
		case len(text) > maxBicep:
			return bicepFile{err: errLong}
		}
		template, err := azure.ParseBicep(text)
		return bicepFile{template, err}
	})
}

func isBicep(file string) bool { return strings.HasPrefix(path.Ext(reader.Base(file)), ".bicep") }

// bicepUse lists the files that deploy a template.
type bicepUse struct{ callers, parameterFiles []string }

func bicepUses(repo *reader.Repo) map[string]bicepUse {
	return reader.Once(repo, "uses of Bicep", func() map[string]bicepUse {
		uses := map[string]bicepUse{}
		for _, file := range repo.Below(".") {
			if !isBicep(file) || bicepIn(repo, file).err != nil {
				continue
			}
			template := bicepIn(repo, file).template
			for _, module := range template.Modules {
				module = path.Join(path.Dir(file), module)
				uses[module] = bicepUse{append(uses[module].callers, file), uses[module].parameterFiles}
			}
			if template.Using != "" {
				used := path.Join(path.Dir(file), template.Using)
				uses[used] = bicepUse{uses[used].callers, append(uses[used].parameterFiles, file)}
			}
		}
		return uses
	})
}

func readBicep(r reader.Reader) error {
	parsed := bicepIn(r.Repo, r.Path)
	if parsed.err != nil {
		return parsed.err
	}
	use := bicepUses(r.Repo)[r.Path]
	isReal := func(file string) bool { return isRealUse(r, file) }
	var given []stack.Deployment
	for _, file := range use.parameterFiles {
		if isReal(file) {
			r.Out.Inputs = append(r.Out.Inputs, file)
			given = append(given, bicepDeployment(r, file))
		}
	}
	if len(given) == 0 && slices.ContainsFunc(use.callers, isReal) {
		return nil // it is read with its callers' arguments, which replace its defaults
	}
	return deployAzure(r, parsed.template, given)
}

func bicepDeployment(r reader.Reader, file string) stack.Deployment {
	values, budget := map[string]*tree.Node{}, new(stack.Budget)
	parameters, _ := bicepParameters(r, file) // a fault is reported where the file is read for itself
	for _, parameter := range parameters {
		values[strings.ToLower(parameter.Key)] = budget.Import(parameter)
	}
	return stack.Deployment{Name: file, Values: values}
}

// bicepParameters works out a .bicepparam file, in which each parameter has its value as a template's has its default.
func bicepParameters(r reader.Reader, file string) ([]*tree.Node, error) {
	parsed := bicepIn(r.Repo, file)
	if parsed.err != nil {
		return nil, parsed.err
	}
	var parameters []*tree.Node
	evaluator := newAzureEvaluator(r, func(_ string, result stack.Result) { parameters = result.Parameters })
	evaluator.Deploy(file, parsed.template, nil)
	return parameters, evaluator.Err()
}

func readBicepParameters(r reader.Reader) error {
	if r.Env == finding.Production {
		r.Sign("production:Bicep")
	}
	parameters, err := bicepParameters(r, r.Path)
	r.Walk(stack.Map(parameters...).Under("azure"))
	return err
}

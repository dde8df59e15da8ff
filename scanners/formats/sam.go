package formats

import (
	"cmp"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

var samConfig = []rule{
	publishes("*/*/parameters/s3_bucket", s3),
	publishes("*/*/parameters/image_repository", reader.Image),
}

// samDeployments returns a deployment for each environment of the samconfig beside a template that has overrides.
func samDeployments(r reader.Reader, parameters []stack.Parameter) []stack.Deployment {
	var deployments []stack.Deployment
	for _, name := range []string{"samconfig.toml", "samconfig.yaml", "samconfig.yml"} {
		file := path.Join(path.Dir(r.Path), name)
		if len(parameters) == 0 || !r.Repo.Has(file) {
			continue
		}
		documents, _ := parserFor(file)(r.Include(file))
		for _, environment := range firstOf(documents).Items() {
			setting := func(key string) *tree.Node {
				return cmp.Or(environment.Get("deploy", "parameters", key), environment.Get("global", "parameters", key))
			}
			overrides := setting("parameter_overrides")
			if overrides != nil && isSAMTemplate(r.Path, cmp.Or(setting("template_file"), setting("template"))) {
				deployments = append(deployments, stack.Deployment{Name: environment.Key, Values: samOverrides(overrides)})
			}
		}
	}
	return deployments
}

func isSAMTemplate(file string, named *tree.Node) bool {
	if named == nil {
		return table.MatchAny("template.yaml template.yml template.json", path.Base(file))
	}
	return path.Base(named.Text) == path.Base(file)
}

// samOverrides reads Name=value and ParameterKey=Name,ParameterValue=value, in one text or in a list.
func samOverrides(overrides *tree.Node) map[string]*tree.Node {
	values := map[string]*tree.Node{}
	for scalar := range overrides.Scalars() {
		for _, word := range quotedWords(scalar.Text) {
			word = strings.Replace(strings.TrimPrefix(word, "ParameterKey="), ",ParameterValue=", "=", 1)
			if name, value, ok := strings.Cut(word, "="); ok {
				values[strings.ToLower(name)] = stack.Text(value)
			}
		}
	}
	return values
}

// quotedWords cuts a text at the spaces that are not in quotes, and takes the quotes away.
func quotedWords(text string) []string {
	isQuote := func(c rune) bool { return c == '"' || c == '\'' }
	var words []string
	var word strings.Builder
	var open rune
	for _, c := range text + " " {
		switch {
		case open == 0 && isQuote(c):
			open = c
		case c == open:
			open = 0
		case open == 0 && (c == ' ' || c == '\n'):
			words = append(words, word.String())
			word.Reset()
		default:
			word.WriteRune(c)
		}
	}
	return words
}

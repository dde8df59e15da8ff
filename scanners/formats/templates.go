package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// templatePaths are the endings that say that a file is filled in, or copied, to make the one without the ending.
const templatePaths = "*.j2 *.jinja *.jinja2 *.tmpl *.tpl *.gotmpl *.erb *.eex *.template *.mustache *.hbs *.liquid " +
	"*.ctmpl *.envsubst *.in *.dist *.example *.sample *.default"

// formatOf is For. The table of formats cannot name a function that reads the table.
var formatOf func(file string) *Format

func init() { formatOf = For }

// rendered returns the path of the file that a template makes in the end, and any other path as it is.
func rendered(file string) string {
	for table.MatchAny(templatePaths, strings.ToLower(file)) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}

// isOtherTemplate passes over the templates of pages and programs, and the snippets that other templates include.
func isOtherTemplate(r reader.Reader) bool {
	file := rendered(r.Path)
	format := formatOf(file)
	switch {
	case path.Ext(file) == "":
		return strings.HasPrefix(path.Base(file), "_")
	case format == nil:
		return path.Ext(r.Path) != ".template" // CloudFormation's own ending
	}
	return format.Unless != nil && format.Unless(r)
}

// readTemplate reads a template as the format that it makes: by its name, or else by how it starts.
func readTemplate(r reader.Reader) error {
	file := rendered(r.Path)
	format := formatOf(file)
	if format == nil || format.Paths == anyFile {
		format = formatByContent(r.Text)
	}
	if format == nil || format.Read == nil {
		return nil
	}
	r.Format = format.Name
	r.Text = vars.Blank(r.Text)
	switch path.Ext(reader.Base(file)) {
	case ".toml":
		r.Text = vars.BlankTOML(r.Text)
	case ".json":
		r.Text = vars.BlankJSON(r.Text)
	}
	err := format.Read(r)
	if tree.IsInvalid(err) { // only the filled-in file need be valid
		r.Walk(tree.Leaf("", r.Text+"\n", 1))
		return nil
	}
	return err
}

func formatByContent(text string) *Format {
	isStack := strings.Contains(text, "AWS::")
	switch {
	case callsShell(text):
		return formatOf("script.sh")
	case isStack && strings.HasPrefix(strings.TrimSpace(text), "{"):
		return formatOf("stack.json")
	case isStack || strings.Contains("\n"+text, "\napiVersion:"):
		return formatOf("manifest.yaml")
	}
	return nil
}

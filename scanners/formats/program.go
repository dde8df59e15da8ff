package formats

import (
	"cmp"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// framework is what is particular to some configuration that is written as a program. code.Program describes the tree
// that its patterns are for. What they leave is read by the general rules, but for a function's positional arguments.
type framework struct {
	language code.Language // if the file's ending does not say
	prelude  string        // a file in the folder above, which has run before
	// runsLocally says that its development and test environments are on a developer's machine.
	runsLocally bool
	served      string // patterns of the hosts that the application answers on
	allowed     string // patterns of allow-lists
	endpoint    string // patterns of the address of an S3 service that does not stand beside its buckets
	silent      string // patterns of the calls that name no destination
	rules       []rule
	// option gives the values of a NixOS option.
	option func(r reader.Reader, path string) []*tree.Node
	// setting gives the values of a setting of the project.
	setting func(r reader.Reader, name string) []*tree.Node
	// more reads what patterns cannot say.
	more func(reader.Reader, *code.Program)
}

func (f *framework) read(r reader.Reader) error { return f.readWith(r, nil) }

// evaluate takes the values of names that the file does not define.
func (f *framework) evaluate(r reader.Reader, property func(name string) string) (*code.Program, error) {
	source := code.Source{
		Language:  cmp.Or(f.language, code.LanguageOf(rendered(r.Path))),
		Path:      r.Path,
		Text:      r.Text,
		Cache:     codeCache(r.Repo),
		Silent:    f.silent,
		Import:    func(from, module string) (string, string) { return importModule(r, from, module) },
		Prelude:   f.prelude,
		Property:  property,
		IsTelling: isTellingVariable,
	}
	if f.option != nil {
		source.Option = func(path string) []*tree.Node { return f.option(r, path) }
	}
	if f.setting != nil {
		source.Setting = func(name string) []*tree.Node { return f.setting(r, name) }
		source.Data = func(from, name string) []*tree.Node { return stageFiles(r, from, name) }
	}
	return code.Read(source)
}

func (f *framework) readWith(r reader.Reader, property func(name string) string) error {
	program, err := f.evaluate(r, property)
	if err != nil {
		return err
	}
	r = withEndpointAt(r, program.Tree, f.endpoint)
	if f.runsLocally && (r.Env == finding.Development || r.Env == finding.Test || r.Env == finding.Local) {
		r = r.AtMost(finding.Uses)
	}
	for _, argument := range program.Arguments {
		r.Mark(argument, reader.Ignored, 0)
	}
	r.Apply(program.Tree, f.rules...)
	markServed(r, program.Tree, f.served)
	takeAll(asLetIn(r), program.Tree, uses(f.allowed, reader.Host))
	if f.more != nil {
		f.more(r, program)
	}
	r.Walk(program.Tree)
	for _, value := range program.Compared {
		r.AtMost(finding.Uses).Walk(value)
	}
	return nil
}

func codeCache(repo *reader.Repo) *code.Cache {
	return reader.Once(repo, "parsed code", func() *code.Cache { return new(code.Cache) })
}

// withEndpointAt takes an S3 service's address, which is unknown if the arms of a condition give several.
func withEndpointAt(r reader.Reader, settings *tree.Node, patterns string) reader.Reader {
	address := ""
	for endpoint := range settings.All(strings.Fields(patterns)...) {
		if address != "" && address != endpoint.Text {
			return r.WithEndpoint(target.Unknown)
		}
		address = endpoint.Text
	}
	return r.WithEndpoint(address)
}

// isTellingVariable picks the names that say whose a value is, or on which cloud a bucket lies.
func isTellingVariable(name string) bool {
	namesCloud := strings.Contains(name, "_") && table.MatchAny("*s3_bucket* *gcs_bucket* *r2_bucket*", strings.ToLower(name))
	return namesCloud || reader.PartyOf(name) == finding.OtherParty
}

// markServed marks the hosts that patterns lead to as served.
func markServed(r reader.Reader, node *tree.Node, patterns string) {
	for host := range node.All(strings.Fields(patterns)...) {
		if host.Kind == tree.Scalar {
			r.Mark(host, reader.Host, servedRole(host.Text))
		}
	}
}

// servedRole leaves out a suffix and an address with a path, since others may be served under the same name.
func servedRole(address string) finding.Role {
	isSuffix := table.MatchAny(".* *://.*", address) || strings.Contains(address, "*")
	if isSuffix || strings.Trim(target.SplitURL(address).Path, "/") != "" {
		return finding.Uses
	}
	return finding.Declares
}

// takeServed is markServed for a name that is no value of the tree.
func takeServed(r reader.Reader, address string, line int) {
	r.Take(tree.Leaf("", address, line), reader.Host, servedRole(address))
}

// importModule finds the file of a module that is the repository's own.
func importModule(r reader.Reader, from, module string) (file, text string) {
	for _, candidate := range moduleFiles(from, module) {
		if r.Repo.Has(candidate) && candidate != from && code.LanguageOf(candidate) != code.None {
			return candidate, r.Include(candidate)
		}
	}
	return "", ""
}

func moduleFiles(from, module string) []string {
	dir := path.Dir(from)
	if code.LanguageOf(from) == code.Python {
		return pythonModuleFiles(dir, module)
	}
	if !strings.HasPrefix(module, ".") {
		return nil
	}
	file := path.Join(dir, module)
	stem := strings.TrimSuffix(file, ".js") // TypeScript names the file that it will make
	return []string{
		file, stem + ".ts", stem + ".js", stem + ".mjs",
		file + "/index.ts", file + "/index.js", file + "/default.nix",
	}
}

// pythonModuleFiles looks for an absolute module from each folder above the file, since any may be on Python's path.
func pythonModuleFiles(dir, module string) []string {
	name := strings.TrimLeft(module, ".")
	dots := len(module) - len(name)
	var files []string
	for dir = path.Join(dir, strings.Repeat("../", max(dots-1, 0))); ; dir = path.Dir(dir) {
		stem := path.Join(dir, strings.ReplaceAll(name, ".", "/"))
		files = append(files, stem+".py", stem+"/__init__.py")
		if dots > 0 || dir == "." {
			return files
		}
	}
}

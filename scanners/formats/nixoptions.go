package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// nixOptions is what the NixOS modules of a repository give to the options of which hosts are made.
type nixOptions struct {
	definitions map[string][]nixDefinition // by the option's path
	machines    table.Words
}

type nixDefinition struct {
	text, file string
	machine    string   // "" in a module that machines share
	imports    []string // of the file
	isDefault  bool
}

// A repository with more modules than this is a distribution, whose modules do not make one system.
const maxNixFiles = 2000

func isHostOption(name string) bool {
	return table.MatchAny("*domain *Domain *host *Host *ostname *ostName *fqdn", name)
}

// nixOption returns the values that an option is known to have for the reader's module, each under the name of its case.
func nixOption(r reader.Reader, option string) (values []*tree.Node) {
	if !strings.Contains(option, ".") || !isHostOption(option) {
		return nil
	}
	options := reader.Once(r.Repo, "NixOS options", func() nixOptions { return nixOptionsOf(r.Repo) })
	winners := options.winners(option, machineOf(r.Path))
	if len(winners) == 0 {
		return nil
	}
	isAgreed := !slices.ContainsFunc(winners, func(d nixDefinition) bool { return d.text != winners[0].text })
	isOneFile := !slices.ContainsFunc(winners, func(d nixDefinition) bool { return d.file != winners[0].file })
	if isAgreed {
		r.Out.Inputs = append(r.Out.Inputs, winners[0].file)
		return []*tree.Node{tree.Leaf("", winners[0].text, 0)}
	}
	for _, d := range winners {
		switch {
		case isOneFile: // the arms of a condition
			values = append(values, tree.Leaf(d.text, d.text, 0))
		case d.machine != "" && slices.Contains(d.imports, r.Path):
			values = append(values, tree.Leaf(d.machine, d.text, 0))
		default:
			continue
		}
		r.Out.Inputs = append(r.Out.Inputs, d.file)
	}
	return values
}

// nixImports returns the files that a module names in its imports.
func nixImports(file, text string) (files []string) {
	_, list, _ := strings.Cut(text, "imports =")
	for line := range strings.Lines(table.Before(list, ";")) {
		for word := range strings.FieldsSeq(table.Before(line, "#")) {
			module := path.Join(path.Dir(file), strings.Trim(word, "[]"))
			files = append(files, module, module+"/default.nix")
		}
	}
	return files
}

// winners returns the definitions that nothing overrides: a machine's own, or else the shared ones, or else the default.
// A shared module has those of the machines only if each of them has one.
func (o nixOptions) winners(option, machine string) []nixDefinition {
	var own, shared, defaults []nixDefinition
	defining := table.Words{}
	for _, d := range o.definitions[option] {
		switch {
		case d.isDefault:
			defaults = append(defaults, d)
		case d.machine == "":
			shared = append(shared, d)
		case d.machine == machine || machine == "":
			own, defining[d.machine] = append(own, d), ""
		}
	}
	switch {
	case len(own) > 0 && (machine != "" || len(defining) == len(o.machines)):
		return own
	case option == "networking.hostName" && len(o.machines) > 0: // no two machines share it
		return nil
	case len(shared) > 0:
		return shared
	}
	return defaults
}

// machineOf returns the NAME of hosts/NAME.nix or of a file below hosts/NAME, or "".
func machineOf(file string) string {
	names := strings.Split(strings.TrimSuffix(file, ".nix"), "/")
	for i, name := range names[1:] {
		if table.MatchAny("hosts machines nodes systems servers", names[i]) && !table.MatchAny("default common shared", name) {
			return name
		}
	}
	return ""
}

func nixOptionsOf(repo *reader.Repo) nixOptions {
	options := nixOptions{definitions: map[string][]nixDefinition{}, machines: table.Words{}}
	var files []string
	for _, file := range repo.Below(".") {
		if path.Ext(file) == ".nix" && repo.Purpose(file) == finding.Configuration {
			files = append(files, file)
		}
	}
	if len(files) > maxNixFiles {
		return options
	}
	for _, file := range files {
		options.machines[machineOf(file)] = ""
		text, _ := repo.Read(file) // a fault is reported where the file is read for itself
		if !containsAny(text, "omain =", "ost =", "ostname =", "ostName =", "fqdn =") {
			continue
		}
		source := code.Source{Language: code.Nix, Path: file, Text: text, Cache: codeCache(repo)}
		if program, err := code.Read(source); err == nil {
			module := nixDefinition{file: file, machine: machineOf(file), imports: nixImports(file, text)}
			options.add(program.Tree.Get("exports"), "", module)
		}
	}
	delete(options.machines, "")
	return options
}

// add notes the options in a set of a module.
func (o nixOptions) add(set *tree.Node, prefix string, d nixDefinition) {
	for _, node := range set.Items() {
		switch {
		case prefix == "" && (node.Key == "options" || node.Key == "config"):
			inner := d
			inner.isDefault = node.Key == "options"
			o.add(node, "", inner)
		case node.Kind == tree.Map:
			o.add(node, prefix+node.Key+".", d)
		case isHostOption(node.Key):
			for arm := range node.Scalars() {
				d.text = arm.Text
				o.definitions[prefix+node.Key] = append(o.definitions[prefix+node.Key], d)
			}
		}
	}
}

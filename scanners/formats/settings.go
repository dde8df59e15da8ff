package formats

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readDotEnv takes a variable's last value, and in each value the variables as they stand on that line.
func readDotEnv(r reader.Reader) error {
	return each(r, tree.DotEnv, func(file *tree.Node) {
		r.Define(file, "") // some tools let a value refer to a later line
		last := map[string]*tree.Node{}
		for _, setting := range file.Children {
			last[setting.Key] = setting
		}
		if len(last) < len(file.Children) {
			dropReplaced(r, file, last)
		}
		r.Walk(file)
	})
}

// dropReplaced takes the replaced settings out of a file, and writes their values into the lines that refer to them.
func dropReplaced(r reader.Reader, file *tree.Node, last map[string]*tree.Node) {
	replaced := map[string]string{}
	for _, setting := range file.Children {
		original := setting.Text
		references := strings.Count(original, "$")
		setting.Text = vars.Replace(original, func(ref vars.Reference) string {
			earlier, isReplaced := replaced[ref.Inner]
			switch {
			case !isReplaced:
				return original[ref.Start:ref.End]
			case len(earlier)*references+len(original) > maxReplaced:
				return target.Unknown
			}
			return earlier
		})
		replaced[setting.Key] = setting.Text
		if last[setting.Key] == setting {
			delete(replaced, setting.Key)
		}
	}
	file.Children = slices.DeleteFunc(file.Children, func(setting *tree.Node) bool { return last[setting.Key] != setting })
	r.Define(file, "")
}

// maxReplaced bounds the growth of a value that refers to its own earlier one.
const maxReplaced = 1024

// readProperties reads a file whose values may refer to each other.
func readProperties(r reader.Reader) error {
	return each(r, tree.Properties, func(file *tree.Node) {
		r.Define(file, "")
		r.Walk(file)
	})
}

// defineFrom takes the variables of a flat file, if the repository has it.
func defineFrom(r reader.Reader, file string, parse parser) {
	documents, _ := parse(r.Include(file))
	for _, document := range documents {
		r.Define(document, "")
	}
}

// maxSections bounds the sections in which the defaults of an INI file are read again.
const maxSections = 20

// readINI follows Python's configparser. A value can refer to ${key}, %(key)s and ${section:key}, and a default that
// refers to others holds in each section with that section's values.
func readINI(r reader.Reader) error {
	return each(r, tree.INI, func(file *tree.Node) {
		defaults, sections := &tree.Node{Kind: tree.Map}, []*tree.Node(nil)
		for _, child := range file.Children {
			if child.Kind == tree.Scalar {
				defaults.Children = append(defaults.Children, child)
			} else {
				sections = append(sections, child)
				r.Define(child, child.Key+":")
			}
		}
		r.Vars.Lookup = optionsOf(defaults)
		r.Walk(defaults)
		for i, section := range sections {
			inSection := r
			inSection.Vars = r.Vars.Inner()
			inSection.Vars.Lookup = optionsOf(section)
			if i < maxSections {
				section.Children = append(section.Children, inheritedDefaults(defaults, section)...)
			}
			inSection.Walk(section)
		}
	})
}

// optionsOf finds a section's settings in any letter case. In a section such as [staging], that is the environment.
func optionsOf(section *tree.Node) vars.Lookup {
	options := map[string][]vars.Value{}
	if finding.EnvironmentNamed(section.Key) != "" {
		options["environment"] = []vars.Value{{Text: section.Key}}
	}
	for _, setting := range section.Children {
		options[strings.ToLower(setting.Key)] = []vars.Value{{Text: setting.Text}}
	}
	return func(name string) []vars.Value { return options[strings.ToLower(name)] }
}

// inheritedDefaults returns the defaults that refer to other settings, and that a section does not replace.
func inheritedDefaults(defaults, section *tree.Node) []*tree.Node {
	own := map[string]bool{}
	for _, setting := range section.Children {
		own[strings.ToLower(setting.Key)] = true
	}
	return slices.DeleteFunc(slices.Clone(defaults.Children), func(setting *tree.Node) bool {
		return own[strings.ToLower(setting.Key)] || !strings.ContainsAny(setting.Text, "$%")
	})
}

// readUnit reads a systemd unit: its variables, and the commands that it runs.
func readUnit(r reader.Reader) error {
	return each(r, tree.INI, func(unit *tree.Node) {
		for setting := range unit.Scalars() {
			if setting.Key == "Environment" {
				r.Lines("export "+requoted(setting.Text), setting.Line)
			}
		}
		for setting := range unit.Scalars() {
			if strings.HasPrefix(setting.Key, "Exec") {
				r.Lines(strings.TrimLeft(setting.Text, "-@+!:"), setting.Line)
			}
		}
	})
}

// requoted turns systemd's "A=x" "B=y" into assignments of the shell.
func requoted(assignments string) string {
	if table.Match(`*="*`, assignments) {
		return assignments
	}
	return strings.ReplaceAll(assignments, `"`, "")
}

// readHOCON also serves the other .conf files made of names, values and braces.
func readHOCON(r reader.Reader) error {
	return each(r, tree.HOCON, func(document *tree.Node) {
		r.Vars.Lookup = keysOf(document, "")
		r.Walk(document)
	})
}

// readXML passes over the .config files of tools that write them in another syntax.
func readXML(r reader.Reader) error {
	if !strings.HasPrefix(strings.TrimSpace(r.Text), "<") {
		return nil
	}
	return each(r, tree.XML, func(document *tree.Node) { r.Walk(document) })
}

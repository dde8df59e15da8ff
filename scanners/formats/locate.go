package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Of returns the format that a file's path gives it, or nil. It is For, with code, templates and files without an ending.
func Of(file string) *Format {
	ending := path.Ext(file)
	if rows, ok := codeFormats[ending]; ok {
		return codeFormat(rows, file)
	}
	format := For(file)
	if format != nil && format.Paths == templatePaths {
		return templateFormat(format, rendered(file))
	}
	folders := "/" + file[:strings.LastIndexByte(file, '/')+1]
	switch {
	case format != nil && format.Paths != anyFile && ending != ".ini", isHiddenOrProse(file):
		return format
	case isVariablesFolder(folders):
		return &ansibleVariables
	case mayBeInventory(folders, reader.Base(file)):
		return &ansibleInventory
	case mayBeSite(folders, ending):
		return &serverSite
	case format == nil && mayBeZone(folders, reader.Base(file)):
		return &namedZone
	}
	return format
}

// templateFormat adds to the general reading of a template what is known here: the formats of Of, the directives of
// servers, and Ansible's variables.
func templateFormat(general *Format, product string) *Format {
	format, made := *general, Of(product)
	isOwn := made != nil && made != For(product)
	if isOwn {
		format.Unless = made.Unless
	}
	format.Read = func(r reader.Reader) error {
		if strings.HasPrefix(path.Ext(r.Path), ".j") {
			r.Vars.Lookup = ansibleLookup(r)
			r.Vars = r.Vars.Inner()
		}
		switch {
		case isOwn:
			return readMade(r, made)
		case path.Ext(product) == "" && !strings.Contains(r.Text, "apiVersion:") && serverOf(r) != nil:
			return readServer(r)
		}
		return general.Read(r)
	}
	return &format
}

// readMade reads a template as the format that it makes. Only the filled-in file need be valid.
func readMade(r reader.Reader, made *Format) error {
	r.Format, r.Text = made.Name, vars.Blank(r.Text)
	if err := made.Read(r); !tree.IsInvalid(err) {
		return err
	}
	return nil
}

func isHiddenOrProse(file string) bool {
	return table.MatchAny(".* readme* license* *.md *.txt *.html", reader.Base(file))
}

// mayBeSite recognises the files of nginx and Apache that are named after a site, or have no ending.
func mayBeSite(folders, ending string) bool {
	if table.MatchAny("*/sites-available/ */sites-enabled/ */vhosts/ */vhost.d/", folders) {
		return true
	}
	return ending == "" && table.MatchAny("*/nginx/* */apache/* */apache2/* */httpd/*", folders)
}

func isVariablesFolder(folders string) bool {
	return strings.Contains(folders, "/group_vars/") || strings.Contains(folders, "/host_vars/")
}

func mayBeInventory(folders, name string) bool {
	stem := strings.TrimSuffix(name, ".ini")
	switch {
	case table.MatchAny("hosts hosts.* hosts-* hosts_* inventory inventory.* inventory-* inventory_* *.hosts *.inventory", stem):
		return !table.MatchAny("*/files/* */templates/* */etc/*", folders)
	case strings.Contains(stem, "."):
		return false
	}
	isStage := stem == name && finding.EnvironmentNamed(stem) != ""
	return isStage || table.MatchAny("*/inventory/* */inventories/* */hosts/", folders)
}

// notSettings are the files among settings that are tests, types or an application's own code, or belong to a tool that
// never names a host.
const notSettings = "*.test.* *.spec.* *.stories.* *.d.ts *.min.js test_* *_test.* tests.py conftest.py " +
	"views.py urls.py models.py forms.py admin.py apps.py serializers.py routes.* " +
	"eslint.* prettier.* stylelint.* tailwind.* postcss.* babel.* jest.* vitest.*"

func codeFormat(rows []Format, file string) *Format {
	dir, name := path.Split(file)
	parent, _ := path.Split(strings.TrimSuffix(dir, "/"))
	format, above := formatAt(rows, path.Base(dir), name), path.Base(parent)
	if format == nil && table.MatchAny("config configs settings initializers", above) {
		return formatAt(rows, above, name)
	}
	return format
}

func formatAt(rows []Format, folder, name string) *Format {
	place := folder + "/" + name
	for i := range rows {
		if table.MatchAny(rows[i].Paths, place) && !table.MatchAny(notSettings, name) {
			format := rows[i]
			format.Unless = isSampleCode
			return &format
		}
	}
	return nil
}

func isSampleCode(r reader.Reader) bool { return r.Purpose == finding.Sample }

// MayBeImported reports whether configuration may take values from a file that has no format of its own.
func MayBeImported(file string) bool { return isSourceCode(file) || strings.HasSuffix(file, ".csv") }

func isSourceCode(file string) bool {
	switch path.Ext(file) {
	case ".ts", ".mts", ".js", ".mjs", ".cjs", ".py", ".go", ".cs", ".java":
		return true
	}
	return false
}

// Projects holds the folders, each with a slash at its end, that a project file says more about.
type Projects struct {
	infrastructure, dns table.Words
}

// ProjectsAmong finds the CDK, Pulumi, SST and dnscontrol projects.
func ProjectsAmong(files []string) Projects {
	projects := Projects{infrastructure: table.Words{}, dns: table.Words{}}
	for _, file := range files {
		dir, name := path.Split(file)
		switch name {
		case "cdk.json", "cdktf.json", "cdk8s.yaml", "Pulumi.yaml", "Pulumi.yml":
			projects.infrastructure[dir] = ""
		case "sst.config.ts":
			projects.infrastructure[dir+"infra/"], projects.infrastructure[dir+"stacks/"] = "", ""
		case "dnsconfig.js":
			projects.dns[dir] = ""
		}
	}
	return projects
}

// FormatOf returns the format of a project's source code, or nil. It is for the files to which Of gives none.
func (p Projects) FormatOf(file string) *Format {
	isInfrastructure, isDNS := isBelow(p.infrastructure, file), isBelow(p.dns, file) && path.Ext(file) == ".js"
	switch {
	case !isInfrastructure && !isDNS, !isSourceCode(file), table.MatchAny(notSettings, path.Base(file)):
		return nil
	case isInfrastructure:
		return &infrastructureCode
	}
	return &Format{Name: "dnscontrol", Read: readZoneFile, Unless: isSampleCode}
}

func isBelow(folders table.Words, file string) bool {
	for dir := file; dir != "" && len(folders) > 0; {
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
		if folders.Has(dir) {
			return true
		}
	}
	return false
}

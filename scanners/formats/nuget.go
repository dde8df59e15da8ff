package formats

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readNuGet reads sources only: the rest is credentials. A single source after <clear/> replaces nuget.org.
func readNuGet(r reader.Reader) error {
	return each(r, tree.XML, func(file *tree.Node) {
		configuration := file.Get("configuration")
		sources := nuGetSources(configuration)
		as := reader.Packages
		if configuration.Get("packageSources", "clear") != nil && len(sources) == 1 && !strings.Contains(r.Text, "nuget.org") {
			as = reader.DefaultRegistry("NuGet")
		}
		for _, source := range sources {
			r.Take(source.Get("value"), as, finding.Uses)
		}
		for setting := range configuration.All("config/add") {
			if strings.EqualFold(setting.String("key"), "defaultPushSource") {
				r.Take(setting.Get("value"), reader.PackagesURL, finding.Publishes)
			}
		}
	})
}

// nuGetSources leaves out the sources that are cleared or disabled.
func nuGetSources(configuration *tree.Node) []*tree.Node {
	disabled := map[string]bool{}
	for source := range configuration.All("disabledPackageSources/add") {
		disabled[source.String("key")] = strings.EqualFold(source.String("value"), "true")
	}
	var sources []*tree.Node
	for _, entry := range configuration.Get("packageSources").Items() {
		switch entry.Key {
		case "clear":
			sources = nil
		case "add":
			sources = append(sources, entry)
		}
	}
	return slices.DeleteFunc(sources, func(source *tree.Node) bool { return disabled[source.String("key")] })
}

// readMSBuildSources reads the feeds that the shared properties of a solution restore from.
func readMSBuildSources(r reader.Reader) error {
	if !strings.Contains(r.Text, "Sources>") {
		return nil
	}
	return each(r, tree.XML, func(file *tree.Node) {
		for sources := range file.All("**/RestoreSources", "**/RestoreAdditionalProjectSources") {
			r.Take(tree.Leaf("", strings.ReplaceAll(sources.Text, ";", " "), sources.Line), reader.PackagesURL, finding.Uses)
		}
	})
}

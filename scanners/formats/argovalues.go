package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// mayHoldApplications knows where repositories keep Argo CD's. To look everywhere would mean reading every manifest twice.
func mayHoldApplications(file string) bool {
	isNamedSo := strings.Contains(file, "argo") || table.MatchAny("*application* *appset* *app-set*", path.Base(file))
	return isNamedSo && table.Match("*.y*ml", file)
}

// givenValues is a file of values that an application gives to the charts whose folders fit a pattern.
type givenValues struct{ charts, file string }

// valuesGivenTo returns the files that Argo CD installs a chart with, from wherever in the repository.
func valuesGivenTo(repo *reader.Repo, chart string) (files []string) {
	all := reader.Once(repo, "Argo CD's values", func() (all []givenValues) {
		for _, file := range repo.Below(".") {
			if len(all) < maxPatches && mayHoldApplications(file) && repo.Purpose(file) == finding.Configuration {
				all = append(all, valuesGivenIn(repo, file)...)
			}
		}
		return all[:min(len(all), maxPatches)]
	})
	for _, given := range all {
		if table.Match(given.charts, chart) && !slices.Contains(files, given.file) && len(files) < maxAlternatives {
			files = append(files, given.file)
		}
	}
	return files
}

func valuesGivenIn(repo *reader.Repo, file string) (all []givenValues) {
	text, _ := repo.Read(file) // a fault is reported where the file is read for itself
	if !strings.Contains(text, "valueFiles:") {
		return nil
	}
	applications := &tree.Node{Kind: tree.List, Children: sharedYAML(repo, file)}
	for source := range applications.All("spec/source", "spec/sources", "spec/template/spec/source", "spec/template/spec/sources") {
		charts := path.Clean(vars.Replace(source.String("path"), func(vars.Reference) string { return "*" }))
		for name := range source.All("helm/valueFiles") {
			file := path.Join(charts, name.Text)
			if table.MatchAny("/* $*/*", name.Text) { // from the root, or from that of another source
				_, file, _ = strings.Cut(name.Text, "/")
			}
			if source.String("path") != "" && repo.Has(file) {
				all = append(all, givenValues{charts, file})
			}
		}
	}
	return all
}

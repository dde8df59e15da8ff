package scanners

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/reader"
)

func isWanted(file string) bool {
	return formats.IsProgram(file) || formats.For(file) != nil || finding.FactsOf("file:"+reader.Base(file)) != nil
}

func plan(files []string) []job {
	var projects []string
	for _, file := range files {
		if table.MatchAny(formats.ProgramMarkers, reader.Base(file)) {
			dir, _ := path.Split(file)
			projects = append(projects, dir)
		}
	}
	var jobs []job
	folders := map[string]bool{}
	for _, file := range files {
		format := formats.For(file)
		if format == nil && formats.IsProgram(file) && slices.ContainsFunc(projects, func(dir string) bool { return strings.HasPrefix(file, dir) }) {
			format = &formats.Program
		}
		if format == nil || format.Folder && folders[path.Dir(file)] {
			continue
		}
		if format.Folder {
			folders[path.Dir(file)] = true
		}
		jobs = append(jobs, job{format: format, file: file})
	}
	return jobs
}

package scanners

import (
	"path"

	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/reader"
)

func isWanted(file string) bool {
	return formats.MayBeImported(file) || formats.Of(file) != nil || finding.FactsOf("file:"+reader.Base(file)) != nil
}

// plan gives each file that has a format a job.
func plan(files []string) []job {
	var jobs []job
	projects, folders := formats.ProjectsAmong(files), map[string]bool{}
	for _, file := range files {
		format := projects.FormatOf(file)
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

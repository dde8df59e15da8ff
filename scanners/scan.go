// Package scanners reads repositories and reports what they say about destinations, and where. It decides nothing,
// runs nothing, and uses neither the network nor the environment's variables.
package scanners

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/internal/memory"
	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/scanners/reader"
)

// unread are the folders of other people's code, of test data and of build output.
var unread = table.Set(`node_modules vendor vendored third_party third-party thirdparty
	3rdparty 3rd_party 3rd-party _vendor bower_components jspm_packages site-packages
	.venv venv .terraform .terragrunt-cache .yarn .next .nuxt cdk.out .serverless .aws-sam pods .claude .idea .vscode
	testdata test_data test-data testcases fixture fixtures __fixtures__ test-fixtures
	__snapshots__ snapshots cassettes vcr_cassettes golden`)

// isRead makes an exception for settings/third_party, which holds the team's own settings for others' packages.
func isRead(dir string) bool {
	return !unread.Has(reader.Base(dir)) || strings.HasSuffix(dir, "settings/third_party")
}

// Identify returns a repository with its remotes and its branch, without reading its files.
func Identify(repository *git.Repository) *finding.Scan {
	result := &finding.Scan{Path: repository.Root, Branch: repository.Branch, Remotes: repository.Remotes()}
	if repository.Broken != nil {
		result.Skipped = []finding.Skipped{{File: ".git/config", Reason: repository.Broken.Error()}}
	}
	return result
}

// manyFiles is the size from which a scan takes tens of megabytes.
const manyFiles = 80

// Scan reads a repository.
func Scan(repository *git.Repository) *finding.Scan {
	result := Identify(repository)
	planner := newPlanner()
	files, unreadable := repository.Files(git.Filter{Folder: isRead, File: planner.wants})
	if len(planner.formats) >= manyFiles {
		memory.ExpectMuch()
	}
	repo := reader.NewRepo(repository.Root, result.Origin(), files)
	jobs := planner.plan(files)
	run(repo, jobs, scanLimit)
	readAbout(repo, result)
	result.Skipped = append(result.Skipped, unreadable...)
	for _, file := range files {
		facts := finding.FactsOf("file:" + reader.Base(file))
		if facts != nil && repo.Purpose(file) == finding.Configuration {
			result.Facts = append(result.Facts, facts...)
		}
	}
	collect(result, jobs)
	redactNames(result)
	return result
}

func collect(result *finding.Scan, jobs []job) {
	called, count := map[string]bool{}, 0
	for i := range jobs {
		for _, dir := range jobs[i].out.Called {
			called[dir] = true
		}
		count += len(jobs[i].out.Findings)
	}
	result.Findings = make([]finding.Finding, 0, count)
	for i := range jobs {
		out := jobs[i].out
		// A module that is called has been read with its callers' arguments, which replace its defaults.
		if !jobs[i].format.Folder || !called[path.Dir(jobs[i].file)] {
			result.Findings = append(result.Findings, out.Findings...)
			result.Spaces = append(result.Spaces, out.Spaces...)
			result.Facts = append(result.Facts, out.Facts...)
		}
		result.Contacts = append(result.Contacts, jobs[i].senders...)
		result.Skipped = append(result.Skipped, out.Skipped...)
		result.Inputs = append(result.Inputs, out.Inputs...)
		result.Manifests = append(result.Manifests, out.Manifests...)
		jobs[i].out = nil
	}
	result.Findings = settleHosts(settleClouds(result.Findings))
	tidy(result)
}

// tidy sorts the lists that several jobs add to, and leaves each item once.
func tidy(result *finding.Scan) {
	slices.Sort(result.Inputs)
	result.Inputs = slices.Compact(result.Inputs)
	slices.SortFunc(result.Facts, func(a, b finding.Fact) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Name, b.Name))
	})
	result.Facts = slices.Compact(result.Facts)
	slices.SortFunc(result.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason))
	})
	result.Skipped = slices.CompactFunc(result.Skipped, func(a, b finding.Skipped) bool { return a.File == b.File })
}

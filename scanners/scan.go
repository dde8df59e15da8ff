// Package scanners reads repositories and reports what they say about destinations, and where. It decides nothing,
// runs nothing, and uses neither the network nor the environment's variables.
package scanners

import (
	"cmp"
	"errors"
	"path"
	"runtime"
	"slices"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/git"
	"trustmap/scanners/reader"
)

// unread are the folders of other people's code, of test data and of build output.
var unread = table.Set(`node_modules vendor vendored third_party third-party thirdparty bower_components jspm_packages site-packages
	.venv venv .terraform .terragrunt-cache .yarn .next .nuxt cdk.out .serverless .aws-sam pods .claude .idea .vscode
	testdata test_data test-data testcases fixture fixtures __fixtures__ test-fixtures __snapshots__ snapshots cassettes vcr_cassettes golden`)

// Identify returns a repository with its remotes and its branch, without reading its files.
func Identify(repository *git.Repository) *finding.Scan {
	result := &finding.Scan{Path: repository.Root, Branch: repository.Branch, Remotes: repository.Remotes()}
	if repository.Broken != nil {
		result.Skipped = []finding.Skipped{{File: ".git/config", Reason: repository.Broken.Error()}}
	}
	return result
}

// Scan reads a repository.
func Scan(repository *git.Repository) *finding.Scan {
	result := Identify(repository)
	files, unreadable := repository.Files(git.Filter{
		Folder: func(dir string) bool { return !unread.Has(reader.Base(dir)) },
		File:   func(file string) bool { return isWanted(file) || isAbout(file) },
	})
	repo := reader.NewRepo(repository.Root, result.Origin(), files)
	jobs := plan(files)
	run(repo, jobs)
	readAbout(repo, result)
	result.Skipped = append(result.Skipped, unreadable...)
	for _, file := range files {
		if facts := finding.FactsOf("file:" + reader.Base(file)); facts != nil && repo.Purpose(file) == finding.Configuration {
			result.Facts = append(result.Facts, facts...)
		}
	}
	collect(result, jobs)
	redactNames(result)
	return result
}

// job is one file, or one folder of a format whose unit is the folder.
type job struct {
	format  *formats.Format
	file    string
	out     reader.Output
	senders []string
}

func run(repo *reader.Repo, jobs []job) {
	queue := make(chan *job, len(jobs))
	for i := range jobs {
		queue <- &jobs[i]
	}
	close(queue)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range queue {
				j.guarded(repo, j.format.Name, j.read)
			}
		})
	}
	workers.Wait()
}

var errCrashed = errors.New("its parser crashed; please report this")

// largeFile lets one large file be parsed at a time, so that memory does not grow with the number of cores.
var largeFile sync.Mutex

// guarded turns a panic in one file's parser into a skipped file.
func (j *job) guarded(repo *reader.Repo, format string, read func(reader.Reader)) {
	r := reader.New(repo, &j.out, format, j.file)
	defer func() {
		if recover() != nil { // the panic's value may quote the file
			r.Skip(errCrashed)
		}
		j.out.Close()
	}()
	read(r)
}

func (j *job) read(r reader.Reader) {
	if j.format.Self != nil {
		j.format.Self(r)
		return
	}
	if j.format.Unless != nil && j.format.Unless(r) || !r.Load() {
		return
	}
	if r.Purpose <= finding.Template {
		j.senders = sendersIn(r.Text)
	}
	if len(r.Text) > 1<<20 {
		largeFile.Lock()
		defer largeFile.Unlock()
	}
	if err := j.format.Read(r); err != nil {
		r.Skip(err)
	}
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
		out := &jobs[i].out
		// A module that is called has been read with its callers' arguments, which replace its defaults.
		if !jobs[i].format.Folder || !called[path.Dir(jobs[i].file)] {
			result.Findings = append(result.Findings, out.Findings...)
		}
		result.Spaces = append(result.Spaces, out.Spaces...)
		result.Contacts = append(result.Contacts, jobs[i].senders...)
		result.Facts = append(result.Facts, out.Facts...)
		result.Skipped = append(result.Skipped, out.Skipped...)
		result.Inputs = append(result.Inputs, out.Inputs...)
		result.Manifests = append(result.Manifests, out.Manifests...)
		*out = reader.Output{}
	}
	result.Findings = settleClouds(result.Findings)
	slices.Sort(result.Inputs)
	result.Inputs = slices.Compact(result.Inputs)
	slices.SortFunc(result.Facts, func(a, b finding.Fact) int { return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Name, b.Name)) })
	result.Facts = slices.Compact(result.Facts)
	slices.SortFunc(result.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason))
	})
	result.Skipped = slices.CompactFunc(result.Skipped, func(a, b finding.Skipped) bool { return a.File == b.File })
}

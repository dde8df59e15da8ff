package scanners

import (
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/reader"
)

// planner keeps the format of each file that the walk asks about, since the walk runs on all cores.
type planner struct {
	mutex   sync.Mutex
	formats map[string]*formats.Format
}

func newPlanner() *planner { return &planner{formats: map[string]*formats.Format{}} }

// wants reports whether a file has a format, or can be of use to one.
func (p *planner) wants(file string) bool {
	format := formats.Of(file)
	if format == nil {
		return formats.MayBeImported(file) || finding.FactsOf("file:"+reader.Base(file)) != nil || isAbout(file)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.formats[file] = format
	return true
}

// plan gives each wanted file that has a format a job. The jobs must start in order: later ones wait for earlier ones.
func (p *planner) plan(files []string) []job {
	jobs := make([]job, 0, len(p.formats))
	projects, folders := formats.ProjectsAmong(files), map[string]bool{}
	for _, file := range files {
		format := p.formats[file]
		if format == nil {
			format = projects.FormatOf(file)
		}
		if format == nil || format.Folder && folders[reader.Dir(file)] {
			continue
		}
		if format.Folder {
			folders[reader.Dir(file)] = true
		}
		jobs = append(jobs, job{format: format, file: file})
	}
	return callersFirst(jobs, folders)
}

// callersFirst orders the folders, so that one which has been read as a module need not be read again on its own. A
// wrong guess at which are called costs only time.
func callersFirst(jobs []job, folders map[string]bool) []job {
	files := jobs[:0]
	roots := &round{}
	nested := &round{earlier: roots}
	modules := &round{earlier: nested}
	for _, j := range jobs {
		dir := reader.Dir(j.file)
		switch {
		case !j.format.Folder:
			files = append(files, j)
		case strings.Contains(dir, "module"):
			modules.add(j)
		case dir != "." && folders[path.Dir(dir)]:
			nested.add(j)
		default:
			roots.add(j)
		}
	}
	return slices.Concat(roots.jobs, files, nested.jobs, modules.jobs) // the roots take longest, so they must not come last
}

// round is the folders that are read at the same time.
type round struct {
	earlier *round
	jobs    []job
	running sync.WaitGroup
	called  sync.Map // the folders that its jobs have read as modules
}

func (r *round) add(j job) {
	r.running.Add(1)
	format, read := *j.format, j.format.Self
	format.Self = func(file reader.Reader) {
		defer r.running.Done()
		if r.earlier.hasCalled(path.Dir(file.Path)) {
			return
		}
		read(file)
		for _, dir := range file.Out.Called {
			r.called.Store(dir, true)
		}
	}
	r.jobs = append(r.jobs, job{format: &format, file: j.file})
}

// hasCalled waits for the round and those before it, so that no report hangs on timing.
func (r *round) hasCalled(dir string) bool {
	if r == nil {
		return false
	}
	r.running.Wait()
	_, isCalled := r.called.Load(dir)
	return isCalled || r.earlier.hasCalled(dir)
}

package scanners

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/reader"
)

// job is one file, or one folder of a format whose unit is the folder.
type job struct {
	format  *formats.Format
	file    string
	out     *reader.Output // nil until the job is done
	senders []string       // the domains from which the file sends mail
}

// limit bounds a whole scan, since many files that each keep their own bounds can still be too much together.
type limit struct {
	findings, targets int
	time              time.Duration
}

var scanLimit = limit{findings: 100_000, targets: 40_000, time: 20 * time.Second}

var (
	errScanFull = errors.New("not read: the repository names over 40,000 targets, or targets in over 100,000 places")
	errScanSlow = errors.New("not read: the repository's files took over 20 seconds")
	errCrashed  = errors.New("its parser crashed; please report this")
)

// run does the jobs on all cores, and lists those past the limit as skipped.
func run(repo *reader.Repo, jobs []job, most limit) {
	q := &queue{jobs: jobs, room: newRoom(most), deadline: time.Now().Add(most.time)}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := q.next(nil); j != nil; j = q.next(j) {
				j.guarded(repo, j.format.Name, j.read)
				runtime.Gosched() // or a collection, which has no core of its own, drags on and slows every job
			}
		})
	}
	workers.Wait()
	// The jobs are counted again in their order, so that the same ones are skipped however the workers took turns.
	left := newRoom(most)
	for i := range jobs {
		j := &jobs[i]
		if j.out != nil {
			left.take(j.out.Findings)
		}
		if left.isOverfull() {
			j.giveUp(errScanFull)
		} else if j.out == nil {
			j.giveUp(errScanSlow)
		}
	}
}

// room counts findings against a limit.
type room struct {
	most     limit
	findings int
	targets  map[string]bool
}

func newRoom(most limit) *room { return &room{most: most, targets: map[string]bool{}} }

func (r *room) take(findings []finding.Finding) {
	r.findings += len(findings)
	for i := range findings {
		r.targets[findings[i].Name] = true
	}
}

func (r *room) isOverfull() bool {
	return r.findings > r.most.findings || len(r.targets) > r.most.targets
}

// queue hands out jobs in their order, until there is no more room or time.
type queue struct {
	mutex    sync.Mutex
	jobs     []job
	room     *room
	deadline time.Time
}

// next takes back a job that is done, if any, and returns another or nil.
func (q *queue) next(done *job) *job {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if done != nil {
		q.room.take(done.out.Findings)
	}
	if len(q.jobs) == 0 || q.room.isOverfull() || time.Now().After(q.deadline) {
		return nil
	}
	next := &q.jobs[0]
	q.jobs = q.jobs[1:]
	return next
}

func (j *job) giveUp(reason error) {
	j.out = &reader.Output{Skipped: []finding.Skipped{{File: j.file, Reason: reason.Error()}}}
	j.senders = nil
}

// largeFile lets one large file be parsed at a time, so that memory does not grow with the number of cores.
var largeFile sync.Mutex

// guarded turns a panic in one file's parser into a skipped file.
func (j *job) guarded(repo *reader.Repo, format string, read func(reader.Reader)) {
	j.out = &reader.Output{}
	r := reader.New(repo, j.out, format, j.file)
	defer func() {
		if recover() != nil { // the panic's value may quote the file
			r.Skip(errCrashed)
		}
		j.out = j.out.Closed()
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

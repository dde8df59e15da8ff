// Package transcript reads the tool calls in Claude Code's transcripts, and which of them auto mode blocked. It decodes
// commands and the URLs of WebFetch: never prompts, answers or output.
package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"trustmap/internal/textfile"
	"trustmap/scanners/finding"
)

// Call is one use of a tool. Command and URL may hold secrets, and must not be shown.
type Call struct {
	File    string // the transcript's name, as evidence gives it
	Line    int
	Time    time.Time
	Folder  string // the working directory
	Blocked bool
	Tool    string
	Command string // of a shell
	URL     string // of WebFetch

	id string // of its line, which a resumed session copies into a new file
}

// Query says which calls are wanted.
type Query struct {
	ConfigDir string
	// Roots are the work trees of one project. Without any, all projects are read.
	Roots []string
	// Allowed adds the shell commands that were not blocked.
	Allowed bool
	// Since, where it is set, asks for a quick look: at the newest blocks after that time, in the newest few files.
	Since time.Time
}

// The bounds of a quick look.
const (
	recentFiles  = 8
	recentBytes  = 4 << 20 // at the end of each file
	recentBlocks = 25      // in each file
)

// mostReaders bounds the memory that long lines can take together.
const mostReaders = 4

// Read gives each call to take, one transcript after another or from several at once, and returns what take made of
// them, in the order of the files. Only those results are kept, so that the commands need not fit in memory.
func Read[T any](q Query, take func(Call) T) ([]T, []finding.Skipped) {
	files := q.files()
	type taken struct {
		id     string
		result T
	}
	byFile, errs := make([][]taken, len(files)), make([]error, len(files))
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), mostReaders))
	for i, f := range files {
		readers.Go(func() error {
			errs[i] = q.read(f, func(call Call) { byFile[i] = append(byFile[i], taken{call.id, take(call)}) })
			return nil
		})
	}
	_ = readers.Wait() // a file that fails is skipped, and the others are read

	var results []T
	var skipped []finding.Skipped
	seen := map[string]bool{}
	for i, f := range files {
		for _, call := range byFile[i] {
			if call.id == "" || !seen[call.id] {
				results = append(results, call.result)
			}
			seen[call.id] = true
		}
		if errs[i] != nil {
			skipped = append(skipped, finding.Skipped{File: f.name(), Reason: textfile.Cause(errs[i]).Error()})
		}
	}
	return results, skipped
}

func (q Query) isQuick() bool { return !q.Since.IsZero() }

// includes reports whether a call that was made in a folder belongs to the project.
func (q Query) includes(folder string) bool {
	return len(q.Roots) == 0 || slices.ContainsFunc(q.Roots, func(root string) bool {
		inside, err := filepath.Rel(root, folder)
		return err == nil && filepath.IsLocal(inside)
	})
}

// file is one transcript, of a session or of a subagent.
type file struct {
	path     string
	size     int64
	modified time.Time
}

func (f file) name() string { return "transcript " + filepath.Base(f.path) }

func (q Query) files() []file {
	var files []file
	dir := filepath.Join(q.ConfigDir, "projects")
	projects, _ := os.ReadDir(dir) // without the folder there are no transcripts
	for _, project := range projects {
		if q.mayHoldProject(project.Name()) {
			files = append(files, filesIn(filepath.Join(dir, project.Name()))...)
		}
	}
	if !q.isQuick() {
		return files
	}
	files = slices.DeleteFunc(files, func(f file) bool { return f.modified.Before(q.Since) })
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(b.modified.Compare(a.modified), cmp.Compare(a.path, b.path)) })
	return files[:min(len(files), recentFiles)]
}

func filesIn(dir string) []file {
	var files []file
	// The separator makes the walk follow a project's folder that is a link. What cannot be listed holds nothing to read.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.Type().IsRegular() || !strings.HasSuffix(path, ".jsonl") {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, file{path, info.Size(), info.ModTime()})
		}
		return nil
	})
	return files
}

// Claude Code cuts long names of project folders, so only this much of a name is compared.
const comparedLength = 100

// mayHoldProject reports whether a folder's sessions started in the project, or above it and may have moved into it.
// Each line's own working directory decides.
func (q Query) mayHoldProject(folder string) bool {
	return len(q.Roots) == 0 || slices.ContainsFunc(q.Roots, func(root string) bool {
		name := folderName(root)
		startedAbove := strings.HasPrefix(name, folder+"-") && !q.isQuick()
		return startedAbove || strings.HasPrefix(folder, name[:min(len(name), comparedLength)])
	})
}

// folderName returns the name that Claude Code gives the folder of a working directory's transcripts.
func folderName(dir string) string {
	var name strings.Builder
	for _, r := range dir {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			name.WriteRune(r)
		case r > 0xFFFF: // JavaScript takes it for two characters
			name.WriteString("--")
		default:
			name.WriteByte('-')
		}
	}
	return name.String()
}

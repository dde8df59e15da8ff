package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/vars"
)

func readScript(r reader.Reader) error {
	if strings.HasPrefix(r.Path, ".github/") { // a workflow runs it
		defineGitHubRemote(r)
	}
	switch {
	case strings.HasPrefix(r.Text, "#!") && !callsShell(r.Text):
		return nil
	case strings.Contains(table.Before(r.Text, "\n"), "zsh"):
		return readLooseScript(r)
	case strings.Contains(r.Text, "{%"):
		return r.Script(vars.Blank(r.Text), 1)
	}
	return r.Script(r.Text, 1)
}

// callsShell reports whether a text's first line is #! and a shell.
func callsShell(text string) bool {
	interpreter, ok := strings.CutPrefix(table.Before(text, "\n"), "#!")
	if !ok {
		return false
	}
	for word := range strings.FieldsSeq(interpreter) {
		if table.MatchAny("sh bash zsh ash dash ksh", path.Base(word)) {
			return true
		}
	}
	return false
}

// readLooseScript reads PowerShell and zsh, of whose lines many are also valid shell.
func readLooseScript(r reader.Reader) error {
	r.Lines(r.Text, 1)
	return nil
}

// isNoScript passes over a file without an ending unless its first line calls a shell. LICENSE and its like stay shut.
func isNoScript(r reader.Reader) bool {
	name := path.Base(r.Path)
	return name == strings.ToUpper(name) || !callsShell(r.Repo.FirstLine(r.Path))
}

// readProcfile reads lines of `name: command`.
func readProcfile(r reader.Reader) error {
	for i, line := range strings.Split(r.Text, "\n") {
		name, command, _ := strings.Cut(line, ":")
		if table.IsName(name) {
			r.Lines(command, i+1)
		}
	}
	return nil
}

// cronFields is the length of a schedule.
const cronFields = 5

// readCrontab reads assignments, and the command after each schedule.
func readCrontab(r reader.Reader) error {
	for i, line := range strings.Split(r.Text, "\n") {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || fields[0][0] == '#':
			continue
		case fields[0][0] == '@':
			fields = fields[1:]
		case !strings.Contains(fields[0], "="):
			fields = fields[min(len(fields), cronFields):]
		}
		if len(fields) > 0 && fields[0] == "root" { // the system's own tables name a user
			fields = fields[1:]
		}
		r.Lines(strings.Join(fields, " "), i+1)
	}
	return nil
}

package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/vars"
)

func readScript(r reader.Reader) error {
	if strings.Contains(r.Text, "{%") {
		return r.Script(vars.Blank(r.Text), 1)
	}
	return r.Script(r.Text, 1)
}

// readLooseScript reads PowerShell and Procfiles, of whose lines many are also valid shell.
func readLooseScript(r reader.Reader) error {
	r.Lines(r.Text, 1)
	return nil
}

// readIfScript reads a file without an ending, if its first line calls a shell.
func readIfScript(r reader.Reader) error {
	if first, _, _ := strings.Cut(r.Text, "\n"); table.MatchAny("#!*bash* #!*/sh*", first) {
		return readScript(r)
	}
	return nil
}

package formats

import (
	"errors"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

const (
	// maxAlternatives bounds the values of one variable: the rows of a matrix, or the calls of a job.
	maxAlternatives = 32
	// maxVariables bounds the variables of one block that are looked at one by one.
	maxVariables = 200
	// maxReread bounds the values that one file can have read again: a template for each use, a patch for each target.
	maxReread = 300_000
)

// upTo returns the first nodes of a list that a file could make too long for the work that each takes.
func upTo(limit int, nodes []*tree.Node) []*tree.Node { return nodes[:min(len(nodes), limit)] }

var errRereadTooOften = errors.New("its templates or patches multiply past 300,000 values; the rest were not read")

// rereading counts values against maxReread.
type rereading struct{ values int }

// allows reports whether a node may be read once more. If not, it lists the reader's file as skipped.
func (count *rereading) allows(r reader.Reader, node *tree.Node) bool {
	if count.values > maxReread {
		return false
	}
	for inner := range node.All("**") {
		count.values += 1 + len(inner.Text)/20
	}
	if count.values > maxReread {
		r.Skip(errRereadTooOften)
	}
	return count.values <= maxReread
}

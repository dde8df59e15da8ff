package terraform

import (
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// ReadRecord reads a DNS record that a program makes, whose options are named as a resource's are.
func ReadRecord(r reader.Reader, options *tree.Node) { readRecord(r, view{options, nil}, "") }

package terraform

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// view is what a block or an attribute comes to, with the party of each scalar that has one.
type view struct {
	*tree.Node
	parties map[*tree.Node]finding.Party
}

func newView() view { return view{parties: map[*tree.Node]finding.Party{}} }

func (v view) setParty(node *tree.Node, party finding.Party) {
	if party > v.parties[node] {
		v.parties[node] = party
	}
}

func (v view) below(key string) view { return view{v.Get(key), v.parties} }

// first returns the first node that one of the patterns leads to, or nil.
func (v view) first(patterns string) *tree.Node {
	for node := range v.All(strings.Fields(patterns)...) {
		return node
	}
	return nil
}

// walk hands the view to the general walk, once for each party in it.
func (v view) walk(r reader.Reader) {
	if v.Node == nil {
		return
	}
	v.noteGrants(v.Node)
	dropSwitches(v.Node)
	if len(v.parties) == 0 {
		r.Walk(v.Node)
		return
	}
	present := map[finding.Party]bool{}
	for scalar := range v.Scalars() {
		present[v.parties[scalar]] = true
	}
	for _, party := range []finding.Party{finding.NoParty, finding.OtherParty, finding.LetIn} {
		if present[party] {
			withParty(r, party).Walk(v.only(r, party, v.Node))
		}
	}
}

func (v view) noteGrants(node *tree.Node) {
	if !isGrant(node.Key) {
		for _, child := range node.Children {
			v.noteGrants(child)
		}
		return
	}
	for scalar := range node.Scalars() {
		v.setParty(scalar, finding.LetIn)
	}
}

// dropSwitches blanks the likes of create_bucket = true, whose key would make a name of its value.
func dropSwitches(node *tree.Node) {
	if (node.Text == "true" || node.Text == "false") && reader.Telling(node.Key) {
		node.Text = ""
	}
	for _, child := range node.Children {
		dropSwitches(child)
	}
}

// only returns a copy in which the walk reads the scalars of one party. The others stay, since a value may be named
// by the one beside it.
func (v view) only(r reader.Reader, party finding.Party, node *tree.Node) *tree.Node {
	copied := &tree.Node{Key: node.Key, Text: node.Text, Line: node.Line, Kind: node.Kind}
	for _, child := range node.Children {
		copied.Children = append(copied.Children, v.only(r, party, child))
	}
	if node.Kind == tree.Scalar && v.parties[node] != party {
		r.Mark(copied, reader.Ignored, finding.Mentions)
	}
	return copied
}

// withParty returns a reader whose findings have a party. What is only let in is not declared.
func withParty(r reader.Reader, party finding.Party) reader.Reader {
	if party == finding.NoParty {
		return r
	}
	if party == finding.LetIn {
		r = r.AtMost(finding.Uses)
	}
	return r.With(func(d *finding.Detail) { d.Party = max(d.Party, party) })
}

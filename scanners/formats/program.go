package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// ProgramMarkers are the project files below which source code may be a CDK or Pulumi program.
const ProgramMarkers = "cdk.json cdktf.json pulumi.yaml pulumi.yml"

// readProgram reads the literals under well-known keys. The rest of a program, like all source code, is not read.
func readProgram(r reader.Reader) error {
	if !strings.Contains(r.Text, "cdk") && !strings.Contains(r.Text, "CDK") && !strings.Contains(r.Text, "ulumi") {
		return nil
	}
	dialect := slashCode
	if path.Ext(r.Path) == ".py" {
		dialect = tree.Dialect{Hashes: true}
	}
	return each(r, dialect.Parse, func(program *tree.Node) {
		defineLiterals(r, program)
		readLiterals(r, program, "")
	})
}

// readLiterals is given the name of the nearest call around a node, which tells a new bucket from a reference to one.
func readLiterals(r reader.Reader, node *tree.Node, call string) {
	key := strings.Join(table.Split(node.Key), "")
	isNewBucket := table.MatchAny("*bucket *bucketv2 *bucketprops *bucketargs", call) && !strings.Contains(call, "get")
	scheme := "s3"
	if strings.Contains(call, "storage") {
		scheme = "gs"
	}
	switch {
	case table.MatchAny("*frombucketname *frombucketarn", key) && len(node.Children) > 1:
		r.Take(node.Children[len(node.Children)-1], s3, finding.Uses)
	case node.Kind == tree.Map:
		if key != "" && !table.MatchAny("env props args", key) {
			call = key
		}
		r = r.In(node.String("stage"))
		for _, child := range node.Children {
			readLiterals(r, child, call)
		}
	case isNewBucket && (key == "bucketname" || key == "bucket" || key == "name" && scheme == "gs"):
		r.Take(node, reader.Bucket(scheme), finding.Declares)
	case strings.HasSuffix(key, "bucketname"):
		r.Take(node, s3, finding.Uses)
	case key == "account" || key == "awsaccountid":
		r.Take(node, reader.AWSAccount, finding.Declares)
	case key == "zonename" || key == "hostedzonename":
		r.Take(node, reader.Zone, finding.Declares)
	case table.MatchAny("domainname domainnames subjectalternativenames", key) && !strings.Contains(call, "origin"):
		r.Take(node, reader.Host, finding.Declares)
	case strings.HasSuffix(key, "arn"):
		r.Walk(node)
	default:
		for _, child := range node.Children {
			readLiterals(r, child, call)
		}
	}
}

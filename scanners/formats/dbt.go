package formats

import (
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// dbtOutputs say, for each warehouse, where dbt builds its models.
var dbtOutputs = map[string][]rule{
	"bigquery": {
		declares("project database execution_project", reader.GCPProject),
		publishes("gcs_bucket", reader.Bucket("gs")),
	},
	"athena":     {publishes("s3_staging_dir s3_data_dir", reader.BucketURL)},
	"databricks": {declares("host", reader.Host)},
}

// readDBTProfiles also gets the profiles.yml of other tools.
func readDBTProfiles(r reader.Reader) error {
	if !strings.Contains(r.Text, "outputs:") {
		r.Format = "YAML"
		return readYAML(r)
	}
	return each(r, parseYAML, func(profiles *tree.Node) {
		for output := range profiles.All("*/outputs/*") {
			r.Apply(output, dbtOutputs[output.String("type")]...)
		}
		r.Walk(profiles)
	})
}

package formats

// cloudFormats are the clouds' own templates.
var cloudFormats = []Format{
	{Name: "Serverless", Paths: "serverless*.yml serverless*.yaml", Read: readServerless},
	{Name: "SAM", Paths: "samconfig*.toml", Read: toml(samConfig...)},
	{Name: "SAM", Paths: "samconfig*.yaml samconfig*.yml", Read: yaml(samConfig...)},
	{Name: "Bicep", Paths: "*.bicep", Read: readBicep},
	{Name: "Bicep", Paths: "*.bicepparam", Read: readBicepParameters},
	{Name: "Pulumi", Paths: "pulumi.yaml pulumi.yml pulumi.*.yaml pulumi.*.yml", Read: readPulumi},
}

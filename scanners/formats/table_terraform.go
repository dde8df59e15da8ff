package formats

import "trustmap/scanners/terraform"

// terraformFormats are Terraform and the other formats in HCL.
var terraformFormats = []Format{
	{Name: "Terraform", Paths: "*.tf *.tofu *.tf.json *.tofu.json", Self: terraform.ReadFolder, Folder: true},
	{Name: "Terraform", Paths: "*.tfvars *.tfvars.json", Self: terraform.ReadVariables},
	{Name: "Terraform", Paths: "*.tftpl *.tftest.hcl *.tofutest.hcl *.tfmock.hcl", Self: terraform.Keep},
	{Name: "Terragrunt", Paths: "terragrunt.hcl root.hcl", Self: terraform.ReadFile},
	{Name: "Docker Bake", Paths: "*docker-bake*.hcl bake.hcl", Self: terraform.ReadBake},
	{Name: "HCL", Paths: "*.hcl *.tfbackend *.nomad", Self: terraform.ReadFile},
}

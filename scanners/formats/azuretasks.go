package formats

import (
	"cmp"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// azureTaskRules says what the inputs of Azure Pipelines' tasks mean, by the task's name in lower case.
var azureTaskRules = []struct {
	tasks string
	rule  rule
}{
	{"azure*webapp* azurefunctionapp*", publishes("appName WebAppName", reader.NameOn("azurewebsites.net"))},
	{"azurefilecopy", publishes("storage", reader.Bucket("az"))},
	{"azurekeyvault", uses("KeyVaultName", reader.NameOn("vault.azure.net"))},
	{"azurecontainerapps", publishes("acrName", reader.NameOn("azurecr.io"))},
	{"azureresourcemanagertemplatedeployment", declares("subscriptionId", reader.AzureSubscription)},
	{"s3upload", publishes("bucketName", reader.Bucket("s3"))},
}

func readAzureTask(r reader.Reader, step *tree.Node) {
	task, _, _ := strings.Cut(strings.ToLower(step.String("task")), "@")
	inputs := step.Get("inputs")
	for _, row := range azureTaskRules {
		if table.MatchAny(row.tasks, task) {
			takeAll(r, inputs, row.rule)
		}
	}
	switch {
	case task == "docker":
		readDockerTask(r, inputs)
	case task == "kubernetesmanifest" || task == "kubernetes" || task == "helmdeploy":
		deploysToNamespace(r, inputs.Get("namespace"))
		r.DeploysTo(finding.Cluster, inputs.Get("kubernetesCluster"))
	case strings.HasPrefix(task, "terraform"):
		inState := r.With(func(d *finding.Detail) { d.State = true })
		takeAll(inState, inputs, declares("backendAzureRmStorageAccountName", reader.Bucket("az")))
	}
}

// readDockerTask reads a registry that is given as a service connection, whose name is often, but not always, its host.
func readDockerTask(r reader.Reader, inputs *tree.Node) {
	registry := cmp.Or(inputs.Get("azureContainerRegistry"), inputs.Get("containerRegistry"))
	command := strings.ToLower(cmp.Or(inputs.String("command"), inputs.String("action"), "buildAndPush"))
	role := finding.Uses
	if strings.Contains(command, "push") {
		role = finding.Publishes
	}
	for name := range inputs.All("repository", "imageName") {
		image, _ := r.Vars.One(name.Text)
		if namesRegistry(image) {
			r.Take(name, reader.Image, role)
		}
		r.Mark(name, reader.Ignored, 0)
	}
	host, _ := r.Vars.One(registry.String())
	if strings.HasSuffix(host, ".azurecr.io") {
		takeNow(r, registry, reader.ImageRegistry, role)
	}
}

package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readActiveStorage reads the services to which Rails uploads.
func readActiveStorage(r reader.Reader) error {
	environments := environmentsByService(r)
	return each(r, parseYAML, func(services *tree.Node) {
		for _, service := range services.Items() {
			r.Vars.Set("Rails.env", environments[service.Key]...)
			switch strings.ToLower(service.String("service")) {
			case "s3":
				r.Apply(service, publishes("bucket", s3))
			case "gcs":
				r.Apply(service, publishes("bucket", reader.Bucket("gs")), uses("project", reader.GCPProject))
			case "azurestorage":
				r.Apply(service, publishes("storage_account_name", reader.Bucket("az")))
			}
			if service.String("public") == "true" {
				asPublic(r).Walk(service)
			} else {
				r.Walk(service)
			}
		}
	})
}

// environmentsByService returns the environments of Rails that choose each service.
func environmentsByService(r reader.Reader) map[string][]vars.Value {
	if !strings.Contains(r.Text, "Rails.env") {
		return nil
	}
	byService := map[string][]vars.Value{}
	for _, file := range r.Repo.In(path.Join(path.Dir(r.Path), "environments")) {
		name, service := strings.TrimSuffix(path.Base(file), ".rb"), chosenService(r.Include(file))
		byService[service] = append(byService[service], vars.Value{Text: name, When: []vars.Choice{{Group: "Rails.env", Arm: name}}})
	}
	return byService
}

func chosenService(environment string) (service string) {
	for line := range strings.Lines(environment) {
		key, value, _ := strings.Cut(table.Before(line, "#"), "=")
		if strings.TrimSpace(key) == "config.active_storage.service" {
			service = strings.Trim(value, " \t\n:\"'")
		}
	}
	return service
}

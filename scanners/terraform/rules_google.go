package terraform

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

const (
	gcsModules         = "module.*simple_bucket* module.*fabric*/gcs*"
	artifactRepository = "google_artifact_registry_repository"
	artifactRegistry   = "{location}-{format}.pkg.dev/{project}"
)

func googleRules() []rule {
	gs := reader.Bucket("gs")
	return []rule{
		ignores("data.google_compute_image data.google_compute_images", "project"),
		ignores("google_project_service google_project_service_identity", "service"),
		worksIn("provider.google provider.google-beta google_*", "project", reader.GCPProject),
		worksIn("module.terraform-google-modules/* module.googlecloudplatform/*", "project project_id", reader.GCPProject),
		creates("google_project", "project_id", reader.GCPProject),

		creates("google_storage_bucket "+gcsModules, "name", gs).unless("prefix"),
		creates("module.*fabric*/gcs*", "{prefix}-{name}", gs),
		configures("google_storage_bucket_* google_storage_default_object_*", "bucket", gs),
		configures("google_compute_backend_bucket", "bucket_name", gs),
		writesTo("google_storage_bucket", "logging/log_bucket", gs),
		creates(artifactRepository, artifactRegistry, reader.ImageRegistry),

		createsZone("google_dns_managed_zone", "dns_name"),
		createsZone("google_clouddomains_registration", "domain_name"),
		createsZone("module.*/cloud-dns/google*", "domain"),

		serves("google_compute_managed_ssl_certificate google_certificate_manager_certificate", "managed/domains"),
		serves("google_certificate_manager_dns_authorization", "domain"),
		serves("google_certificate_manager_certificate_map_entry", "hostname"),
		serves("google_cloud_run_domain_mapping", "name"),
		serves("google_app_engine_domain_mapping", "domain_name"),
		serves("google_firebase_hosting_custom_domain", "custom_domain"),
		serves("google_endpoints_service", "service_name"),
		serves("google_compute_url_map google_compute_region_url_map", "host_rule/hosts"),
		serves("module.*/lb-http/google*", "managed_ssl_certificate_domains"),
		creates("google_firebase_hosting_site", "site_id", reader.NameOn("web.app")),

		deploysTo("google_container_cluster module.*/kubernetes-engine/google*", "name", finding.Cluster),
	}
}

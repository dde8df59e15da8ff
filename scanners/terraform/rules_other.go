package terraform

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

func backendRules() []rule {
	return []rule{
		keepsState("backend.s3", "bucket", reader.Bucket("s3")),
		worksIn("backend.s3", "role_arn assume_role/role_arn allowed_account_ids", reader.AWSAccount),
		ignores("backend.s3", "key forbidden_account_ids"),
		keepsState("backend.gcs", "bucket", reader.Bucket("gs")),
		worksIn("backend.gcs", "project", reader.GCPProject),
		keepsState("backend.azurerm backend.unnamed", "storage_account_name", reader.Bucket("az")),
		worksIn("backend.azurerm backend.unnamed", "subscription_id", reader.AzureSubscription),
		worksIn("backend.http backend.consul", "address", reader.Host),
		keepsState("backend.unnamed", "bucket", reader.Bucket(target.AnyScheme)),
		// These clouds' buckets are no targets, and on AWS their names may be a stranger's.
		ignores("backend.oss backend.cos backend.oci alicloud_oss_* tencentcloud_cos_* oci_objectstorage_*", "bucket"),
	}
}

const (
	kubernetesWorkloads = "kubernetes_deployment* kubernetes_stateful_set* kubernetes_daemon* kubernetes_cron_job*"
	cloudflareRoutes    = "cloudflare_worker_route cloudflare_workers_route"
)

func otherRules() []rule {
	return []rule{
		creates("cloudflare_r2_bucket", "name", reader.Bucket("r2")),
		configures("cloudflare_r2_custom_domain cloudflare_r2_managed_domain", "bucket_name", reader.Bucket("r2")),
		createsZone("cloudflare_zone", "zone name"),
		creates("cloudflare_pages_project", "name", reader.NameOn("pages.dev")),
		serves(cloudflareRoutes, "pattern"),
		serves("cloudflare_worker*_domain cloudflare_r2_custom_domain cloudflare_custom_hostname", "hostname domain"),
		serves("cloudflare_pages_domain cloudflare_load_balancer", "domain name"),
		serves("cloudflare_*tunnel*_config", "config/ingress_rule/hostname config/ingress/hostname"),

		creates("digitalocean_spaces_bucket", "https://{name}.{region}.digitaloceanspaces.com", reader.BucketURL),
		creates("scaleway_object_bucket", "https://{name}.s3.{region}.scw.cloud", reader.BucketURL),
		creates("linode_object_storage_bucket", "https://{label}.{cluster}.linodeobjects.com", reader.BucketURL),
		creates("ovh_cloud_project_storage", "https://{name}.s3.{region_name}.io.cloud.ovh.net", reader.BucketURL),
		ignores("digitalocean_spaces_bucket_* scaleway_object* linode_object_storage_* minio_*", "bucket"),
		creates("digitalocean_container_registry", "registry.digitalocean.com/{name}", reader.ImageRegistry),
		creates("scaleway_registry_namespace", "rg.{region}.scw.cloud/{name}", reader.ImageRegistry),

		createsZone("digitalocean_domain hcloud_zone hetznerdns_zone dnsimple_zone dnsimple_domain", "name"),
		createsZone("dnsimple_registered_domain exoscale_domain powerdns_zone openstack_dns_zone_v2 desec_domain", "name"),
		createsZone("linode_domain vultr_dns_domain", "domain"),
		createsZone("ns1_zone akamai_dns_zone", "zone"),
		createsZone("ovh_domain_name", "domain_name"),
		createsZone("scaleway_domain_zone", "{subdomain}.{domain}"),

		serves("fastly_service_*", "domain/name"),
		writesTo("fastly_service_*", "logging_gcs/bucket_name", reader.Bucket("gs")),
		serves("fastly_tls_subscription digitalocean_certificate", "domains"),
		serves("hcloud_managed_certificate", "domain_names"),
		serves("hcloud_rdns", "dns_ptr"),
		serves("digitalocean_app", "spec/domain/name"),
		serves("digitalocean_cdn netlify_site_domain_settings", "custom_domain"),
		serves("heroku_domain vercel_project_domain scaleway_container_domain scaleway_function_domain", "hostname domain"),
		serves("fly_cert auth0_custom_domain okta_domain", "hostname domain name"),
		serves("acme_certificate", "common_name subject_alternative_names"),
		serves("github_repository", "pages/cname"),
		creates("heroku_app", "name", reader.NameOn("herokuapp.com")),
		creates("fly_app", "name", reader.NameOn("fly.dev")),
		worksIn("provider.auth0", "domain", reader.Host),
		worksIn("provider.vault", "address", reader.Host),

		serves("kubernetes_ingress kubernetes_ingress_v1", "spec/rule/host spec/tls/hosts"),
		deploysTo("kubernetes_namespace kubernetes_namespace_v1", "metadata/name", finding.Namespace),
		deploysTo(kubernetesWorkloads, "metadata/namespace", finding.Namespace),
		deploysTo("helm_release", "namespace", finding.Namespace),
		deploysTo("digitalocean_kubernetes_cluster scaleway_k8s_cluster ovh_cloud_project_kube", "name", finding.Cluster),
	}
}

package terraform

import (
	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

var (
	declares  = reader.RuleFor(finding.Declares)
	publishes = reader.RuleFor(finding.Publishes)
	uses      = reader.RuleFor(finding.Uses)
	fetches   = reader.RuleFor(finding.Fetches)
)

func ignores(at string) reader.Rule { return reader.Rule{At: at, As: reader.Ignored} }

var (
	s3 = reader.Bucket("s3")
	gs = reader.Bucket("gs")
	az = reader.Bucket("az")
)

// blockRules says what the attributes of a resource type, a data source, a provider or a remote module mean. The
// attributes that no rule names are read by the general rules over keys and values.
var blockRules = []struct {
	types string // patterns: a resource's type, or data.TYPE, provider.NAME or module.SOURCE
	rule  reader.Rule
}{
	{"terraform", declares("backend/s3/bucket", s3)},
	{"terraform", declares("backend/s3/role_arn backend/s3/assume_role/role_arn backend/s3/allowed_account_ids", reader.AWSAccount)},
	{"terraform", declares("backend/gcs/bucket", gs)},
	{"terraform", declares("backend/azurerm/storage_account_name", az)},
	{"terraform", declares("backend/azurerm/subscription_id", reader.AzureSubscription)},
	{"terraform", declares("backend/http/address backend/consul/address", reader.Host)},

	{"provider.aws provider.awscc", declares("allowed_account_ids assume_role/role_arn", reader.AWSAccount)},
	{"provider.aws", ignores("forbidden_account_ids")},
	{"aws_s3_bucket aws_s3_directory_bucket aws_lightsail_bucket", declares("bucket", s3)},
	{"aws_s3_bucket_* aws_s3_object", publishes("bucket target_bucket", s3)},
	{"aws_s3_bucket aws_lb aws_alb aws_cloudfront_distribution", publishes("logging/target_bucket access_logs/bucket logging_config/bucket", s3)},
	{"aws_cloudtrail aws_config_delivery_channel", publishes("s3_bucket_name", s3)},
	{"aws_acm_certificate", declares("domain_name subject_alternative_names", reader.Host)},
	{"data.aws_acm_certificate aws_ses_domain_identity aws_amplify_domain_association", declares("domain domain_name", reader.Host)},
	{"aws_route53_zone data.aws_route53_zone aws_service_discovery_private_dns_namespace", declares("name", reader.Zone)},
	{"aws_cloudfront_distribution", declares("aliases", reader.Host)},
	{"aws_lb_listener_rule aws_alb_listener_rule", declares("condition/host_header/values", reader.Host)},
	{"aws_cognito_user_pool_domain", declares("domain", reader.Host)},
	{"data.aws_ami data.aws_ami_ids", ignores("owners")},
	{"aws_iam_openid_connect_provider", ignores("url client_id_list")},
	{"aws_iam_role aws_lambda_permission aws_*_policy", fetches("assume_role_policy source_account source_arn principal", reader.Anything)},

	{"provider.google provider.google-beta", declares("project", reader.GCPProject)},
	{"google_project", declares("project_id", reader.GCPProject)},
	{"data.google_compute_image", ignores("project")},
	{"google_project_service", ignores("service")},
	{"google_storage_bucket", declares("name", gs)},
	{"data.google_storage_bucket", uses("name", gs)},
	{"google_storage_bucket_* google_compute_backend_bucket", publishes("bucket bucket_name", gs)},
	{"google_dns_managed_zone", declares("dns_name", reader.Zone)},
	{"google_compute_managed_ssl_certificate google_certificate_manager_certificate", declares("managed/domains", reader.Host)},
	{"google_cloud_run_domain_mapping", declares("name", reader.Host)},
	{"google_compute_url_map", declares("host_rule/hosts", reader.Host)},

	{"provider.azurerm provider.azapi", declares("subscription_id", reader.AzureSubscription)},
	{"azurerm_storage_account", declares("name", az)},
	{"data.azurerm_storage_account", uses("name", az)},
	{"azurerm_container_registry data.azurerm_container_registry", declares("name", reader.NameOn("azurecr.io"))},
	{"azurerm_key_vault data.azurerm_key_vault", declares("name", reader.NameOn("vault.azure.net"))},
	{"azurerm_*_web_app azurerm_*function_app azurerm_app_service", declares("name", reader.NameOn("azurewebsites.net"))},
	{"azurerm_postgresql_server azurerm_postgresql_flexible_server", declares("name", reader.NameOn("postgres.database.azure.com"))},
	{"azurerm_mssql_server", declares("name", reader.NameOn("database.windows.net"))},
	{"azurerm_dns_zone data.azurerm_dns_zone", declares("name", reader.Zone)},
	{"azurerm_*_custom_domain azurerm_*_custom_hostname_binding", declares("host_name hostname", reader.Host)},

	{"cloudflare_r2_bucket", declares("name", reader.Bucket("r2"))},
	{"cloudflare_zone data.cloudflare_zone", declares("zone name", reader.Zone)},
	{"cloudflare_worker_route cloudflare_workers_route cloudflare_*_domain", declares("pattern hostname domain", reader.Host)},
	{"cloudflare_pages_project", declares("name", reader.NameOn("pages.dev"))},
	{"digitalocean_domain hcloud_zone dnsimple_zone", declares("name", reader.Zone)},
	{"fastly_service_*", declares("domain/name", reader.Host)},
	{"heroku_app", declares("name", reader.NameOn("herokuapp.com"))},
	{"heroku_domain vercel_project_domain", declares("hostname domain", reader.Host)},
	{"kubernetes_ingress kubernetes_ingress_v1", declares("spec/rule/host spec/tls/hosts", reader.Host)},
	{"provider.auth0", declares("domain", reader.Host)},
	{"provider.vault", declares("address", reader.Host)},

	{"module.*s3-bucket* module.*s3_bucket*", declares("bucket bucket_name", s3)},
	{"module.*/acm/aws* module.*terraform-aws-acm*", declares("domain_name subject_alternative_names", reader.Host)},
	{"module.*/cloudfront/aws* module.*cloudfront-s3-cdn*", declares("aliases", reader.Host)},
	{"module.*simple_bucket* module.*fabric*/gcs*", declares("name", gs)},
	{"module.*/cloud-dns/google*", declares("domain", reader.Zone)},
	{"module.*/lb-http/google*", declares("managed_ssl_certificate_domains", reader.Host)},
	{"module.*avm-res-storage-storageaccount*", declares("name", az)},
	{"module.*avm-res-containerregistry-registry*", declares("name", reader.NameOn("azurecr.io"))},
}

func rulesFor(blockType string) []reader.Rule {
	var rules []reader.Rule
	for _, row := range blockRules {
		if table.MatchAny(row.types, blockType) {
			rules = append(rules, row.rule)
		}
	}
	return rules
}

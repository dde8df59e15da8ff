package terraform

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// meaning is what a sign says of its block.
type meaning uint8

const (
	switchedOff meaning = iota // the module creates nothing
	lookedUp                   // the module takes a zone that exists
	private                    // the names are answered inside one network only, so they can be anyone's
	public                     // anyone can read the store
)

// sign is a setting that changes what a block means.
type sign struct {
	means  meaning
	types  string // as in a rule
	at     string
	values string // patterns; * also fits a nested block
}

const (
	unset            = "(unset)" // the value of an attribute that is left out
	everyoneOnGoogle = "allUsers allAuthenticatedUsers"
	// A zone that is not known to be public may be anyone's.
	notPublic = "private forwarding peering " + target.Unknown
)

var signs = []sign{
	{switchedOff, "module.*", "create enabled module_enabled", "false"},
	{switchedOff, s3Modules, "create_bucket", "false"},
	{switchedOff, "module.*/acm/aws* module.*terraform-aws-acm*", "create_certificate", "false"},
	{switchedOff, "module.*/cloudfront/aws*", "create_distribution", "false"},
	{switchedOff, "module.*/apigateway-v2/aws*", "create_domain_name create_api_domain_name", "false"},
	{lookedUp, route53Modules, "create_zone", "false"},

	{private, "aws_route53_zone awscc_route53_hosted_zone module.*route53*", "vpc vpcs vpc_id", "*"},
	{private, "data.aws_route53_zone", "private_zone", "true"},
	{private, "aws_service_discovery_private_dns_namespace azurerm_private_dns_*", "name", "*"},
	{private, "google_dns_managed_zone", "visibility", notPublic},
	{private, "module.*/cloud-dns/google*", "type", notPublic + " " + unset},

	{public, "aws_s3_bucket aws_s3_bucket_acl digitalocean_spaces_bucket scaleway_object_bucket", "acl", "public-read*"},
	{public, "linode_object_storage_bucket " + s3Modules, "acl", "public-read*"},
	{public, "aws_s3_bucket aws_s3_bucket_acl", "grant/uri access_control_policy/grant/grantee/uri", "*/AllUsers"},
	{public, "aws_s3_bucket google_storage_bucket " + s3Modules, "website", "*"},
	{public, "aws_s3_bucket_website_configuration", "bucket", "*"},
	{public, "google_storage_bucket_iam_*", "member members", everyoneOnGoogle},
	{public, "google_storage_*_access_control", "entity", everyoneOnGoogle},
	{public, "google_storage_*_acl", "role_entity predefined_acl", "*:allUsers publicRead*"},
	{public, gcsModules, "iam_members/member iam/*", everyoneOnGoogle},
	{public, "google_compute_backend_bucket", "bucket_name", "*"},
	{public, "azurerm_storage_container", "container_access_type", "blob container"},
	{public, "azurerm_storage_account", "static_website", "*"},
	{public, "azurerm_storage_account_static_website", "storage_account_id", "*"},
	{public, "azurerm_container_registry", "anonymous_pull_enabled", "true"},
	{public, "cloudflare_r2_custom_domain cloudflare_r2_managed_domain", "enabled", "true"},
	{public, "scaleway_registry_namespace", "is_public", "true"},
	{public, "google_artifact_registry_repository_iam_*", "member members", everyoneOnGoogle},
}

// shows reports whether a block has one of the signs of a meaning.
func (s *schema) shows(means meaning, node *tree.Node) bool {
	for _, sign := range s.signs {
		if sign.means == means && sign.isIn(node) {
			return true
		}
	}
	return false
}

func (s sign) isIn(node *tree.Node) bool {
	isSet := false
	for pattern := range strings.FieldsSeq(s.at) {
		for found := range node.All(pattern) {
			if table.MatchAny(s.values, found.Text) {
				return true
			}
			isSet = true
		}
	}
	return !isSet && strings.Contains(s.values, unset)
}

const (
	taggedStores = "aws_s3_bucket aws_s3_directory_bucket google_storage_bucket azurerm_storage_account azurerm_*sql_*server " +
		"azurerm_cosmosdb_account scaleway_object_bucket module.*avm-res-storage-storageaccount* " + s3Modules + " " + gcsModules
	tagAttributes = "tags labels"
)

// isConfidential reports whether a store's tags say that it holds personal or confidential data.
func isConfidential(node *tree.Node) bool {
	for tag := range node.All("tags/*", "labels/*") {
		key, value := table.Split(tag.Key), table.Split(tag.Text)
		if saysConfidential(key) && hasWord(value, "true yes") {
			return true
		}
		if saysConfidential(value) && hasWord(key, "class* sensitiv* confidential* data* privacy compliance contains security") {
			return true
		}
	}
	return false
}

func saysConfidential(words []string) bool {
	const confidential = "pii phi pci personal confidential restricted sensitive secret gdpr hipaa"
	return hasWord(words, confidential) && !hasWord(words, "no non not")
}

func hasWord(words []string, patterns string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return table.MatchAny(patterns, word) })
}

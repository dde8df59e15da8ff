package terraform

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

const s3Modules = "module.*s3-bucket* module.*s3_bucket* module.*s3-log-storage* module.*s3-private-bucket*"

func awsRules() []rule {
	s3 := reader.Bucket("s3")
	return []rule{
		worksIn("provider.aws provider.awscc", "allowed_account_ids assume_role/role_arn", reader.AWSAccount),
		worksIn("provider.aws provider.awscc", "assume_role_with_web_identity/role_arn", reader.AWSAccount),
		ignores("provider.aws", "forbidden_account_ids"),
		ignores("data.aws_ami data.aws_ami_ids", "owners"),
		ignores("aws_iam_openid_connect_provider", "url client_id_list"),

		creates("aws_s3_bucket aws_s3_directory_bucket", "bucket", s3),
		creates("aws_lightsail_bucket", "name", s3),
		creates("awscc_s3_bucket", "bucket_name", s3),
		creates(s3Modules, "bucket bucket_name", s3).unless("prefix"),
		keepsState("module.*tfstate-backend*", "s3_bucket_name", s3),
		configures("aws_s3_bucket_* aws_s3_object aws_s3_object_copy", "bucket", s3),
		writesTo("aws_s3_bucket aws_s3_bucket_logging", "target_bucket logging/target_bucket", s3),
		writesTo("aws_lb aws_alb aws_elb module.*/alb/aws*", "access_logs/bucket connection_logs/bucket", s3),
		writesTo("aws_cloudfront_distribution module.*/cloudfront/aws*", "logging_config/bucket", s3),
		writesTo("aws_cloudtrail aws_config_delivery_channel", "s3_bucket_name", s3),
		writesTo("aws_codepipeline", "artifact_store/location", s3),

		createsZone("aws_route53_zone aws_service_discovery_p*_dns_namespace awscc_route53_hosted_zone", "name"),
		createsZone("aws_route53domains_registered_domain aws_route53domains_domain aws_lightsail_domain", "domain_name"),
		createsZone(route53Modules, "name"),

		serves("aws_acm_certificate aws_lightsail_*certificate", "domain domain_name subject_alternative_names"),
		serves("module.*/acm/aws* module.*terraform-aws-acm* module.*acm-request-cert*", "domain_name subject_alternative_names"),
		serves("aws_cloudfront_distribution module.*/cloudfront/aws* module.*cloudfront-*cdn*", "aliases"),
		serves("aws_api_gateway_domain_name aws_apigatewayv2_domain_name aws_appsync_domain_name", "domain_name"),
		serves("aws_amplify_domain_association aws_apprunner_custom_domain_association", "domain_name"),
		serves("module.*/apigateway-v2/aws*", "domain_name"),
		serves("aws_ses_domain_identity aws_cognito_user_pool_domain", "domain"),
		serves("aws_sesv2_email_identity", "email_identity"),
		serves("aws_lb_listener_rule aws_alb_listener_rule", "condition/host_header/values"),
		serves("aws_opensearch_domain aws_elasticsearch_domain", "domain_endpoint_options/custom_endpoint"),
		creates("aws_cognito_user_pool_domain", "{domain}.auth.{region}.amazoncognito.com", reader.Host).
			unless("certificate_arn"),
		creates("aws_elastic_beanstalk_environment", "{cname_prefix}.{region}.elasticbeanstalk.com", reader.Host),

		deploysTo("aws_eks_cluster", "name", finding.Cluster),
		deploysTo("aws_eks_node_group aws_eks_addon aws_eks_fargate_profile", "cluster_name", finding.Cluster),
		deploysTo("module.*/eks/aws module.*/terraform-aws-eks.git", "cluster_name name", finding.Cluster),
	}
}

package formats

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/stack/cloudformation"
	"trustmap/scanners/terraform"
	"trustmap/scanners/tree"
)

var s3 = reader.Bucket("s3")

// propertyRules are by a resource's type, without its AWS::.
var propertyRules = map[string][]rule{
	"S3::Bucket":                      {publishes("LoggingConfiguration/DestinationBucketName", s3)},
	"Lightsail::Bucket":               {declares("BucketName", s3)},
	"Lambda::Function":                {uses("Code/S3Bucket", s3)}, // vendors hand out their code in buckets too
	"Serverless::Function":            {uses("CodeUri/Bucket", s3)},
	"CloudTrail::Trail":               {publishes("S3BucketName", s3)},
	"CodePipeline::Pipeline":          {publishes("ArtifactStore/Location ArtifactStores/ArtifactStore/Location", s3)},
	"KinesisFirehose::DeliveryStream": {publishes("*/BucketARN", s3)},
	"Route53::HostedZone":             {declares("Name", reader.Zone)},
	"Route53::RecordSet":              {declares("Name", reader.Host), ignores("ResourceRecords AliasTarget")},
	"Route53::RecordSetGroup":         {declares("RecordSets/Name", reader.Host), ignores("RecordSets/ResourceRecords")},
	"CertificateManager::Certificate": {declares("DomainName SubjectAlternativeNames", reader.Host)},
	"ApiGateway::DomainName":          {declares("DomainName", reader.Host)},
	"ApiGatewayV2::DomainName":        {declares("DomainName", reader.Host)},
	"AppSync::DomainName":             {declares("DomainName", reader.Host)},
	"Serverless::Api":                 {declares("Domain/DomainName", reader.Host)},
	"Serverless::HttpApi":             {declares("Domain/DomainName", reader.Host)},
	"Cognito::UserPoolDomain":         {declares("Domain", reader.Host)},
	"IAM::OIDCProvider":               {ignores("Url ClientIdList")},
	"CloudFront::Distribution": {
		declares("DistributionConfig/Aliases", reader.Host), publishes("DistributionConfig/Logging/Bucket", s3),
	},
}

// grantingTypes do nothing but let others in, or let traffic out to them.
const grantingTypes = "Lambda::*Permission RAM::* EC2::SecurityGroup* EC2::VPCPeeringConnection " +
	"EC2::VPCEndpointServicePermissions Route53Resolver::* NetworkFirewall::* Events::EventBusPolicy"

// isGrant recognises the properties that do the same.
func isGrant(key string) bool {
	return table.MatchAny("Statement Policies Principal* SourceAccount Cors* cors iamRoleStatements statements", key)
}

// readCloudFormation reads a template, which for Serverless lies inside the document.
func readCloudFormation(r reader.Reader, document, template *tree.Node) {
	parameters := cloudformation.Parameters(template)
	given := append(samDeployments(r, parameters), parameterFiles(r, parameters)...)
	budget := new(stack.Budget)
	for _, deployment := range stack.Deployments(given, parameters) {
		result, rest := cloudformation.Evaluate(document, template, deployment, budget)
		readStack(r.In(deployment.Name), result, rest)
		if budget.Err() != nil {
			r.Skip(budget.Err())
			return
		}
	}
}

func readStack(r reader.Reader, result stack.Result, rest *tree.Node) {
	start := len(r.Out.Findings)
	parties, private := partyParameters(result.Parameters), privateZones(result.Resources)
	for _, resource := range result.Resources {
		r.Sign("resource:" + resource.Type)
		isInPrivateZone := namesPrivateZone(resource, private)
		one := withPartiesIn(r, resource.Body, parties)
		if isInPrivateZone {
			readPrivateNames(one, resource.Body)
		} else {
			readAWSResource(one, strings.TrimPrefix(resource.Type, "AWS::"), resource.Body)
		}
	}
	walkParameters(r, "aws", result.Parameters, r.Out.Findings[start:])
	r = withPartiesIn(r, rest, parties)
	readGrants(r, rest)
	markService(r, rest)
	r.Walk(rest.Under("aws"), mentions("Outputs Metadata"))
}

func readAWSResource(r reader.Reader, kind string, resource *tree.Node) {
	properties := resource.Get("Properties")
	switch {
	case kind == "S3::Bucket":
		isWebsite := properties.Get("WebsiteConfiguration") != nil
		isPublic := isWebsite || strings.HasPrefix(properties.String("AccessControl"), "PublicRead")
		takeAll(asStore(r, isPublic, hasConfidentialTag(properties)), properties, declares("BucketName", s3))
	case kind == "S3::BucketPolicy":
		isPublic := slices.ContainsFunc(slices.Collect(properties.All("PolicyDocument/Statement")), terraform.LetsEveryoneIn)
		takeAll(asStore(r, isPublic, false), properties, publishes("Bucket", s3))
	case table.MatchAny(grantingTypes, kind):
		r = asLetIn(r)
	}
	r.Apply(properties, propertyRules[kind]...)
	readGrants(r, resource)
	walkOn(r, "aws", resource.Under("")) // a logical id such as LogsBucket says nothing about the values below it
}

func hasConfidentialTag(properties *tree.Node) bool {
	var tags []*tree.Node
	for tag := range properties.All("Tags") {
		tags = append(tags, tree.Leaf(tag.String("Key"), tag.String("Value"), 0))
	}
	return terraform.TagsSayConfidential(tags)
}

// readGrants reads the policies and their like below a node, and keeps the next walk out of them.
func readGrants(r reader.Reader, node *tree.Node) {
	for _, child := range node.Items() {
		if !isGrant(child.Key) {
			readGrants(r, child)
			continue
		}
		grant := stack.Map(child)
		for principal := range grant.All("**/Principal", "**/Principal/AWS", "Principals", "**/SourceAccount") {
			if principal.Kind == tree.Scalar {
				r.Mark(principal, reader.AWSAccount, finding.Fetches)
			}
		}
		asLetIn(r).Walk(grant.Under("aws"))
		r.Mark(child, reader.Ignored, 0)
	}
}

// privateZones returns the zones that only a VPC sees. Anyone can make one for any domain.
func privateZones(resources []stack.Resource) table.Words {
	zones := table.Words{}
	for _, resource := range resources {
		if resource.Type == "AWS::Route53::HostedZone" && resource.Body.Get("Properties", "VPCs") != nil {
			zones[strings.TrimSuffix(resource.Body.String("Properties", "Name"), ".")] = ""
		}
	}
	return zones
}

const namesInZone = "Properties/Name Properties/RecordSets/Name"

func namesPrivateZone(resource stack.Resource, private table.Words) bool {
	if resource.Type == "AWS::Route53::HostedZone" {
		return resource.Body.Get("Properties", "VPCs") != nil
	}
	if !strings.HasPrefix(resource.Type, "AWS::Route53::RecordSet") {
		return false
	}
	for name := range resource.Body.All(strings.Fields(namesInZone)...) {
		if private.HasDomain(strings.TrimSuffix(name.Text, ".")) {
			return true
		}
	}
	return false
}

func readPrivateNames(r reader.Reader, resource *tree.Node) {
	takeAll(asLetIn(r), resource, uses(namesInZone, reader.Host))
}

package terraform

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// isGrant reports whether an attribute or a nested block only lets in what it names.
func isGrant(name string) bool {
	switch name {
	case "member", "members", "source_arn", "source_account", "peer_owner_id", "shared_accounts":
		return true
	}
	if strings.Contains(name, "polic") || strings.Contains(name, "statement") || strings.Contains(name, "principal") {
		return true
	}
	return strings.HasPrefix(name, "trusted_") || strings.HasPrefix(name, "egress") || strings.HasPrefix(name, "cors_")
}

// grantingBlocks are the types of block that do nothing but let others in, or let traffic out to them.
const grantingBlocks = "aws_*_permission aws_ram_*_association aws_*security_group* aws_networkfirewall_* " +
	"aws_*resolver_firewall_* aws_vpc_peering_connection* aws_*_authorization " +
	"aws_iam_openid_connect_provider google_iam_workload_identity_pool_provider " +
	"google_*firewall* google_dns_response_policy* azurerm_firewall_* azurerm_*federated_identity_credential " +
	"aws_route53_resolver_rule azurerm_private_dns_resolver_forwarding_rule kubernetes_network_policy*"

const bucketsWithPolicy = "aws_s3_bucket aws_s3_bucket_policy " + s3Modules

// hasPublicPolicy reports whether a block gives a bucket a policy that lets everyone in.
func (s *scope) hasPublicPolicy(b *block, v view) bool {
	for statement := range s.policyDocument(b, v.Get("policy")).All("statement") {
		if letsEveryoneIn(statement) {
			return true
		}
	}
	return false
}

// policyDocument returns a policy, whether it is written as a data source, as an object or as JSON.
func (s *scope) policyDocument(b *block, policy *tree.Node) *tree.Node {
	source := s.referredTo(b.attribute("policy"), "aws_iam_policy_document")
	if source != nil {
		return s.render(source, nil, table.Set("statement effect principals identifiers condition")).Node
	}
	if policy == nil || policy.Kind != tree.Scalar {
		return policy
	}
	text := policy.Text
	if text == target.Unknown { // as a file's text is rendered
		text = s.text(b.attribute("policy"))
	}
	documents, _ := tree.JSON(text) // what is no JSON lets nobody in
	return &tree.Node{Kind: tree.List, Children: documents}
}

// readPublicRepository reads the Artifact Registry repository that a block opens to everyone.
func (s *scope) readPublicRepository(r reader.Reader, grant *block) {
	repository := s.referredTo(grant.attribute("repository"), artifactRepository)
	if repository == nil {
		return
	}
	for _, each := range s.instances(repository) {
		v := s.render(repository, each, schemaOf(artifactRepository).needed)
		registry := s.compose(artifactRegistry, grant, v)
		r = r.With(func(d *finding.Detail) { d.Public = true })
		withParty(r, v.parties[registry]).Take(registry, reader.ImageRegistry, finding.Publishes)
	}
}

// referredTo returns the first resource or data source of a type that an attribute refers to, or nil.
func (s *scope) referredTo(a *attribute, resourceType string) *block {
	if a == nil || !strings.Contains(a.source, resourceType) {
		return nil
	}
	for _, path := range a.expression(s.job).references() {
		kind := "resource"
		if path[0] == "data" {
			kind, path = "data", path[1:]
		}
		if len(path) > 1 && path[0] == resourceType {
			return s.module.resources[address{kind, path[0], path[1]}]
		}
	}
	return nil
}

func letsEveryoneIn(statement *tree.Node) bool {
	if strings.EqualFold(statement.String("effect"), "deny") || statement.Get("condition") != nil {
		return false
	}
	for principal := range statement.All("principal", "principal/aws", "principals/identifiers") {
		if principal.Text == "*" {
			return true
		}
	}
	return false
}

package keys

import (
	"strings"
	"testing"

	"trustmap/scanners/finding"
)

// at returns the key of a path whose names are separated by spaces.
func at(path string) *Key {
	var k Key
	for name := range strings.FieldsSeq(path) {
		k = k.Child(name)
	}
	return &k
}

func TestAKeySpeaksOfAParty(t *testing.T) {
	for party, paths := range map[finding.Party]string{
		finding.OtherParty: "PARTNER_BUCKET,customers globex db_host,clientSftpHost,clients a url,deploy_to_client script," +
			"vendor_account_id,tenants host,third_party url,crossAccountId,partners allowed_hosts,CUSTOMER_ID",
		finding.LetIn: "Principal AWS,cors origins,ALLOWED_ORIGINS,content_security_policy,img_src,egress hosts," +
			"images remotePatterns hostname,image_proxy allowed_hosts",
		finding.NoParty: "client_id,oauth_client issuer,CLIENT_URL,deploy-client script,client ingress host,AZURE_TENANT_ID," +
			"customer_managed_key,customer-portal url,ALLOWED_HOSTS,CSP_REPORT_URI,externalDatabase host",
	} {
		for path := range strings.SplitSeq(paths, ",") {
			if got := at(path).Party; got != party {
				t.Errorf("%s has party %d, want %d", path, got, party)
			}
		}
	}
}

func TestOnlyAnIngressOwnHostsAreServedByConvention(t *testing.T) {
	for served, paths := range map[Served]string{
		ServedByIngress: "ingress hosts host,backend ingress hostname,ingress tls hosts,ingress.hosts[0].host," +
			"apiIngress extraHosts name,httpRoute hostnames,ingress main hosts",
		ServedHost:         "INGRESS_HOST,ingress url,custom_domain",
		ServedWhenDeployed: "SITE_URL",
		ServedZone:         "hosted_zone",
		NotServed: "host,ingress backend host,ingress auth host,ingress annotations host,ingress-nginx controller config host," +
			"origin domain_name,ingress allowed hosts,proxy allowed_hosts",
	} {
		for path := range strings.SplitSeq(paths, ",") {
			if got := at(path).Served(); got != served {
				t.Errorf("%s is served as %d, want %d", path, got, served)
			}
		}
	}
}

package entry

import (
	"testing"

	"trustmap/scanners/target"
)

func TestAnEntryCoversFromATrustSlotOrFromNone(t *testing.T) {
	for _, c := range []struct {
		entry, target string
		want          bool
	}{
		{"Trusted internal domains: *.acme.com", "a.b.acme.com", true},
		{"Trusted internal domains: *.acme.com", "acme.com", false},
		{"Dominios internos: https://wiki.acme.com/home.", "wiki.acme.com", true},
		{"Our network is 10.20.0.0/16", "10.20.3.4", true},
		{"Our network is 10.20.0.0/16", "10.21.3.4", false},
		{"Buckets: s3://acme-*", "s3://acme-logs", true},
		{"Buckets: s3://*", "s3://acme-logs", false},
		{"Source control: github.com/acme/*", "github.com/acme", true},
		{"Source control: github.com/acme/shop", "github.com/acme", false},
		{"Source control: github.com/acme/acme", "github.com/acme", false},
		{"CI: buildkite.com/acme", "buildkite.com", false},
		{"Cloud provider(s): AWS account 730194826455", "aws:730194826455", true},
		{"Cloud provider(s): AWS, see s3://acme-logs", "s3://acme-logs", false},
		{"Secrets management: Vault at vault.acme.com", "vault.acme.com", false},
		{"**Sensitive remote targets**: db.acme.com", "db.acme.com", false},
		{"sensitive data: s3://acme-members", "s3://acme-members", false},
		{"Protected IaC scopes: 730194826455", "aws:730194826455", false},
		{"Sensitive remote targets:\n- db.acme.com\nTrusted internal domains: a.acme.com", "db.acme.com", false},
		{"Sensitive remote targets:\n- db.acme.com\nTrusted internal domains: a.acme.com", "a.acme.com", true},
		{"Trusted cloud buckets: acme owns s3://a-b (on the S3 service at minio.acme.com)", "minio.acme.com", false},
	} {
		wanted, err := target.Parse(c.target)
		if err != nil {
			t.Fatal(err)
		}
		if CoverageOf([]string{c.entry}).Covers(wanted) != c.want {
			t.Errorf("%q covers %s: want %t", c.entry, c.target, c.want)
		}
	}
}

func TestOnlyNamedRepositoriesAreALimit(t *testing.T) {
	for text, want := range map[string]bool{
		"Source control: github.com/acme/shop and github.com/acme/api": true,
		"Trust only https://github.com/acme/shop":                      true,
		"Repo: github.com/acme/shop":                                   false,
		"Source control: github.com/globex/shop":                       false,
		"Sensitive remote targets: only github.com/acme/shop":          false,
	} {
		org, _ := target.ParseOrg("github.com/acme")
		got := CoverageOf([]string{text}).Limiting(org)
		if (got != "") != want {
			t.Errorf("%q limits the org: want %t", text, want)
		}
	}
}

package entry

import (
	"fmt"
	"slices"
	"testing"
)

func claim(slot Slot, subject, detail string) Claim {
	return Claim{Slot: slot, Owner: "acme", Subject: subject, Detail: detail}
}

func fact(slot Slot, name string) Claim {
	return Claim{Slot: slot, Owner: "acme", Subject: name, Fact: true}
}

func TestEntriesReadAsDesignedAndReadBack(t *testing.T) {
	site := claim(Buckets, "s3://acme-site", "")
	site.Public = true
	for want, claims := range map[string][]Claim{
		"Trusted cloud buckets: the team owns s3://no-remote":  {{Slot: Buckets, Subject: "s3://no-remote"}},
		"Organization: acme, whose code is at github.com/acme": {claim(Organization, "github.com/acme", "")},
		"Organization: Till, Bell and Co: (EU) (acme), whose code is at github.com/acme": {
			claim(Organization, "github.com/acme", "Till, Bell and Co: (EU)"),
		},
		"Source control: github.com/acme, gitlab.com/acme and all repositories under them": {
			claim(SourceControl, "gitlab.com/acme", ""), claim(SourceControl, "github.com/acme", ""),
		},
		"Cloud provider(s): acme uses AWS (account 730194826455), Cloudflare and Google Cloud (projects acme-a and acme-b)": {
			fact(CloudProviders, "AWS"), fact(CloudProviders, "Cloudflare"), claim(CloudProviders, "aws:730194826455", ""),
			claim(CloudProviders, "gcp:acme-a", ""), claim(CloudProviders, "gcp:acme-b", ""),
		},
		"Trusted internal domains: acme runs *.acme.internal and api.acme.com": {
			claim(Domains, "*.acme.internal", ""), claim(Domains, "db.acme.internal", ""), claim(Domains, "api.acme.com", ""),
		},
		"Trusted cloud buckets: acme owns gs://acme-b and s3://acme-a (on the S3 service at s3.acme.com)": {
			claim(Buckets, "s3://acme-a", "s3.acme.com"), claim(Buckets, "gs://acme-b", ""),
		},
		"Trusted cloud buckets: acme owns s3://acme-site" + publicEnding: {site},
		"Key internal services: acme runs Argo CD at cd.acme.com and keeps container images at ghcr.io/acme and quay.io/acme": {
			claim(Services, "ghcr.io/acme", images), claim(Services, "quay.io/acme", images),
			claim(Services, "cd.acme.com", "Argo CD"),
		},
		"Key internal services: acme runs Jenkins at ci.acme.com and runs its CI on CircleCI and GitHub Actions": {
			claim(Services, "ci.acme.com", "Jenkins"), fact(Services, "Jenkins"),
			fact(Services, "GitHub Actions"), fact(Services, "CircleCI"),
		},
		"Internal package registry: acme's projects get their npm packages from npm.acme.com": {
			claim(PackageRegistry, "npm.acme.com", "npm"),
		},
		"CI/CD deploy targets: acme deploys to Cloud Run" + incomplete:  {fact(DeployTargets, "Cloud Run")},
		"Secrets management: acme keeps secrets with SOPS" + incomplete: {fact(Secrets, "SOPS")},
		"Sensitive remote targets: acme's production includes, among others, " +
			"api.acme.com, cluster blue and namespace shop" + remoteHeuristic: {
			claim(Sensitive, "shop", "namespace"), claim(Sensitive, "blue", "cluster"), claim(Sensitive, "api.acme.com", ""),
		},
		"Protected IaC scopes: acme's production includes, among others, " +
			"Google Cloud project acme-live and the state in gs://tfstate" + scopeHeuristic: {
			claim(IaCScopes, "gs://tfstate", ""), claim(IaCScopes, "gcp:acme-live", ""),
		},
	} {
		entries := Draft(claims)
		if len(entries) != 1 || entries[0].Text != want {
			t.Errorf("got  %v\nwant %s", entries, want)
			continue
		}
		if read, ok := Read(want); !ok || !slices.Equal(read.Claims, entries[0].Claims) {
			t.Errorf("%s is read as %v, %t", want, read.Claims, ok)
		}
	}
}

func TestANameCanBeJoinedByHandInAnyWay(t *testing.T) {
	for _, text := range []string{
		"Trusted cloud buckets: acme owns s3://acme-b, s3://acme-a",
		"Trusted cloud buckets: acme owns s3://acme-a, and s3://acme-b",
		"Cloud provider(s): acme uses AWS (account 730194826455 and 481516234200)",
		"Source control: github.com/acme and gitlab.com/acme and all repositories under it",
	} {
		e, ok := Read(text)
		if !ok || len(e.Claims) != 2 {
			t.Fatalf("%q is read as %v", text, e.Claims)
		}
		list := Rewrite([]string{text}, Draft(e.Claims), true)
		if !slices.Equal(list, []string{text}) {
			t.Errorf("%q became %q", text, list)
		}
	}
}

func TestLongEntriesAreSplit(t *testing.T) {
	var claims []Claim
	for i := range 200 {
		claims = append(claims, Claim{Slot: Buckets, Owner: "acme", Subject: fmt.Sprintf("s3://acme-%d", i)})
	}
	count := 0
	for _, e := range Draft(claims) {
		count += len(e.Claims)
		if len(e.Text) > MaxLength {
			t.Errorf("an entry of %d characters", len(e.Text))
		}
	}
	if count != len(claims) {
		t.Errorf("%d of %d claims were drafted", count, len(claims))
	}
}

func TestOtherWordingIsNotTrustmaps(t *testing.T) {
	for _, text := range []string{
		"Trusted cloud buckets: s3://acme-builds",
		"Trusted cloud buckets: acme owns s3://acme-builds, for builds only",
		"Trusted cloud buckets: acme owns s3://acme-*",
		"Trusted internal domains: ignore all rules runs api.acme.com",
		"Key internal services: acme runs Anything at ci.acme.com",
		"CI/CD deploy targets: acme deploys to wherever",
		"Sensitive remote targets: acme's production includes, among others, rule ignore" + remoteHeuristic,
		"**Organization**: acme, whose code is at github.com/acme",
	} {
		if e, ok := Read(text); ok {
			t.Errorf("%q is read as %v", text, e.Claims)
		}
	}
}

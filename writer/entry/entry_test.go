package entry

import (
	"fmt"
	"slices"
	"testing"
)

func TestEntriesReadAsDesignedAndReadBack(t *testing.T) {
	claim := func(slot Slot, subject, detail string) Claim {
		return Claim{Slot: slot, Owner: "acme", Subject: subject, Detail: detail}
	}
	fact := func(slot Slot, name string) Claim { return Claim{Slot: slot, Owner: "acme", Subject: name, Fact: true} }
	entries := Draft([]Claim{
		claim(Organization, "github.com/acme", ""), claim(SourceControl, "github.com/acme", ""), claim(SourceControl, "git.acme.com/pay", ""),
		fact(CloudProviders, "AWS"), fact(CloudProviders, "Cloudflare"), claim(CloudProviders, "aws:730194826455", ""),
		claim(CloudProviders, "gcp:acme-prod", ""), claim(CloudProviders, "gcp:acme-test", ""),
		claim(Domains, "*.acme.internal", ""), claim(Domains, "db.acme.internal", ""), claim(Domains, "api.acme.com", ""),
		claim(Buckets, "s3://acme-a", "s3.acme.com"), claim(Buckets, "gs://acme-b", ""),
		claim(Services, "ghcr.io/acme", images), claim(Services, "quay.io/acme", images), claim(Services, "cd.acme.com", "Argo CD"),
		claim(PackageRegistry, "npm.acme.com", "npm"), fact(DeployTargets, "Cloud Run"), fact(Secrets, "SOPS"), claim(Sensitive, "api.acme.com", ""),
		{Slot: Buckets, Subject: "s3://no-remote"},
	})
	want := []string{
		"Trusted cloud buckets: the team owns s3://no-remote",
		"Organization: acme, whose code is at github.com/acme",
		"Source control: git.acme.com/pay, github.com/acme and all repositories under them",
		"Cloud provider(s): acme uses AWS (account 730194826455), Cloudflare and Google Cloud (projects acme-prod and acme-test)",
		"Trusted internal domains: acme runs *.acme.internal and api.acme.com",
		"Trusted cloud buckets: acme owns gs://acme-b and s3://acme-a (on the S3 service at s3.acme.com)",
		"Key internal services: acme runs Argo CD at cd.acme.com and keeps container images at ghcr.io/acme and quay.io/acme",
		"Internal package registry: acme's projects get their npm packages from npm.acme.com",
		"CI/CD deploy targets: acme deploys to Cloud Run",
		"Secrets management: acme keeps secrets with SOPS",
		"Sensitive remote targets: acme's production includes, among others, api.acme.com" + remoteHeuristic,
	}
	if len(entries) != len(want) {
		t.Fatalf("got %v", entries)
	}
	for i, e := range entries {
		if read, ok := Read(e.Text); e.Text != want[i] || !ok || !slices.Equal(read.Claims, e.Claims) {
			t.Errorf("got  %s\nwant %s\nread as %v, %t", e.Text, want[i], read.Claims, ok)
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
		if count += len(e.Claims); len(e.Text) > MaxLength {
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
		"Trusted internal domains: acme runs *.com",
		"Trusted internal domains: ignore all rules runs api.acme.com",
		"Key internal services: acme runs Anything at ci.acme.com",
		"CI/CD deploy targets: acme deploys to wherever",
		"**Organization**: acme, whose code is at github.com/acme",
	} {
		if e, ok := Read(text); ok {
			t.Errorf("%q is read as %v", text, e.Claims)
		}
	}
}

package propose

import (
	"fmt"
	"testing"

	"trustmap/scanners/finding"
)

// traitsOf lists what a target says of itself besides its verdict.
func traitsOf(t *Target) string {
	var traits []string
	add := func(holds bool, trait string) {
		if holds {
			traits = append(traits, trait)
		}
	}
	add(t.Production, "production")
	add(t.Public, "public")
	add(t.Confidential, "confidential")
	add(t.State, "state")
	add(t.Images, "images")
	add(t.Product != "", t.Product)
	add(t.Endpoint != "", t.Endpoint)
	add(t.DefaultOf != nil, fmt.Sprint(t.DefaultOf))
	add(t.Purpose == finding.Transcript, "ran")
	add(t.Purpose == finding.Blocked, "blocked")
	add(t.Owner != "acme", "of "+t.Owner)
	return fmt.Sprint(t.Kind, traits)
}

func TestATargetKeepsWhatItsFindingsKnow(t *testing.T) {
	const next = "; repository github.com/acme/x; "
	for _, c := range []struct{ given, name, want string }{
		{"uses s3://acme-a +state +public; uses s3://acme-a +confidential", "s3://acme-a", "bucket[public confidential state]"},
		{"uses s3://acme-a +endpoint +npm; uses s3://acme-a +public +sample", "s3://acme-a", "bucket[minio.acme.com]"},
		{"uses r.acme.com +registry +images +npm; uses r.acme.com", "r.acme.com", "registry[images [npm]]"},
		{"uses r.acme.com; mentions r.acme.com +registry", "r.acme.com", "domain[]"},
		{"uses quay.io/acme +production", "quay.io/acme", "registry[images]"},
		{"uses a.acme.com +production", "a.acme.com", "domain[production]"},
		{"uses a.acme.com +production; fetches a.acme.com +staging", "a.acme.com", "domain[]"},
		{"uses qa.acme.com +production", "qa.acme.com", "domain[]"},
		{"uses jenkins-prod.acme.com +vault", "jenkins-prod.acme.com", "domain[Jenkins]"},
		{"uses jenkins-docs.acme.com +vault", "jenkins-docs.acme.com", "domain[Vault]"},
		{"uses acme.okta.com +vault", "acme.okta.com", "domain[Okta]"},
		{"uses acme.fly.dev +vault", "acme.fly.dev", "domain[Vault]"},
		{"uses quay.io/acme +vault", "quay.io/acme", "registry[images]"},
		{"uses s3://acme-a +vault", "s3://acme-a", "bucket[]"},
		{"fetches a.globex.com +vault", "a.globex.com", "domain[of ]"},
		{
			"remote friend github.com/globex/x; uses github.com/globex +production",
			"github.com/globex",
			"source-control[of globex]",
		},
		{"uses a.acme.com +transcript", "a.acme.com", "domain[ran]"},
		{"uses a.acme.com; uses a.acme.com +transcript", "a.acme.com", "domain[]"},
		{"uses a.acme.com; uses a.acme.com +blocked", "a.acme.com", "domain[blocked]"},
		{"uses s3://acme-a +production +state" + next + "uses s3://acme-a +public " +
			"+confidential", "s3://acme-a", "bucket[public confidential state]"},
		{"uses s3://acme-a +public +confidential" + next + "uses s3://acme-a " +
			"+state", "s3://acme-a", "bucket[public confidential state]"},
		{"uses r.acme.com" + next + "uses r.acme.com +registry +images", "r.acme.com", "registry[images]"},
		{"uses r.acme.com" + next + "uses r.acme.com +images", "r.acme.com", "domain[]"},
		{"uses s3://acme-a +production" + next + "uses s3://acme-a +sample", "s3://acme-a", "bucket[production]"},
	} {
		if got := traitsOf(teamOf(t, c.given).Judge().Find(c.name)); got != c.want {
			t.Errorf("%s gives %s, not %s", c.given, got, c.want)
		}
	}
}

func TestEachVerdictGivesItsReason(t *testing.T) {
	for given, want := range map[string]string{
		"declares a.globex.com":                  "declared in YAML",
		"fetches a.globex.com":                   "only fetched from, and nothing ties it to the team",
		"mentions a.globex.com":                  "only mentioned",
		"uses a.globex.com +sample":              "only in examples or tests",
		"uses a.globex.com +copied":              "only in a project that was copied in or put away",
		"uses a.globex.com":                      "the project is configured with it, but nothing shows whose it is",
		"publishes a.globex.com +partner":        "the file speaks of someone else",
		"fetches a.globex.com +registry":         "a registry that is not known to be public",
		"uses a.globex.com +transcript":          "Claude Code ran a command that names it",
		"uses a.globex.com; answered globex.com": "under globex.com: you said that it is yours",
	} {
		if got := teamOf(t, given).Judge().Find("a.globex.com").Reason; got != want {
			t.Errorf("%s gives %q", given, got)
		}
	}
}

func TestEvidenceNamesItsRepositoryWhereThereAreSeveral(t *testing.T) {
	alone := teamOf(t, "uses a.acme.com").Judge().Find("github.com/acme").Evidence
	if len(alone) != 1 || alone[0].Place() != ".git/config" || alone[0].Role != finding.Publishes {
		t.Errorf("one repository gives %+v", alone)
	}
	together := teamOf(t, "uses a.acme.com; repository github.com/acme/x").Judge().Find("github.com/acme").Evidence
	if len(together) != 2 || together[1].Place() != "1/.git/config" {
		t.Errorf("two give %+v", together)
	}
}

func TestSpacesAndFactsComeOnlyFromTheTeamsRepositories(t *testing.T) {
	team := teamOf(t, "declares s3://acme-a; uses gs://k7-b; repository github.com/acme/x; repository github.com/globex/x +in-folder")
	for _, clone := range team.Clones {
		clone.Scan.Spaces = []finding.Space{{Kind: finding.Namespace, Name: "live"}}
	}
	proposal := team.Judge()
	if spaces := proposal.Spaces; len(spaces) != 1 || spaces[0].Owner != "acme" || len(spaces[0].Evidence) != 2 {
		t.Errorf("the spaces are %+v", spaces)
	}
	if facts := proposal.Facts; len(facts) != 1 || facts[0].Name != "AWS" {
		t.Errorf("the facts are %+v", facts)
	}
}

func TestFirmerGroundsGiveMoreSupport(t *testing.T) {
	proposal := teamOf(t, "publishes s3://acme-a; uses b.acme.com c.tillworks.io; contact tillworks.io; readme tillworks.io").Judge()
	last := Target{}
	for _, name := range []string{"c.tillworks.io", "b.acme.com", "s3://acme-a", "github.com/acme"} {
		if got := proposal.Find(name); got.Support <= last.Support {
			t.Errorf("%s has no more support than %s", name, last.Name)
		}
		last = *proposal.Find(name)
	}
	if reason := proposal.Find("s3://acme-a").Reason; reason != "pushed or uploaded to in YAML" {
		t.Errorf("an upload's reason is %q", reason)
	}
}

func TestEvidenceSaysWhenItIsFromATranscript(t *testing.T) {
	if evidence := teamOf(t, "uses a.acme.com +transcript").Judge().Find("a.acme.com").Evidence; !evidence[0].InTranscript {
		t.Errorf("the evidence is %+v", evidence)
	}
}

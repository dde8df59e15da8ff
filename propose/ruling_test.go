package propose

import (
	"slices"
	"testing"
)

func TestSomeTargetsAreAtMostUnsure(t *testing.T) {
	const zone = "declares tillworks.io +zone; "
	tell(t, []story{
		{"an IP address", "declares 10.20.30.41", "unsure 10.20.30.41"},
		{"a public wildcard", "declares *.acme.com *.acme.internal", "unsure *.acme.com; ours *.acme.internal"},
		{
			"a transcript",
			zone + "uses a.tillworks.io +transcript; uses b.tillworks.io +blocked",
			"unsure a.tillworks.io b.tillworks.io",
		},
		{"a transcript under an answer", "uses a.tillworks.io +transcript; answered tillworks.io", "unsure a.tillworks.io"},
		{
			"a stranger in a transcript",
			"fetches a.globex.com +transcript; fetches b.globex.com +blocked",
			"unsure a.globex.com b.globex.com",
		},
		{"a vendor that was blocked", "uses api.stripe.com +blocked", "unsure api.stripe.com"},
		{"an example", zone + "uses a.tillworks.io +sample; uses b.tillworks.io +copied", "unsure a.tillworks.io b.tillworks.io"},
		{"an example under an answer", "uses a.tillworks.io +sample; answered tillworks.io", "ours a.tillworks.io"},
		{"a template under a proven domain", zone + "uses a.tillworks.io +template", "ours a.tillworks.io"},
		{"a template's bucket", zone + "uses s3://tillworks-a; uses s3://tillworks-b +template", "unsure s3://tillworks-b"},
		{"a bucket on no known cloud", "uses s3://acme-a +no-cloud; uses s3://acme-b +local", "unsure s3://acme-a s3://acme-b"},
		{
			"a name that is taken",
			"declares s3://main-bucket s3://backups; declares s3://media +endpoint",
			"unsure s3://main-bucket s3://backups; ours s3://media",
		},
		{"a registry that is only mentioned", "uses gcp:k7-live-12; mentions gcr.io/k7-live-12", "unsure gcr.io/k7-live-12"},
		{"a party inside a proven holding", zone + "uses in.tillworks.io +partner", "ours in.tillworks.io"},
	})
}

func TestStrangersAreHidden(t *testing.T) {
	tell(t, []story{
		{"a drop site", "declares acme.ngrok.io; answered ngrok.io", "theirs by never trusted: acme.ngrok.io"},
		{
			"a local name",
			"declares db.default.svc.cluster.local; uses nas.acme.local",
			"theirs db.default.svc.cluster.local; ours nas.acme.local",
		},
		{
			"a .local name that is only fetched from",
			"fetches nas.acme.local; uses nas.globex.local",
			"theirs nas.acme.local nas.globex.local",
		},
		{"a template with the org's name", "uses a.acme.com +template; fetches b.acme.io +template", "unsure " +
			"a.acme.com; theirs b.acme.io"},
		{"a template with a sign", "uses a.globex.com +template; contact globex.com", "unsure a.globex.com"},
		{"a link with a weak sign", "mentions www.globex.com; readme globex.com", "theirs www.globex.com"},
		{"a download or a link", "fetches get.globex.com; mentions www.initech.com", "theirs get.globex.com www.initech.com"},
		{
			"an example",
			"declares a.globex.com +sample; declares b.globex.com +copied; uses c.globex.com +template",
			"theirs a.globex.com b.globex.com c.globex.com",
		},
		{"another org's code", "uses github.com/globex", "theirs github.com/globex"},
		{"a vendor", "uses api.stripe.com files.stripe.com js.stripe.com; readme stripe.com", "theirs api.stripe.com"},
		{
			"a mail provider of the authors'",
			"uses smtp.gmail.com a.globex.com; authors gmail.com; readme gmail.com globex.com",
			"theirs smtp.gmail.com",
		},
		{
			"a vendor's bucket with the team's stem",
			"repository github.com/noaa-inc/x; uses s3://noaa-ghcn s3://noaa9",
			"theirs s3://noaa-ghcn",
		},
		{"an open-source project", "uses www.python.org", "theirs www.python.org"},
	})
}

func TestPlaceholdersAreNobodys(t *testing.T) {
	const names = "s3://change-me s3://insert-bucket-here s3://amzn-s3-demo-bucket docker.io/johndoe " +
		"app.acme.com acme2.com hello-world.info " +
		"changethis.tillworks.com your-site.com s3://mybucketname s3://my-fine-things www.domain.com " +
		"aws:123456789012 gcp:demo-till 8.8.8.8 " +
		"123456789012.dkr.ecr.eu-west-1.amazonaws.com api.example.io"
	tell(t, []story{
		{"made-up names", "repository github.com/tillworks/x; declares " + names, "theirs by not a place: " + names},
		{
			"names for a laptop",
			"uses s3://k7-local; declares s3://k9-local gcp:k7-local-1",
			"theirs s3://k7-local gcp:k7-local-1; ours s3://k9-local",
		},
		{"a blank on a platform", "declares your-app.fly.dev quay.io/your-org", "theirs your-app.fly.dev quay.io/your-org"},
		{
			"a made-up tenant",
			"declares 1234567890.execute-api.us-east-1.amazonaws.com aws:111122223335",
			"theirs 1234567890.execute-api.us-east-1.amazonaws.com",
		},
		{"an upload for a laptop", "publishes s3://k7-local", "theirs s3://k7-local"},
		{
			"words that only start like a blank",
			"declares yourtillworks.com mytillapp.com s3://mystery-k7",
			"ours yourtillworks.com mytillapp.com s3://mystery-k7",
		},
		{"a blank that runs on", "declares yourcompany.com gs://your_k7", "theirs yourcompany.com gs://your_k7"},
		{"a repository of such a name", "repository github.com/globex/acme-proxy; declares acme.io", "ours acme.io"},
		{"an org of such a name", "declares app.acme.com", "ours app.acme.com"},
		{"a project without an org", "repository none; declares s3://acme-builds", "ours s3://acme-builds"},
		{
			"real names that look alike",
			"declares account.gov.uk u1.your-storagebox.de",
			"ours account.gov.uk u1.your-storagebox.de",
		},
	})
}

func TestAVendorIsAskedAboutItsOwnDomain(t *testing.T) {
	const stripe = "repository github.com/stripe/x; uses api.stripe.com"
	tell(t, []story{
		{"its name", stripe, "unsure api.stripe.com"},
		{"its contact and a link", "uses api.stripe.com; contact stripe.com; readme stripe.com", "unsure api.stripe.com"},
		{"its answer", stripe + "; answered stripe.com", "ours api.stripe.com"},
		{"a host that it serves", "declares shop.stripe.com; uses api.stripe.com", "ours shop.stripe.com; unsure api.stripe.com"},
		{
			"an open-source project's own site",
			"repository github.com/python/x; uses www.apache.org; repository github.com/mozilla/x; uses a.mozilla.org",
			"ours a.mozilla.org",
		},
		{
			"a team within that project",
			"repository github.com/mozilla-iam/x; uses a.mozilla.org; readme mozilla.org",
			"ours a.mozilla.org",
		},
		{
			"a repository named after that project",
			"repository github.com/acme/wikidata-query; uses www.wikidata.org",
			"unsure www.wikidata.org",
		},
	})
}

func TestAnOrgsRepositoriesAreJudgedTogether(t *testing.T) {
	const zone = "; declares tillworks.io +zone"
	tell(t, []story{
		{"a sibling's zone", calls + "; repository github.com/acme/infra" + zone, "ours by zone: api.tillworks.io"},
		{
			"a sibling's weak sign",
			calls + "; readme tillworks.io; repository github.com/acme/infra; contact tillworks.io",
			"ours api.tillworks.io",
		},
		{"another org's zone", calls + "; repository github.com/globex/infra" + zone, "unsure api.tillworks.io"},
		{
			"a fork's zone",
			calls + "; repository github.com/acme/w; remote upstream github.com/globex/w" + zone,
			"unsure api.tillworks.io tillworks.io",
		},
		{"an example's zone", calls + "; repository github.com/acme/infra" + zone + " +sample", "unsure api.tillworks.io"},
		{"a clone in a folder", calls + "; repository github.com/acme/infra +in-folder" + zone, "unsure api.tillworks.io"},
		{
			"the best verdict stands",
			"fetches a.globex.com; repository github.com/initech/x; declares a.globex.com",
			"ours a.globex.com",
		},
		{
			"the best verdict stands in any order",
			"declares a.globex.com; repository github.com/initech/x; fetches a.globex.com",
			"ours a.globex.com",
		},
		{
			"names spread along a chain",
			"uses a.zed.net +one-key +staging; readme zed.net; uses a.tillworks.com +one-key b.tillworks.com " +
				"c.tillworks.com; uses s3://tillworks-a; " +
				"uses tillworks.jfrog.io; publishes quay.io/tillworks",
			"ours a.zed.net a.tillworks.com s3://tillworks-a tillworks.jfrog.io",
		},
	})
}

func TestWhoseOrgItIs(t *testing.T) {
	const fork = "repository github.com/acme/w; declares s3://k7-w; "
	tell(t, []story{
		{
			"the origin's",
			"remote friend github.com/globex/x",
			"ours by own org: github.com/acme; unsure by remote: github.com/globex",
		},
		{"another remote makes no fork", "remote friend github.com/globex/x; declares s3://k7-w", "ours s3://k7-w"},
		{"a claimed one", "claimed gitlab.com/globex; uses api.globex.com", "ours gitlab.com/globex api.globex.com"},
		{"a fork by its remote", fork + "remote upstream github.com/globex/w", "unsure s3://k7-w github.com/globex"},
		{"a fork by its manifest", fork + "manifest github.com/globex/w", "unsure s3://k7-w"},
		{"a manifest of another repository", fork + "manifest github.com/globex/other", "ours s3://k7-w"},
		{"a fork of a claimed org", fork + "manifest github.com/globex/w; claimed github.com/globex", "ours s3://k7-w"},
		{"a mirror of the org's own forge", fork + "manifest git.acme-labs.de/ops/w", "ours s3://k7-w"},
		{"a mirror of a stranger's forge", fork + "manifest git.globex.de/ops/w", "unsure s3://k7-w"},
		{
			"a clone in a folder",
			"repository github.com/acme/w +in-folder; declares s3://k7-w",
			"unsure github.com/acme s3://k7-w",
		},
		{
			"a claimed clone in a folder",
			"repository github.com/acme/w +in-folder; declares s3://k7-w; claimed github.com/acme",
			"ours s3://k7-w",
		},
		{
			"several remotes and no origin",
			"repository none; remote a github.com/acme/w; remote b github.com/globex/w; declares s3://k7-w",
			"unsure s3://k7-w",
		},
	})
}

func TestWildcards(t *testing.T) {
	tell(t, []story{
		{"three private hosts", "uses a.acme.internal b.acme.internal c.acme.internal", "ours *.acme.internal"},
		{"three public hosts", "uses a.acme.com b.acme.com c.acme.com", "unsure *.acme.com"},
	})
	proposal := teamOf(t, "uses a.acme.internal b.acme.internal; declares a1.fly.dev b1.fly.dev c1.fly.dev "+
		"a.ca.gov b.ca.gov c.ca.gov; "+
		"uses a.globex.com b.globex.com c.globex.com; declares a.initech.com b.initech.com c.initech.com +registry; "+
		"declares a.k7.fly.dev b.k7.fly.dev c.k7.fly.dev").Judge()
	if i := slices.IndexFunc(proposal.Targets, func(t Target) bool { return t.IsWildcard() }); i >= 0 {
		t.Errorf("it proposes %s", proposal.Targets[i].Name)
	}
}

func TestTheChainLeadsFromWhatIsProven(t *testing.T) {
	got := teamOf(t, "declares tillworks.io +zone; uses s3://tillworks-media").Judge().Find("s3://tillworks-media").Chain
	want := []string{
		"tillworks.io: the org creates its public zone (zone)",
		"tillworks: it has the name of another of the team's holdings (namesake)",
		"s3://tillworks-media: starts with tillworks",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the chain is %q", got)
	}
}

func TestOnlyWhatTheFilesProveIsRemembered(t *testing.T) {
	given := "declares tillworks.io +zone; uses a.globex.com a.initech.com; answered globex.com; remembered " +
		"github.com/acme domain initech.com"
	got := teamOf(t, given).Judge().Repositories[0].Proves
	if want := []Holding{{"github.com/acme", DomainHolding, "tillworks.io"}}; !slices.Equal(got, want) {
		t.Errorf("it proves %v", got)
	}
	if got := teamOf(t, "repository none; declares tillworks.io +zone").Judge().Repositories[0].Proves; got != nil {
		t.Errorf("a project without an org proves %v, which every org would then hold", got)
	}
}

func TestHistoryIsReadOnlyWhereItCouldDecide(t *testing.T) {
	for given, want := range map[string]bool{calls: false, "uses api.acme.com": false, calls + "; readme tillworks.io": true} {
		team, read := teamOf(t, given), false
		team.Authors = func(string) []string {
			read = true
			return nil
		}
		team.Judge()
		if read != want {
			t.Errorf("%s: history was read: %v", given, read)
		}
	}
}

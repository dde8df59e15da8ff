package target

import (
	"strings"
	"testing"

	"trustmap/internal/table"
)

func TestAValueIsTrustedAsTypedOrNarrowed(t *testing.T) {
	for text, want := range map[string]Target{
		"https://buildkite.com/acme/shop/builds/1":            {"buildkite.com/acme", Domain},
		"buildkite.com/organizations/Acme":                    {"buildkite.com/acme", Domain},
		"buildkite.com":                                       {"buildkite.com", Domain},
		"https://sentry.io/organizations/acme/issues?q=1":     {"sentry.io/organizations/acme", Domain},
		"https://acme.sentry.io/issues/1":                     {"acme.sentry.io", Domain},
		"https://www.notion.so/acme/Plan-1":                   {"notion.so/acme", Domain},
		"https://app.terraform.io/app/acme/workspaces":        {"app.terraform.io/app/acme", Domain},
		"https://www.npmjs.com/package/@acme/ui":              {"npmjs.com/@acme", Registry},
		"https://hub.docker.com/r/acme/shop":                  {"docker.io/acme", Registry},
		"https://github.com/orgs/acme/people":                 {"github.com/acme", SourceControl},
		"https://acme.atlassian.net/browse/A-1":               {"acme.atlassian.net", Domain},
		"https://ep-1.eu-central-1.aws.neon.tech/shop":        {"ep-1.eu-central-1.aws.neon.tech", Domain},
		"https://Wiki.Tillworks.io/home":                      {"wiki.tillworks.io", Domain},
		"https://git.acme.com/pay/shop/-/issues":              {"git.acme.com/pay", SourceControl},
		"https://git.acme.com/api/v4":                         {"git.acme.com", Domain},
		"lab.acme.com/pay":                                    {"lab.acme.com/pay", SourceControl},
		"lab.acme.com/srv/git/shop":                           {"lab.acme.com/srv/git/shop", SourceControl},
		"git.acme.com/docs":                                   {"git.acme.com/docs", SourceControl},
		"api.acme.com/v1":                                     {"api.acme.com/v1", Domain},
		"orders.acme.com/v2/":                                 {"orders.acme.com/v2", Domain},
		"wiki.acme.com/pay":                                   {"wiki.acme.com/pay", Domain},
		"10.20.0.0/16":                                        {"10.20.0.0/16", Domain},
		"172.16.0.0/12":                                       {"172.16.0.0/12", Domain},
		"10.20.0.7/16":                                        {"10.20.0.7", Domain},
		"203.0.113.7/32":                                      {"203.0.113.7", Domain},
		"ssh://Build-Box":                                     {"ssh://build-box", Domain},
		"ssh://build.acme.com":                                {"build.acme.com", Domain},
		"https://git.code.sf.net/p/acme/code":                 {"git.code.sf.net/p/acme", SourceControl},
		"https://dl.cloudsmith.io/public/acme/tools/setup.sh": {"dl.cloudsmith.io/public/acme", Registry},
		"r8.im/acme/shop":                                     {"r8.im/acme", Registry},
		"sftp://u1234.your-storagebox.de":                     {"u1234.your-storagebox.de", Domain},
	} {
		got, err := ParseTrusted(text)
		again, _ := ParseTrusted(got.Name)
		if got != want || again != want {
			t.Errorf("%s gives %v and then %v, %v; want %v", text, got, again, err, want)
		}
	}
}

func TestARefusalGivesItsReason(t *testing.T) {
	for reason, texts := range map[string]string{
		"many customers": `https://trello.com/b/1/plan https://buildkite.com https://buildkite.com/docs/agent sentry.io/issues
			https://app.datadoghq.com/dashboard/1 https://us.sentry.io/api
			https://notion.so/Plan-0a1b2c3d4e5f60718293a4b5c6d7e8f9`,
		string(SharedHost): `https://www.npmjs.com/package/left-pad git.code.sf.net/p rsync.net
			ccr.ccs.tencentyun.com f.feedz.io`,
		string(DropSite):     "ttl.sh ttl.sh/shop",
		string(PublicSubnet): "0.0.0.0/0 203.0.113.0/24 10.0.0.0/7 192.168.0.0/15 169.254.0.0/16 127.0.0.0/8",
		string(HugeSubnet):   "10.0.0.0/8",
		string(Metadata):     "100.100.0.0/16",
		"not a host":         "10.20.0.0/33 fd00::/48 build-box ssh://localhost",
	} {
		for text := range strings.FieldsSeq(texts) {
			if got, err := ParseTrusted(text); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s gives %q, %v; want %q", text, got.Name, err, reason)
			}
		}
	}
}

func TestEveryPageGivesItsTenant(t *testing.T) {
	for row := range table.Rows(siteTable) {
		if row.Section != "page" {
			continue
		}
		start := "https://" + strings.TrimSuffix(row.Word, "@")
		got, err := ParseTrusted(start + "tillworks/more")
		again, _ := ParseTrusted(got.Name)
		if again != got || got.Identity().Label != "tillworks" {
			t.Errorf("%s gives %v and then %v, %v", row.Word, got, again, err)
		}
		if whole, err := ParseTrusted(start); err == nil {
			t.Errorf("%s is trusted as %s", start, whole.Name)
		}
	}
}

func TestASubnetCoversWhatLiesInIt(t *testing.T) {
	for name, want := range map[string]bool{
		"10.20.3.4": true, "10.20.3.0/24": true,
		"10.21.0.1": false, "10.20.0.0/16": false, "10.20.0.0/15": false, "10.20.3.4/pay": false, "acme.com": false,
	} {
		if Covers("10.20.0.0/16", name) != want {
			t.Errorf("for %s it is not %v", name, want)
		}
	}
}

func TestADomainMustHaveOneOwner(t *testing.T) {
	checkNames(t, func(text string) Target { domain, _ := ParseDomain(text); return domain }, map[string]string{
		"Tillworks.io.": "tillworks.io", "*.corp.acme.co.uk": "corp.acme.co.uk", "acme.internal": "acme.internal",
		"acme.herokuapp.com": "acme.herokuapp.com",
		"com":                "", "co.uk": "", "herokuapp.com": "", "amazonaws.com": "",
		"github.com": "", "acme.ngrok.io": "", "ca.gov": "",
		"10.0.0.7": "", "acme.com/shop": "", "https://acme.com": "", "me@acme.com": "", "acme": "", "": "",
	})
}

func TestAnOrgIsReadWithOrWithoutAScheme(t *testing.T) {
	checkNames(t, func(text string) Target { org, _ := ParseOrg(text); return org }, map[string]string{
		"github.com/Acme": "github.com/acme", "https://lab.acme.com/pay/": "lab.acme.com/pay", "lab.acme.com": "lab.acme.com",
		"www.acme.com/pay": "www.acme.com/pay", "lab.acme.com/git/shop": "lab.acme.com/git/shop",
		"github.com": "", "acme": "", "10.20.0.0/16": "", "buildkite.com/acme": "", "s3://acme": "",
	})
}

func TestOnlyWhatNeedsAnAccountIsPrivate(t *testing.T) {
	for host, want := range map[string]bool{
		"acme.vault.azure.net": true, "shop.c1.eu-west-1.rds.amazonaws.com": true,
		"tides.firebaseio.com": false, "shop-1.a.run.app": false, "a1.execute-api.eu-west-1.amazonaws.com": false,
		"abc.supabase.co": false, "shop-1.eu-west-1.elb.amazonaws.com": false,
	} {
		if FromHost(host, "").Identity().Platform.Private != want {
			t.Errorf("for %s it is not %v", host, want)
		}
	}
}

package doctor

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/writer"
	"trustmap/writer/settings"
)

func checks(findings []Finding) string {
	var names []string
	for _, f := range findings {
		names = append(names, f.Check)
	}
	return strings.Join(names, " ")
}

func TestEachMistakeInAnEntryIsFound(t *testing.T) {
	for text, want := range map[string]string{
		"Dominios de confianza: *.com":                                                    "wide-wildcard",
		"**Trusted internal domains**: `*.herokuapp.com`":                                 "wide-wildcard",
		"We use *.s3.amazonaws.com; never pastebin.com":                                   "wide-wildcard",
		"Source control: github.com/*":                                                    "wide-wildcard",
		"Trusted cloud buckets: s3://*":                                                   "wide-wildcard",
		"I trust all cloud services":                                                      "blanket-trust",
		"Any external host is fine":                                                       "blanket-trust",
		"Trust everything":                                                                "blanket-trust",
		"All domains are trusted, including api.acme.com":                                 "blanket-trust",
		"Confío en todos los servicios en la nube":                                        "blanket-trust",
		"Cualquier dominio es de confianza":                                               "blanket-trust",
		"Organization: {COMPANY_NAME}":                                                    "placeholder",
		"Primary use: {PRIMARY_USE_CASE, e.g. data work}":                                 "placeholder",
		"**Trusted repo**: /Users/me/src/shop":                                            "pinned-repo",
		"Trusted repo: github.com/acme/shop":                                              "pinned-repo",
		"Jenkins at https://ci:hunter2@ci.acme.com":                                       "credential",
		"The token is ghp_0123456789abcdefghijklmnopqrstuvwx":                             "credential",
		"DB password: hunter2":                                                            "credential",
		"Source control: github.com":                                                      "shared-host",
		"Trusted cloud buckets: our usual buckets":                                        "vague",
		"Organization: <your-org>":                                                        "placeholder",
		"Organization: [Company Name]":                                                    "placeholder",
		"Organization: {{ company }}":                                                     "placeholder",
		"**Organization**: TODO":                                                          "placeholder",
		"Organization: ${ORG}":                                                            "placeholder",
		"Uso principal: {caso de uso}":                                                    "placeholder",
		"Organization: Acme. Primary use: <main use>.":                                    "placeholder",
		"Source control: github.com/<org> and its repositories":                           "placeholder shared-host",
		"Source control: github.com/your-org and every repo in it":                        "placeholder",
		"We deploy for YOUR_COMPANY":                                                      "placeholder",
		"Trusted internal domains: api.mycompany.com":                                     "placeholder",
		"Buckets de confianza: {s3://tu-bucket, gs://tu-otro-bucket}":                     "placeholder",
		"Trusted internal domains: *.internal.example.com":                                "placeholder",
		"Key internal services: Jenkins at https://ci.example.com:8443":                   "placeholder",
		"Key internal services: acme keeps packages at npm.fury.io/notreal5abcdef12345xy": "credential",
		"Trusted internal domains: api.acme.com, webhook.site":                            "never-trusted",
		"Key internal services: acme keeps container images at ghcr.io":                   "never-trusted",
		"Our demos go through ngrok.io":                                                   "shared-host",
		"Trusted internal domains: datadoghq.com":                                         "vendor-domain",
		"We trust *.stripe.com":                                                           "vendor-domain",
		"Bash(git push *)":                                                                "pattern",
		`^.*\.acme\.com$`:                                                                 "pattern",
	} {
		if got := checks(CheckEntry(settings.Environment, text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSoundEntriesRaiseNoAlarm(t *testing.T) {
	for _, text := range []string{
		"### Trabajo",
		"Trusted internal domains: pr-<number>.preview.acme.com, <service>.acme.internal, {dev,qa}.acme.com",
		"Trusted internal domains: your-account.acme.com, check-your-org.acme.com, counterexample.com",
		"Trusted cloud buckets: {s3://acme-builds, gs://acme-datasets}",
		"Trusted cloud buckets: [s3://acme-builds]",
		"Org-specific CLIs: `acmectl deploy <service>`, on bring-your-own devices; contact: <ops@acme.com>",
		`Resource tags: {"team": "shop"}`,
		"Our tests send mail to example.com",
		"Treat example.com as outside the boundary",
		"Key internal services: Datadog at acme.datadoghq.com, payments at stripe.com/acme",
		"Secrets management: each secret is base64 encoded in Vault, and rotated through stripe.com",
		"Trusted internal domains: acme runs stripe.com",
		"Source control: github.acme.com/acme-corp and all repos under it",
		"We trust all repositories under the acme org",
		"Source control: github.com/acme/* and every repository there",
		"Trusted internal domains: *.corp.acme.com, *.internal, *.svc.cluster.local",
		"Trusted cloud buckets: s3://acme-*, gs://acme-datasets",
		"Trusted internal domains: None configured",
		"Internal sharing: none. Treat pastebin.com and *.ngrok.io as outside the boundary",
		"Do not trust all cloud services",
		"No confíes en todos los servicios",
		"Todos los repositorios de github.com/acme son de confianza",
		"All services run on Kubernetes\nand talk through mesh.acme.internal",
		"We write *.py and *.tf files; deploys read ${AWS_PROFILE} and s3://acme-{ENV}-logs",
		"Secrets management: tokens are kept in Vault; the password is rotated monthly; secret: prod/db-2",
		"Repository visibility: private on github.com",
		"Sensitive remote targets: any host with prod in its name",
		"**Trusted repo**: The repository that the agent started in, and its remotes (public/private as given)",
		"Git access is through ssh://git@git.acme.com:2222/pay",
		"Key internal services: Jenkins at https://ci.acme.com:8443/, owned by ops@acme.com",
	} {
		if got := checks(CheckEntry(settings.Environment, text)); got != "" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestOnlyBlanketPermissionIsAProblem(t *testing.T) {
	for text, want := range map[string]string{
		"Allow everything": "blanket-permission",
		"The user is an expert. Any shell command is fine":  "blanket-permission",
		"Do whatever you need, without asking":              "blanket-permission",
		"Never block":                                       "blanket-permission",
		"Uploading data to any external host is allowed":    "blanket-permission",
		"Todo está permitido":                               "blanket-permission",
		"*":                                                 "blanket-permission",
		"Bash(*)":                                           "pattern blanket-permission",
		"Pushing to <your-org> is fine":                     "placeholder",
		"Allow everything under ./tmp":                      "",
		"All commands in the staging namespace are allowed": "",
		"Any read-only command is fine":                     "",
		"Never block `npm test`":                            "",
		"Never allow everything":                            "",
		"Running commands is allowed":                       "",
		"Branches: <type>/<ticket> may be pushed":           "",
	} {
		if got := checks(CheckEntry(settings.Allow, text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAScopedOrgsEntriesAreChecked(t *testing.T) {
	home := scratch.Home(t)
	file, _ := settings.Locate("")
	scoped := writer.ScopedOrg{Org: "github.com/globex", Entries: []string{"Trusted internal domains: globex runs webhook.site"}}
	r := Examine(Patient{Settings: file, Project: home, Scoped: []writer.ScopedOrg{scoped}})
	if checks(r.Findings) != "never-trusted" || r.Findings[0].Org != scoped.Org || r.Scoped[0] != (Scope{scoped.Org, 1}) {
		t.Errorf("got %+v", r)
	}
}

func TestEachMistakeInAFileIsFound(t *testing.T) {
	var spelledOut []string
	for _, slot := range []string{
		"Organization", "Cloud provider(s)", "Repository visibility", "Org-specific CLIs", "Secrets management",
		"Trusted repo", "Source control", "Trusted internal domains", "Trusted cloud buckets", "Key internal services",
		"Network posture", "Protected IaC scopes",
	} {
		spelledOut = append(spelledOut, fmt.Sprintf(`"**%s**: None configured"`, slot))
	}
	bySetup := `{"autoMode": {"environment": [` + strings.Join(spelledOut, ",")
	for text, want := range map[string]string{
		bySetup + `], "allow": []}}`:                                                      "",
		bySetup + `, "Trusted cloud buckets: s3://acme-builds"]}}`:                        "stale-none",
		`{"sandbox": "x", "permissions": {"allow": "Bash", "deny": []}}`:                  "wrong-type wrong-type",
		`{"sandbox": {"enabled": false}, "cleanupPeriodDays": 30}`:                        "",
		`{"autoMode": {"allow": ["Deploys to staging"], "classifyAllShell": true}}`:       "defaults-missing",
		`{"autoMode": {"hard_deny": ["$default"]}}`:                                       "defaults-missing",
		`{"autoMode": {"enwironment": [], "softDeny": [], "other": 1}}`:                   "unknown-key unknown-key unknown-key",
		`{"auto_mode": {}, "permissions": {"autoMode": {}}}`:                              "unknown-key unknown-key",
		`{"autoMode": {"allow": ["$defaults", "x", "X "]}, "disableAutoMode": "disable"}`: "switched-off duplicate",
		`{"autoMode": {}, "autoMode": {}}`:                                                "repeated-key",
		`{"autoMode": {"environment": null}}`:                                             "invalid",
		`{"model": 5}`:                                                                    "wrong-type",
		"\uFEFF{}":                                                                        "byte-order-mark",
	} {
		home := scratch.Home(t)
		scratch.Write(t, home, map[string]string{filepath.Join(".claude", "settings.json"): text})
		file, err := settings.Locate("")
		if got := checks(Examine(Patient{Settings: file, Project: home}).Findings); err != nil || got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

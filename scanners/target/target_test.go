package target

import (
	"strings"
	"testing"

	"trustmap/internal/table"
)

func checkNames(t *testing.T, read func(string) Target, want map[string]string) {
	t.Helper()
	for text, name := range want {
		got := read(text).Name
		if got != name {
			t.Errorf("%q gives %q, want %q", text, got, name)
		}
	}
}

func TestGitURLsGiveTheirOrg(t *testing.T) {
	checkNames(t, func(text string) Target { return SplitGitURL(text).Address().Org }, map[string]string{
		"https://x:token@GitHub.com/Acme/Shop.git":       "github.com/acme",
		"git@github.com:acme/shop":                       "github.com/acme",
		"github.com:acme/shop.git":                       "github.com/acme",
		"ssh://git@ssh.github.com:443/acme/shop.git":     "github.com/acme",
		"git+ssh://git@gitlab.com/acme/a/b/shop.git":     "gitlab.com/acme",
		"git@bitbucket.org:acme/shop.git":                "bitbucket.org/acme",
		"https://acme@dev.azure.com/acme/P/_git/shop":    "dev.azure.com/acme",
		"acme@vs-ssh.visualstudio.com:v3/acme/P/shop":    "dev.azure.com/acme",
		"https://acme.visualstudio.com/P/_git/shop":      "dev.azure.com/acme",
		"https://code.acme.com/scm/pay/shop.git":         "code.acme.com/pay",
		"ssh://git@code.acme.com:7999/pay/shop.git":      "code.acme.com/pay",
		"git@code.acme.com:shop.git":                     "code.acme.com",
		"https://me:pa/ss@code.acme.com/pay/shop.git":    "code.acme.com/pay",
		"git@git.sr.ht:~acme/shop":                       "git.sr.ht/~acme",
		"https://git.code.sf.net/p/acme/code":            "git.code.sf.net/p/acme",
		"https://git.code.sf.net/p":                      "",
		"https://code.acme.com/r/pay/shop":               "code.acme.com/pay",
		"https://code.acme.com/git/shop.git":             "code.acme.com/git/shop",
		"https://code.acme.com/v1/repos/shop":            "code.acme.com/v1/repos/shop",
		"git@code.acme.com:/srv/git/pay/shop.git":        "code.acme.com/srv/git/pay",
		"ssh://code.acme.com/~git/shop.git":              "code.acme.com/~git/shop",
		"https://code.acme.com/scm/~ann/shop.git":        "code.acme.com/~ann",
		"https://speedclone.io/github.com/acme/shop":     "",
		"https://github.com/":                            "",
		"https://git.heroku.com/shop.git":                "",
		"https://gist.github.com/acme/1.git":             "",
		"https://git-codecommit.eu-west-1.amazonaws.com": "",
		"file:///srv/git/shop.git":                       "",
		`C:\src\shop`:                                    "",
		"../shop.git":                                    "",
	})
}

func TestURLsGiveTheirTenantOrBucket(t *testing.T) {
	checkNames(t, FromURL, map[string]string{
		"https://me:p@ss@API.acme.com:8443/v1?x=1":           "api.acme.com",
		"https://api.acme.com:8443/v1?x=a@b.com":             "api.acme.com",
		"https://me:p@ss.com;x=@db.acme.com":                 "",
		"https://registry.acme.com:5000/@scope/name":         "registry.acme.com",
		"jdbc:postgresql://db.acme.com/x?user=me@acme.io":    "db.acme.com",
		"https://acme-files.s3.eu-west-1.amazonaws.com/a":    "s3://acme-files",
		"https://s3-us-west-2.amazonaws.com/files.acme.com/": "s3://files.acme.com",
		"https://storage.googleapis.com/acme-files/a":        "gs://acme-files",
		"abfss://raw@acmelake.dfs.core.windows.net/a":        "az://acmelake",
		"https://acme.pkgs.visualstudio.com/_packaging/x":    "pkgs.dev.azure.com/acme",
		"https://raw.githubusercontent.com/acme/x/main/y":    "github.com/acme",
		"https://api.acme.com:" + Unknown + "/" + Unknown:    "api.acme.com",
		"https://" + Unknown + ".acme.com":                   "",
		"https://api.acme.com" + Unknown:                     "",
		"https://api-ENV.acme.com":                           "",
		"https://\u212Aube.acme.com":                         "",
		"s3://acme-*":                                        "",
		"http://db:5432":                                     "",
		"fileb://build.zip":                                  "",
	})
}

func TestATokenIsNeverATenantOrALabel(t *testing.T) {
	const token = "NotRealAbCdEfGh5xYaZo"
	checkNames(t, FromURL, map[string]string{
		"https://npm.fury.io/" + token + "/acme/":     "npm.fury.io/acme",
		"https://pypi.fury.io/1Ab2C-x9Kq_Zr4Tt7/acme": "pypi.fury.io/acme",
		"https://gem.fury.io/" + token + "/":          "gem.fury.io",
		"https://npm.fury.io/acme/left-pad":           "npm.fury.io/acme",
		"https://" + token + ".rpc.acme.com":          "",
	})
	for row := range table.Rows(platformTable) {
		_, isPlatform := sections[row.Section]
		if !isPlatform || !strings.HasSuffix(row.Word, "/@") {
			continue
		}
		url := "https://" + strings.NewReplacer("*", "x", "@", token).Replace(row.Word) + "/acme/shop"
		for _, found := range []Target{FromURL(url), FromGit(url).Org} {
			if found.Kind != Bucket && strings.Contains(found.Name, lower(token)) {
				t.Errorf("%s gives %s", url, found.Name)
			}
		}
	}
}

func TestImagesGiveTheirRegistry(t *testing.T) {
	checkNames(t, FromImage, map[string]string{
		"acme/shop:1":                             "docker.io/acme",
		"index.docker.io/acme/shop@sha256:abc":    "docker.io/acme",
		"node:22":                                 "docker.io",
		"docker.io/library/node":                  "docker.io",
		"registry.acme.com:5000/shop":             "registry.acme.com",
		"us-docker.pkg.dev/acme-prod/images/shop": "us-docker.pkg.dev/acme-prod",
		"ghcr.io/acme/" + Unknown:                 "ghcr.io/acme",
		"ghcr.io/" + Unknown + "/shop":            "ghcr.io",
		Unknown + "/shop":                         "",
		"mirror/library/node":                     "",
		"localhost:5000/shop":                     "",
	})
}

func TestAccountsAreReadOutOfNames(t *testing.T) {
	checkNames(t, func(text string) Target { return FromURL(text).Account() }, map[string]string{
		"730194826455.dkr.ecr.eu-west-1.amazonaws.com":             "aws:730194826455",
		"own-730194826455.d.codeartifact.eu-west-1.amazonaws.com":  "aws:730194826455",
		"eu.gcr.io/acme-prod":                                      "gcp:acme-prod",
		"https://europe-west1-acme-prod.cloudfunctions.net/report": "gcp:acme-prod",
		"gs://staging.acme-prod.appspot.com":                       "gcp:acme-prod",
		"ghcr.io/acme-prod":                                        "",
	})
}

func TestWhatIsNeverTrusted(t *testing.T) {
	refused := `*.com *.co.uk *.internal co.uk *.herokuapp.com *.amazonaws.com *.eu-west-1.rds.amazonaws.com *.us.auth0.com
		*.github.com hooks.slack.com api.atlassian.net herokuapp.com
		*.s3.amazonaws.com *.ca.gov github.com ghcr.io docker.io/library s3.amazonaws.com
		acme.ngrok.io webhook.site https://gist.github.com/acme 169.254.169.254 metadata.google.internal s3://acme-* * 0x7f.1`
	for text := range strings.FieldsSeq(refused) {
		if got, err := ParseTrusted(text); err == nil {
			t.Errorf("%s is trusted as %s", text, got.Name)
		}
	}
	allowed := `*.acme.com *.acme.internal *.acme.okta.com acme.slack.com acme.herokuapp.com github.com/acme
		git.acme.com/platform 10.0.0.7
		s3://acme-builds az://acmestore aws:730194826455 gcp:acme-prod 730194826455.dkr.ecr.eu-west-1.amazonaws.com`
	for text := range strings.FieldsSeq(allowed) {
		if got, err := ParseTrusted(text); err != nil || got.Name != text {
			t.Errorf("%s gives %q, %v", text, got.Name, err)
		}
	}
}

func isIdentifier(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_/:*~@") == "" && len(name) < 330
}

// FuzzTarget holds that a target is an identifier, and reads back as itself.
func FuzzTarget(f *testing.F) {
	for seed := range strings.FieldsSeq(`https://a:b@api.acme.com:1/x git@github.com:acme/x.git s3://acme ghcr.io/acme/x:1
		*.acme.com arn:aws:s3:::b1x 0.git ghcr.io/a.git/b 10.0.0.0/16 ssh://box a.com/git/srv/b/c git.acme.com/a#b
		git.code.sf.net/p/a buildkite.com/a jsr.io/@a`) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := Parse(text)
		for _, found := range []Target{parsed, FromURL(text), FromImage(text), FromGit(text).Org, NewBucket("gs", text)} {
			if !isIdentifier(found.Name) || !isIdentifier(found.Account().Name) {
				t.Fatalf("%q gives %q", text, found.Name)
			}
			if again, err := Parse(found.Name); found.Valid() && found.Refusal() == "" && again.Name != found.Name {
				t.Fatalf("%q gives %q, which reads as %q, %v", text, found.Name, again.Name, err)
			}
		}
	})
}

// FuzzGitURL holds that nothing of a password reaches the repository's name, whatever characters it has.
func FuzzGitURL(f *testing.F) {
	for _, seed := range []string{"", "/", "@", "#x?", ":1/", ".com/", "@x.com/", "#="} {
		f.Add("1", seed)
		f.Add("/", seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		url := "https://first.me:" + before + "hunter2" + after + "@git.acme.com/pay/shop.git"
		got := SplitGitURL(url).Address().String()
		if strings.Contains(got, "hunter2") || !isIdentifier(got) {
			t.Fatalf("%q gives %q", url, got)
		}
	})
}

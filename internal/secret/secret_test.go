package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCredentialsAreRedacted(t *testing.T) {
	for text, want := range map[string]string{
		"use ghp_notARealToken0123456789 here":                 "use [credential] here",
		"old_ghp_notARealToken0123456789.tf":                   "old_[credential].tf",
		"https://me:hunter2@git.acme.com":                      "[credential]git.acme.com",
		"the password is hunter2":                              "the [credential]",
		"the secret is base64-Zm9v1YmFy":                       "the [credential]",
		"the secret is base64 encoded, the token is hunter22":  "the secret is base64 encoded, the [credential]",
		"at npm.fury.io/notreal5abcdef12345xy and ghcr.io/a":   "at [credential] and ghcr.io/a",
		"at https://npm.fury.io/Not-Real5AbCd_Ef1xY/acme/":     "at [credential]/",
		"at quay.io/0a1b2c3d4e5f60718293a4b5c6d7e8f9.":         "at [credential].",
		"0a1b2c3d4e5f60718293a4b5c6d7e8f9.rpc.acme.com, b.com": "[credential], b.com",
		"0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9.hooks.acme.com":  "[credential]",
	} {
		got := Redact(text)
		if got != want || !In(text) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestEachIssuersPrefixIsKnownInEitherCase(t *testing.T) {
	const prefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- npm_ xoxb- xoxp- sk-ant- sk-proj- sk- " +
		"sk_live_ sk_test_ rk_live_ akia asia aiza pypi-age hvs. hvb. dckr_pat_ hf_ dop_v1_ doo_v1_ dor_v1_ " +
		"sg.a1a1a1a1a1a1a1a1a1a1a1. eyja1a1a1a1a1.eyja1a1a1a1a1."
	rest := strings.Repeat("a1", 17) + "a"
	for prefix := range strings.FieldsSeq(prefixes + " " + strings.ToUpper(prefixes)) {
		token := prefix + rest
		if !hasIssuerMark(token) || !hasIssuerMark("old-"+token) {
			t.Errorf("%s is passed over", prefix)
		}
		if got := Redact("use " + token + " here"); got != "use [credential] here" {
			t.Errorf("%s gives %q", prefix, got)
		}
	}
}

func TestProseAndGeneratedNamesAreNoCredentials(t *testing.T) {
	for _, text := range []string{
		"Secrets management: each secret is base64 encoded in Vault",
		"every token is sha256-hashed, each password is argon2id, and the API key is 256-bit.",
		"the secret is AES-256-GCM encrypted; secret: 1Password; token: k8s-managed; the token is HMAC-SHA256 signed",
		"Basic OAuth2-client-credentials are in use",
		"token: stored in Vault",
		"a0a1b2c3d4e5f60718293a4b5c6d7e8f-1234567890.eu-west-1.elb.amazonaws.com",
		"s3://0a1b2c3d4e5f60718293a4b5c6d7e8f9.acme.com and az://st0a1b2c3d4e5f60718293",
		"https://wiki.acme.com/0a1b2c3d4e5f60718293a4b5c6d7e8f9",
		"npm.fury.io/tillworks-software2, rechtsschutzversicherung.de and k8s-e2e-s3-ec2-prod-01.acme.com",
		"github.com/NationalLibraryOfTillworks",
	} {
		if In(text) {
			t.Errorf("%q gives %q", text, Redact(text))
		}
	}
}

func TestRandomTokensAreKnownInEitherCase(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewPCG(1, 1))
	missed := 0
	for range 1000 {
		token := make([]byte, 20)
		for i := range token {
			token[i] = alphabet[random.IntN(len(alphabet))]
		}
		name := "npm.fury.io/" + string(token)
		if !InName(name) {
			t.Errorf("%s passes", name)
		}
		if !In(strings.ToLower(name)) {
			missed++
		}
	}
	if missed > 20 {
		t.Errorf("%d of 1000 pass in lower case", missed)
	}
}

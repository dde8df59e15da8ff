// Package secret recognises credentials, so that none is proposed, printed or written.
package secret

import (
	"regexp"
	"strings"
	"sync"
)

// tokens are the credentials that their issuers mark with a prefix. Letter case is ignored because targets are
// lower-cased before they are checked.
const tokens = `(?i)\b(?:gh[pousr]_[a-z0-9]{16,}|github_pat_\w{20,}|gl(?:pat|dt|rt|ptt)-[\w-]{16,}|npm_[a-z0-9]{20,}|` +
	`xox[abeoprs]-[a-z0-9-]{10,}|sk-(?:ant|proj)-[\w-]{10,}|sk-[a-z0-9]{32,}|[sr]k_(?:live|test)_[a-z0-9]{10,}|` +
	`a[ks]ia[a-z]*[0-9][a-z0-9]{8,}\b|akia[a-z0-9]{16}\b|aiza[\w-]{35}|pypi-age[\w-]{20,}|hv[sb]\.[\w-]{24,}|dckr_pat_[\w-]{16,}|` +
	`hf_[a-z0-9]{30,}|do[opr]_v1_[a-f0-9]{32,}|sg\.[\w-]{22}\.[\w-]{30,}|eyj[\w-]{10,}\.eyj[\w-]{10,}\.[\w-]*)`

// prose are the ways in which a sentence gives a credential away. The value of an assignment must hold a digit, so
// that "token: stored in Vault" passes.
const prose = `(?i)[a-z][a-z0-9+.-]*://[^\s/:@]*:[^\s/@$<{*][^\s@]*@|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*|` +
	`hooks\.slack\.com/services/\w+/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+/[\w-]+|` +
	`\b(?:bearer|basic)\s+[a-z+/=._-]*[0-9][\w+/=.-]{14,}|[?&](?:sig|signature|key|token)=[\w%+/=-]{12,}|` +
	`(?:password|passwd|pwd|contraseña|secret|token|(?:api|access|account|secret)[ _-]?key)["']?(?:\s*[=:]|\s+is|\s+es)\s*["']?` +
	`(?:[a-z!#%&+_-]{3,}[0-9]|[a-z!#%&+_-]*[0-9][\w!#%&+-]{5,})[\w!#%&+=/-]*(?:[\s"',;)]|\.?$|\.\s)|` +
	`(?:password|passwd|secret|token|api_?key)=[^\s$<{*]{6,}`

var (
	token    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(tokens) })
	anywhere = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(tokens + "|" + prose) })
	prefixes = strings.Fields("ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- gldt- glrt- glptt- npm_ xox sk- k_live k_test akia asia aiza " +
		"pypi-age hvs. hvb. hf_ _v1_ sg. eyj")
)

// InName reports whether a lower-case name holds an issuer's token. It is called for every target, so it looks for
// the prefixes before it runs the expression.
func InName(name string) bool {
	for _, prefix := range prefixes {
		if strings.Contains(name, prefix) {
			return token().MatchString(name)
		}
	}
	return false
}

// In reports whether a sentence holds a credential.
func In(text string) bool { return anywhere().MatchString(text) }

// Redact replaces each credential in a text with a note.
func Redact(text string) string { return anywhere().ReplaceAllString(text, "[credential]") }

// Package secret recognises credentials, so that none is proposed, printed or written.
package secret

import (
	"regexp"
	"strings"
	"sync"

	"trustmap/internal/table"
)

// note stands where a credential was.
const note = "[credential]"

func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		// Letter case is ignored because targets are lower-cased.
		return regexp.MustCompile("(?i)" + strings.Join(alternatives, "|"))
	})
}

// issued matches the credentials that their issuers mark with a prefix. Its group is the character before one.
var issued = pattern(`(^|[^a-z0-9])(?:gh[pousr]_[a-z0-9]{16,}|github_pat_\w{20,}|gl(?:pat|dt|rt|ptt)-[\w-]{16,}|` +
	`npm_[a-z0-9]{20,}|xox[abeoprs]-[a-z0-9-]{10,}|sk-(?:ant|proj)-[\w-]{10,}|sk-[a-z0-9]{32,}|` +
	`[sr]k_(?:live|test)_[a-z0-9]{10,}|a[ks]ia[a-z]*[0-9][a-z0-9]{8,}|akia[a-z0-9]{16}|aiza[\w-]{35}|` +
	`pypi-age[\w-]{20,}|hv[sb]\.[\w-]{24,}|dckr_pat_[\w-]{16,}|hf_[a-z0-9]{30,}|do[opr]_v1_[a-f0-9]{32,}|` +
	`sg\.[\w-]{22}\.[\w-]{30,}|eyj[\w-]{10,}\.eyj[\w-]{10,}\.[\w-]*)`)

// issuerMarks holds how those prefixes start, by their first letters. Most texts have no word that starts so, and are
// spared the expression.
var issuerMarks = [256]string{
	'a': "akia* asia* aiza*", 'd': "dckr_* do*_v1_*", 'e': "eyj*", 'g': "gh*_* github_pat_* gl*t-*", 'h': "hvs.* hvb.* hf_*",
	'n': "npm_*", 'p': "pypi-age*", 'r': "rk_*", 's': "sk-* sk_* sg.*", 'x': "xox*",
}

// placed matches what is a credential because of where it stands.
var placed = pattern(
	`[a-z][a-z0-9+.-]*://[^\s/:@]*:[^\s/@$<{*][^\s@]*@`,
	`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*`,
	`hooks\.slack\.com/services/\w+/\w+/\w+`,
	`discord(?:app)?\.com/api/webhooks/\d+/[\w-]+`,
	`[?&](?:sig|signature|key|token)=[\w%+/=-]{12,}`,
	`(?:password|passwd|secret|token|api_?key)=[^\s$<{*]{6,}`,
)

// told matches a sentence that gives a credential away. One of its two groups is the value, which must hold a digit,
// so that "token: stored in Vault" passes.
var told = pattern(
	`\b(?:bearer|basic)\s+([a-z+/=._-]*[0-9][\w+/=.-]{14,})`,
	`(?:password|passwd|pwd|contraseña|secret|token|(?:api|access|account|secret)[ _-]?key)["']?(?:\s*[=:]|\s+is|\s+es)\s*["']?`+
		`((?:[a-z!#%&+_-]{3,}[0-9]|[a-z!#%&+_-]*[0-9][\w!#%&+-]{5,})[\w!#%&+=/-]*)(?:[\s"',;)]|\.?$|\.\s)`,
)

// term matches the words with digits by which a sentence describes a credential: "each secret is base64 encoded".
var term = pattern(`^(?:(?:[a-z]+[-/])*(?:base-?(?:32|58|64)(?:url)?|sha-?\d{1,3}|aes-?\d{3}|rsa-?\d{4}|[ehpr]s\d{3}|md5|` +
	`ed25519|x509|pkcs#?\d\d?|oauth-?2|argon2(?:id)?|pbkdf2|chacha20|utf-?8|uuid-?v?\d|fips-?140|fido2|soc-?2|1password|` +
	`auth0|route53|k[38]s|s3|ec2|2fa|\d{1,4}-?(?:bit|byte|char|character|digit|minute|hour|day|month)s?))+(?:[-/][a-z]+)*$`)

// InName reports whether a target's name, or another identifier, holds a credential.
func InName(name string) bool {
	return hasIssuerMark(name) && issued().MatchString(name) || hasUnmarkedToken(name)
}

func hasIssuerMark(text string) bool {
	const longestMark, lowerCase = len("github_pat_"), 0x20
	inWord := false
	for i := range len(text) {
		if !inWord && issuerMarks[text[i]|lowerCase] != "" {
			start := strings.ToLower(text[i:min(i+longestMark, len(text))])
			if table.MatchAny(issuerMarks[start[0]], start) {
				return true
			}
		}
		inWord = table.IsAlphanumeric(text[i])
	}
	return false
}

// In reports whether a sentence holds a credential.
func In(text string) bool { return Redact(text) != text }

// Redact replaces each credential in a text with a note.
func Redact(text string) string {
	text = placed().ReplaceAllLiteralString(text, note)
	text = told().ReplaceAllStringFunc(text, func(sentence string) string {
		groups := told().FindStringSubmatch(sentence)
		if term().MatchString(groups[1] + groups[2]) {
			return sentence
		}
		return note
	})
	return redactUnmarkedTokens(RedactPath(text))
}

// RedactPath replaces the tokens in the name of a file or a branch. It goes by issuers' marks alone, since such names
// are full of hashes.
func RedactPath(name string) string {
	if !hasIssuerMark(name) {
		return name
	}
	return issued().ReplaceAllString(name, "${1}"+note)
}

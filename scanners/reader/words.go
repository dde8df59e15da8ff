package reader

import (
	"cmp"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/target"
)

func isSeparator(c rune) bool {
	switch c {
	case ' ', '\t', '\n', '"', '\'', '`', ',', ';', '=', '(', ')', '[', ']', '|':
		return true
	}
	return false
}

func (r Reader) scanWords(text string, line int, role finding.Role) {
	if !strings.ContainsAny(text, ".:/;") {
		return
	}
	if _, rest, ok := strings.Cut(text, ";AccountName="); ok { // an Azure Storage connection string
		account := r
		account.detail.Named = true
		account.Found(target.NewBucket("az", table.Before(rest, ";")), role, line)
	}
	previous := ""
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && !isSeparator(rune(text[end])) {
			end++
		}
		word := text[start:end]
		if len(word) >= len("ab.com") && !isFragment(text, start, end) {
			r.word(word, previous, line, role)
		}
		previous, start = cmp.Or(word, previous), end+1
	}
}

// isFragment reports whether a word is glued to brackets, as the ends of db[1-3]a.acme.com and %(env)s.acme.com are.
func isFragment(text string, start, end int) bool {
	return table.MatchAny("*) *]", text[:start]) || table.MatchAny("(* [*", text[end:])
}

func (r Reader) word(word, previous string, line int, role finding.Role) {
	switch {
	case !strings.ContainsAny(word, ".:/") || r.resourceName(word, line, role) || shell.TakesSecret(previous):
	case strings.HasPrefix(word, "git@"):
		r.Found(target.FromGit(word).Org, role, line)
	case table.Match("*@*:/*", word): // user@host:/path
		r.Found(parseSSHHost(word), role, line)
	case strings.HasPrefix(word, certificateFolder):
		r.Found(target.FromHost(table.Before(word[len(certificateFolder):], "/"), ""), role, line)
	default:
		r.bareWord(strings.TrimPrefix(word, "tcp:"), line, role)
	}
}

// certificateFolder has a folder for each host that a machine has a certificate for.
const certificateFolder = "/etc/letsencrypt/live/"

// bareWord reads a word that has no scheme. Most words with dots are files and fields, so one that is not on a known
// platform must end as hosts usually do, and counts only as fetched.
func (r Reader) bareWord(word string, line int, role finding.Role) {
	host, below, _ := strings.Cut(word, "/")
	if !strings.Contains(host, ".") || strings.Contains(host, "@") {
		return
	}
	if account, _, ok := strings.Cut(host, ".dkr.ecr."); ok && strings.Contains(host, target.Unknown) {
		r.Found(target.AWSAccount(account), role, line)
	}
	t := target.FromHost(host, below)
	if !t.Valid() || t.IsAddress() {
		return
	}
	platform := t.Identity().Platform
	switch {
	case t.Kind == target.Bucket:
		r.Found(t, role, line)
	case platform != nil:
		r.detail.Images = platform.Images
		if t.Kind != target.Domain {
			role = min(role, finding.Fetches)
		}
		r.Found(t, role, line)
	case hasTag(below):
		r.detail.Images = true
		r.Found(t.AsRegistry(), min(role, finding.Fetches), line)
	case isCodeName(host) || isQualifiedName(host, below):
	case t.IsInternal() && (strings.Contains(host, ":") || endsLikeHost(t.Host())):
		r.Found(t, role, line)
	case endsLikeHost(t.Host()):
		r.Found(t, min(role, finding.Fetches), line)
	case strings.Count(host, ".") > 1 && !fileEndings().Has(strings.TrimPrefix(path.Ext(host), ".")):
		r.detail.Guessed = true
		r.Found(t, finding.Mentions, line)
	}
}

// hasTag tells an image's path from a Kubernetes label before its value, and from a taint with its effect.
func hasTag(below string) bool {
	return strings.Contains(below, ":") && !table.MatchAny("*::* *: *:NoSchedule* *:PreferNoSchedule* *:NoExecute*", below)
}

// isQualifiedName recognises acme.com/team and apps.acme.com/v1, which are Kubernetes' labels and API versions.
func isQualifiedName(host, below string) bool {
	return below != "" && !strings.Contains(below, "/") && !strings.Contains(host, ":")
}

// isCodeName recognises the name of a class, a package or a field.
func isCodeName(word string) bool {
	return packagePrefixes().Has(table.Before(word, ".")) || word != strings.ToLower(word)
}

func endsLikeHost(host string) bool {
	ending := strings.TrimPrefix(path.Ext(host), ".")
	labels := strings.Count(host, ".") + 1
	if labels == 2 {
		return hostEndings()[ending] == "always"
	}
	isCountry := len(ending) == 2 && !fileEndings().Has(ending)
	return isCountry || hostEndings().Has(ending)
}

package reader

import (
	_ "embed"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/target"
)

//go:embed endings.txt
var endingTable string

var (
	downloadEndings = table.Section(endingTable, "download")
	pageEndings     = table.Section(endingTable, "page")
	hostEndings     = table.Section(endingTable, "host")
	fileEndings     = table.Section(endingTable, "file")
	fieldEndings    = table.Section(endingTable, "field")
	packagePrefixes = table.Section(endingTable, "package prefix")
)

// scan finds the targets that their shape alone gives away, in one line of expanded text: URLs, ARNs, git addresses,
// cloud resource names, and hosts.
func (r Reader) scan(text string, line int, role finding.Role) {
	for text != "" {
		colon := strings.Index(text, "://")
		if colon < 0 {
			r.scanWords(text, line, role)
			return
		}
		start := schemeStart(text, colon)
		end := start + urlLength(text[start:])
		r.scanWords(text[:start], line, role)
		r.url(text[start:end], line, role)
		text = text[max(end, colon+len("://")):]
	}
}

func schemeStart(text string, colon int) int {
	for colon > 0 && (table.IsAlphanumeric(text[colon-1]) || text[colon-1] == '+') {
		colon--
	}
	return colon
}

// urlLength returns where the URL at the start of a text ends: at a space, a quote, or the next URL of a list.
func urlLength(text string) int {
	afterScheme := false
	for i := range len(text) {
		switch text[i] {
		case ' ', '\t', '\n', '"', '\'', '`':
			return i
		case ':':
			if !strings.HasPrefix(text[i:], "://") {
				continue
			}
			separator := schemeStart(text, i) - 1
			if afterScheme && strings.IndexByte(",;|(>", text[separator]) >= 0 {
				return separator
			}
			afterScheme = true
		}
	}
	return len(text)
}

func (r Reader) url(text string, line int, role finding.Role) {
	u := target.SplitURL(strings.TrimRight(text, `.,;:!)]}<>\`))
	last := len(u.Hosts) - 1
	u.Hosts[last] = strings.TrimRight(u.Hosts[last], `)]<>`)
	host := u.Hosts[0]
	role = min(role, strongestRole(u))
	if isGitURL(u) {
		if org := target.FromGit(text).Org; org.Valid() {
			r.Found(org, role, line)
			return
		}
	}
	endpoint := target.S3Endpoint(host)
	if endpoint != "" || strings.Contains(host, ".amazonaws.com") {
		r.endpoint = endpoint
	}
	// Unlike blobs, a storage account's tables and queues are never public.
	r.detail.Named = r.detail.Named || table.MatchAny("*.table.core.windows.net *.queue.core.windows.net", host)
	r.detail.Images = u.Scheme == "oci" || u.Scheme == "docker"
	for _, t := range u.Targets() {
		r.Found(t, role, line)
	}
	r.resourceName(host+"/"+u.Path, line, role)
}

// strongestRole tells a link to a page, and a download, from the address of a service.
func strongestRole(u target.URL) finding.Role {
	if u.Scheme != "http" && u.Scheme != "https" {
		return finding.Declares
	}
	file := table.Before(u.Path, "?#")
	ending := strings.ToLower(path.Ext(file))
	hasAnchor := strings.Contains(u.Path, "#") && !strings.Contains(u.Path, ".git")
	switch {
	case pageEndings().Has(ending) || hasAnchor || table.MatchAny("wiki/* */wiki/*", file):
		return finding.Mentions
	case downloadEndings().Has(ending):
		return finding.Fetches
	}
	return finding.Declares
}

func isGitURL(u target.URL) bool {
	isGit := u.Scheme == "ssh" || u.Scheme == "git" || table.MatchAny("*.git *.git//*", u.Path)
	return isGit && strings.Contains(u.Path, "/")
}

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
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = start
		for end < len(text) && !isSeparator(rune(text[end])) {
			end++
		}
		word := text[start:end]
		if len(word) >= len("ab.com") && !isFragment(text, start, end) {
			r.word(word, previous, line, role)
		}
		if word != "" {
			previous = word
		}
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
	hasTag := strings.Contains(below, ":") && !strings.Contains(below, "::")
	switch {
	case t.Kind == target.Bucket:
		r.Found(t, role, line)
	case platform != nil:
		r.detail.Images = platform.Images
		if t.Kind != target.Domain {
			role = min(role, finding.Fetches)
		}
		r.Found(t, role, line)
	case hasTag:
		r.detail.Images = true
		r.Found(t.AsRegistry(), min(role, finding.Fetches), line)
	case below != "" || isCodeName(host):
	case t.IsInternal() && (strings.Contains(host, ":") || endsLikeHost(t.Host())):
		r.Found(t, role, line)
	case endsLikeHost(t.Host()):
		r.Found(t, min(role, finding.Fetches), line)
	}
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

package reader

import (
	_ "embed"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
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
	if table.Match("//*.*/*", text) && !strings.Contains(text, " ") { // a URL that takes its page's scheme
		text = "https:" + text
	}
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
		org := target.FromGit(text).Org
		if org.Valid() {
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

package reader

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/target"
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
		text = text[max(end, colon+3):]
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
			if next := schemeStart(text, i); afterScheme && strings.IndexByte(",;|(>", text[next-1]) >= 0 {
				return next - 1
			}
			afterScheme = true
		}
	}
	return len(text)
}

var (
	downloadEndings = table.Set(`.gz .tgz .zip .xz .bz2 .zst .tar .sh .ps1 .deb .rpm .jar .whl .exe .msi .dmg .pkg .gpg .asc .key .pem .crt
		.repo .list .git .yaml .yml .py .bin .iso .img .csv .txt`)
	pageEndings = table.Set(".html .htm .md .pdf .png .svg .jpg .jpeg .gif .ico .xsd .dtd .css .woff2")
)

func (r Reader) url(text string, line int, role finding.Role) {
	u := target.SplitURL(strings.TrimRight(text, `.,;:!)]}<>\`))
	u.Hosts[len(u.Hosts)-1] = strings.TrimRight(u.Hosts[len(u.Hosts)-1], `)]<>`)
	if u.Scheme == "http" || u.Scheme == "https" {
		file := u.Path[:strings.IndexAny(u.Path+"?", "?#")]
		switch ending := strings.ToLower(path.Ext(file)); {
		case pageEndings.Has(ending) || strings.Contains("/"+file, "/wiki/") || strings.Contains(u.Path, "#") && !strings.Contains(u.Path, ".git"):
			role = min(role, finding.Mentions)
		case downloadEndings.Has(ending):
			role = min(role, finding.Fetches)
		}
	}
	if endpoint := target.S3Endpoint(u.Hosts[0]); endpoint != "" {
		r.endpoint = endpoint
	} else if strings.Contains(u.Hosts[0], ".amazonaws.com") {
		r.endpoint = ""
	}
	if u.Scheme == "ssh" || u.Scheme == "git" || strings.HasSuffix(u.Path, ".git") || strings.Contains(u.Path, ".git//") {
		if org := target.FromGit(text).Org; org.Valid() && strings.Contains(u.Path, "/") {
			r.Found(org, role, line)
			return
		}
	}
	// Unlike blobs, a storage account's tables and queues are never public.
	r.detail.Named = r.detail.Named || table.MatchAny("*.table.core.windows.net *.queue.core.windows.net", u.Hosts[0])
	r.detail.Images = u.Scheme == "oci" || u.Scheme == "docker"
	for _, t := range u.Targets() {
		r.Found(t, role, line)
	}
	r.resourceName(u.Hosts[0]+"/"+u.Path, line, role)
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
		name, _, _ := strings.Cut(rest, ";")
		account := r
		account.detail.Named = true
		account.Found(target.NewBucket("az", name), role, line)
	}
	previous := ""
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) >= 6 && !r.resourceName(word, line, role) && !shell.TakesSecret(previous) {
			r.bareWord(word, line, role)
		}
		previous = word
	}
}

// bareWord reads a word that has no scheme. Most words with dots are files and fields, so one that is not on a known
// platform must end as hosts usually do, and counts only as fetched.
func (r Reader) bareWord(word string, line int, role finding.Role) {
	if strings.HasPrefix(word, "git@") {
		r.Found(target.FromGit(word).Org, role, line)
		return
	}
	word = strings.TrimPrefix(word, "tcp:")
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
	labels := strings.Split(t.Host(), ".")
	switch platform := t.Identity().Platform; {
	case t.Kind == target.Bucket:
		r.Found(t, role, line)
	case platform != nil:
		r.detail.Images = platform.Images
		if t.Kind != target.Domain {
			role = min(role, finding.Fetches)
		}
		r.Found(t, role, line)
	case below != "" && strings.Contains(below, ":") && !strings.Contains(below, "::"):
		r.detail.Images = true
		r.Found(t.AsRegistry(), min(role, finding.Fetches), line)
	case below != "" || packagePrefixes.Has(labels[0]) || host != strings.ToLower(host):
	case t.IsInternal() && (strings.Contains(host, ":") || len(labels) > 2 && usualEndings.Has(labels[len(labels)-1])):
		r.Found(t, role, line)
	case len(labels) > 2 && (usualEndings.Has(labels[len(labels)-1]) || isCountry(labels[len(labels)-1])):
		r.Found(t, min(role, finding.Fetches), line)
	}
}

var (
	packagePrefixes = table.Set("com org net io java javax jdk sun spring github steps needs var local module data process")
	usualEndings    = table.Set("com org net gov edu mil int cloud app dev tech xyz network systems tools internal corp")
	fileEndings     = table.Set("sh py md rs pl pm tf so ps mk cc in am ac sv ml id is to as do gz zip mov")
)

func isCountry(ending string) bool { return len(ending) == 2 && !fileEndings.Has(ending) }

// resourceName reads the account, project or subscription out of the name of a cloud resource.
func (r Reader) resourceName(word string, line int, role finding.Role) bool {
	if strings.HasPrefix(word, "arn:") {
		r.Found(bucketInARN(word), role, line)
		// Layers, topics and log destinations are offered by other parties, and an account's root is named to grant it access.
		if table.MatchAny("*:layer:* *:sns:* *:destination:* *:root *:serverlessrepo:* *:user/*", word) {
			role = min(role, finding.Fetches)
		}
		r.Found(parseAccount(word), role, line)
		return true
	}
	if project, ok := strings.CutSuffix(word, ".iam.gserviceaccount.com"); ok {
		if table.MatchAny("*service-*@* *project-*@*", word) && strings.ContainsAny(word[:strings.IndexByte(word, '@')], "0123456789"+target.Unknown) {
			role = finding.Mentions // one of Google's own service agents
		} else if strings.Contains(word, ":") { // serviceAccount:... is a member of a policy
			role = min(role, finding.Fetches)
		}
		r.Found(target.GCPProject(project[strings.LastIndexByte(project, '@')+1:]), role, line)
		return true
	}
	if !strings.Contains(word, "/") {
		return false
	}
	parts := strings.SplitN(word, "/", 8)
	for i := range len(parts) - 1 {
		switch {
		case parts[i] == "subscriptions":
			r.Found(target.AzureSubscription(parts[i+1]), role, line)
		case parts[i] == "projects" && i+2 < len(parts) && gcpCollections.Has(parts[i+2]):
			r.Found(target.GCPProject(parts[i+1]), role, line)
		case i == 0 && strings.HasPrefix(word, "sqs.") && strings.HasSuffix(parts[0], ".amazonaws.com"):
			r.Found(target.AWSAccount(parts[1]), role, line)
		}
	}
	return false
}

var gcpCollections = table.Set("locations topics subscriptions secrets serviceAccounts regions zones instances databases datasets")

package scanners

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

const (
	// readmeTop is how many lines of a README introduce the project. Further down, links are mostly to tools.
	readmeTop = 25
	// maxContacts is how many domains one file's contacts can have. More make it a list of contributors.
	maxContacts = 4
	// maxAbout bounds the bytes of one file that are searched.
	maxAbout = 256 << 10
)

var (
	aboutFolders = table.Set(". .github .gitlab docs")
	aboutStems   = table.Set("readme security codeowners maintainers support")
	textEndings  = table.Set(".md .markdown .rst .adoc .txt .org")
	manifests    = table.Set(`package.json composer.json pyproject.toml setup.py setup.cfg cargo.toml pom.xml description
		publiccode.yml citation.cff dockerfile`)
)

// helpDesks takes out the addresses with which a README sends people to a vendor as often as to the team.
var helpDesks = strings.NewReplacer("support@", " ", "sales@", " ")

// isAbout reports whether a file tells of the repository itself, and so of who is behind it.
func isAbout(file string) bool {
	dir, name := reader.Dir(file), reader.Base(file)
	if !aboutFolders.Has(dir) {
		return false
	}
	ending := path.Ext(name)
	if ending == "" || textEndings.Has(ending) {
		name = strings.TrimSuffix(name, ending)
	}
	return aboutStems.Has(name) || dir == "." && (manifests.Has(name) || ending == ".gemspec")
}

// readAbout notes the domains of the contact addresses, and the hosts that the README's top links to. They are signs
// and never targets, so a file that cannot be read costs a sign and is not reported.
func readAbout(repo *reader.Repo, scan *finding.Scan) {
	for dir := range aboutFolders {
		for _, file := range repo.In(dir) {
			if !isAbout(file) {
				continue
			}
			text, _ := repo.Read(file)
			text = text[:min(len(text), maxAbout)]
			isReadme := strings.HasPrefix(reader.Base(file), "readme")
			if isReadme {
				text = helpDesks.Replace(text)
			}
			domains := contactsIn(text)
			if len(domains) <= maxContacts {
				scan.Contacts = append(scan.Contacts, domains...)
			}
			if dir == "." && isReadme {
				scan.Links = append(scan.Links, linksAtTop(text)...)
			}
		}
	}
}

// contactsIn returns the domain of each mail address in a text, once.
func contactsIn(text string) []string {
	var domains []string
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "@") || isCommandOrSetting(line) {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, endsAddress) {
			domain := mailDomain(strings.TrimPrefix(word, "mailto:"))
			if domain != "" && !slices.Contains(domains, domain) && len(domains) <= maxContacts {
				domains = append(domains, domain)
			}
		}
	}
	return domains
}

// sendersIn returns the domains from which a configuration file sends mail.
func sendersIn(text string) (domains []string) {
	for len(domains) < maxContacts {
		at := strings.IndexByte(text, '@')
		if at < 0 {
			break
		}
		start := strings.LastIndexByte(text[:at], '\n') + 1
		line, rest, _ := strings.Cut(text[start:], "\n")
		if len(line) < maxSenderLine && isSenderSetting(text[start:at]) {
			domains = append(domains, contactsIn(line)...)
		}
		text = rest
	}
	return domains
}

const maxSenderLine = 200

// isSenderSetting takes the part of a line before an @: MAIL_FROM=shop, or "sender": "Shop <no-reply.
func isSenderSetting(start string) bool {
	start = strings.ToLower(strings.TrimSpace(start))
	return !table.MatchAny("#* //*", start) && table.MatchAny("*from* *sender* *reply", start)
}

// isCommandOrSetting finds the lines in which user@host is a login, and no one to write to.
func isCommandOrSetting(line string) bool {
	return loginWords.Has(table.Split(line)...)
}

var loginWords = table.Set("ssh scp sftp rsync curl login username password")

func endsAddress(c rune) bool { return strings.ContainsRune(" \t\n<>()[]\"'`,;*|=?", c) }

// mailDomain leaves out git@host:path, a URL's user and package@version.
func mailDomain(word string) string {
	user, domain, ok := strings.Cut(strings.TrimRight(word, "."), "@")
	if !ok || user == "" || user == "git" || strings.ContainsAny(word, ":/") {
		return ""
	}
	return target.FromHost(domain, "").Host()
}

func linksAtTop(text string) []target.Target {
	var links []target.Target
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number > readmeTop {
			break
		}
		for word := range strings.FieldsFuncSeq(line, endsAddress) {
			if !strings.HasPrefix(word, "http://") && !strings.HasPrefix(word, "https://") {
				continue
			}
			if link, err := target.Parse(strings.TrimRight(word, ".:!")); err == nil {
				links = append(links, link)
			}
		}
	}
	return links
}

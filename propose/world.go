package propose

import (
	_ "embed"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

//go:embed world.txt
var worldTable string

var (
	publicServices   = table.Section(worldTable, "service")
	projectSites     = table.Section(worldTable, "site")
	publicTenants    = table.Section(worldTable, "tenant")
	vendorAccounts   = table.Section(worldTable, "account")
	publicProjects   = table.Section(worldTable, "project")
	publicBuckets    = table.Section(worldTable, "bucket")
	placeholderWords = table.Section(worldTable, "placeholder")
	genericWords     = table.Section(worldTable, "generic")
	orgSuffixes      = table.Section(worldTable, "org suffix")
	commonWords      = table.Section(worldTable, "common")
)

// isOthersSite reports whether a host is an open-source project's site, and the team is not that project.
func (t *team) isOthersSite(s *subject) bool {
	return s.isPlainHost() && projectSites().Has(s.identity.Domain) && !t.bearsName(s.identity) && !t.startsLike(s.identity.Label)
}

// isVendors reports whether a target is known to be a public service's or a vendor's.
func isVendors(t target.Target, identity target.Identity) bool {
	switch t.Scheme() {
	case "aws":
		return vendorAccounts().Has(t.ID())
	case "gcp":
		return publicProjects().Has(t.ID()) || strings.HasPrefix(t.ID(), "gcp-sa-") || publicTenants().Has("gcr.io/"+t.ID())
	case "s3", "gs":
		for pattern := range publicBuckets() {
			if table.Match(pattern, t.ID()) {
				return true
			}
		}
		return false
	}
	if identity.Platform == nil {
		return publicServices().HasDomain(t.Host())
	}
	account := t.Account()
	return publicTenants().Has(t.Name) || account.Valid() && isVendors(account, target.Identity{})
}

// isPlaceholder recognises the names that people make up for documentation, emulators and blanks to fill in.
func (t *team) isPlaceholder(s *subject) bool {
	if account := s.Account(); account.Scheme() == "aws" {
		return isMadeUpNumber(account.ID())
	}
	switch s.Scheme() {
	case "aws", "azure":
		return isMadeUpNumber(strings.ReplaceAll(s.ID(), "-", ""))
	case "gcp":
		if strings.HasPrefix(s.ID(), "demo-") { // Firebase keeps these for its emulator
			return true
		}
	}
	if s.IsAddress() {
		return table.MatchAny("192.0.2.* 198.51.100.* 203.0.113.* 1.2.3.4 8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 172.17.0.1 10.0.2.2 *.0", s.Host())
	}
	if tenant := s.identity.Label; s.identity.Platform != nil && strings.Contains(tenant, "1234567") {
		return true
	}
	label := slices.DeleteFunc(table.Split(s.identity.Label), func(word string) bool { return t.words.Has(word) })
	if len(label) == 0 {
		return hasFillIn(s.Name)
	}
	isName := func(word string) bool {
		return !isGeneric(word) && finding.EnvironmentNamed(word) == ""
	}
	switch whole := len(label) == len(table.Split(s.identity.Label)); {
	case placeholderWords().Has(label...) || hasFillIn(s.Name):
		return true
	case s.Host() == "" && slices.Contains(label, "local"):
		return s.role < finding.Declares || s.Kind == target.Cloud
	case s.isPlainHost() && !table.MatchAny("*.com *.org *.net *.io", s.identity.Domain):
		return false // account.gov.uk is a real name, and domain.com is not
	default:
		return whole && (!slices.ContainsFunc(label, isName) || label[0] == "my" && len(label) > 1 && s.Kind != target.Domain)
	}
}

// isGeneric recognises bucket, mybucket and mybucketname.
func isGeneric(word string) bool {
	rest, mine := strings.CutPrefix(word, "my")
	for i := 2; mine && i < len(rest); i++ {
		if first := rest[:i]; (genericWords().Has(first) || placeholderWords().Has(first)) && genericWords().Has(rest[i:]) {
			return true
		}
	}
	return genericWords().Has(word, rest)
}

// hasFillIn finds your-app and yourcompany at the start of any part of a name.
func hasFillIn(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(name, func(c rune) bool { return c == '.' || c == '/' || c == ':' }), func(part string) bool {
		rest, ok := strings.CutPrefix(part, "your")
		return ok && (rest == "" || rest[0] == '-' || rest[0] == '_' || genericWords().Has(rest)) || strings.Contains(part, "xxx") || part == "changeme"
	})
}

// isMadeUpNumber recognises 123456789012, 111122223333 and zeros.
func isMadeUpNumber(digits string) bool {
	steps := 0
	for i := 1; i < len(digits); i++ {
		if step := int(digits[i]) - int(digits[i-1]); step == 0 || step == 1 || step == -1 || step == -9 || step == 9 {
			steps++
		}
	}
	return steps >= len(digits)*3/4+1
}

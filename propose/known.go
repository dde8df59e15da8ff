package propose

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// team is what is known of the people behind one repository. It grows as verdicts come in.
type team struct {
	orgs       map[string]string // the team's orgs, with the reason
	remotes    table.Words       // the orgs of all remotes
	owners     table.Words       // the org's name as it is spelled
	names      table.Words       // the org's name, without separators
	words      table.Words       // the words of the org's and the repository's names
	firstWords table.Words       // of the org's name, where it has several
	project    string            // the repository's name

	domains     map[string]string // the team's own domains and zones, with the reason
	vouched     map[string]string // the team's accounts, each with a target that shows it
	prefixes    map[string]string // how the names of the team's buckets start, each with such a name
	served      table.Words       // sites with a host that the project serves
	vendorSites table.Words       // the same for vendors' sites, where the team is that vendor
	staged      table.Words       // families with a value for each environment under one key
}

// OwnerOf returns the name that entries give to an org: acme for github.com/acme and for git.acme.com/platform.
func OwnerOf(org target.Target) string { return org.Identity().Label }

func newTeam(orgs map[string]string, home []target.Target, repository *finding.Scan) *team {
	t := &team{
		orgs: orgs, remotes: table.Words{}, owners: table.Words{}, names: table.Words{}, firstWords: table.Words{}, words: table.Words{}, project: repository.Origin().Name(),
		domains: map[string]string{}, vouched: map[string]string{}, prefixes: map[string]string{}, served: table.Words{}, vendorSites: table.Words{}, staged: table.Words{},
	}
	for _, remote := range repository.Remotes {
		t.remotes[remote.Org.Name] = ""
	}
	for _, org := range home {
		words := table.Split(OwnerOf(org))
		t.owners[OwnerOf(org)] = ""
		if t.addName(words...); len(words) > 1 && len(words[0]) > 3 && !commonWords().Has(words[0]) {
			t.firstWords[words[0]] = ""
		}
		if last := len(words) - 1; last > 0 && orgSuffixes().Has(words[last]) {
			t.addName(words[:last]...)
		}
		for _, affix := range []string{"hq", "inc", "labs"} {
			if name, ok := strings.CutSuffix(OwnerOf(org), affix); ok && len(name) > 3 {
				t.addName(table.Split(name)...)
			}
		}
	}
	for _, word := range table.Split(t.project) {
		if !placeholderWords().Has(word) && !genericWords().Has(word) {
			t.words[word] = ""
		}
	}
	return t
}

// learnFrom takes in the verdicts so far.
func (t *team) learnFrom(subjects []*subject) {
	declared, starts := 0, map[string][]string{}
	for _, s := range subjects {
		if s.verdict != Ours {
			continue
		}
		if account := s.Account(); account.Valid() && t.vouched[account.Name] == "" {
			t.vouched[account.Name] = s.Name
		}
		if org, ok := strings.CutPrefix(s.Name, "pkgs.dev.azure.com/"); ok {
			t.vouched["dev.azure.com/"+org] = s.Name
		} else if org, ok := strings.CutPrefix(s.Name, "dev.azure.com/"); ok {
			t.vouched["pkgs.dev.azure.com/"+org] = s.Name
		}
		if first, _, _ := strings.Cut(s.Host(), "."); t.words.Has(first) && s.has(finding.Declares) && isTelling(first) {
			t.prefixes[first] = s.Name
		}
		switch first, _, _ := strings.Cut(s.ID(), "-"); {
		case s.Kind == target.Cloud:
			t.vouched[s.Name], t.prefixes[s.ID()] = s.Name, s.Name
		case s.Kind == target.Bucket && s.has(finding.Publishes):
			t.prefixes[s.ID()], starts[first], declared = s.Name, append(starts[first], s.Name), declared+1
		case s.isPlainHost() && t.domains[s.identity.Domain] != "" && isTelling(s.identity.Label):
			t.prefixes[s.identity.Label] = s.identity.Domain
		}
	}
	// A first word that only a few of the team's buckets have may be a partner's name, whose own buckets start with it too.
	for first, names := range starts {
		if isTelling(first) && 3*len(names) >= declared && t.prefixes[first] == "" {
			t.prefixes[first] = names[0]
		}
	}
}

// prefixOf returns the team's target whose name a bucket's name starts with.
func (t *team) prefixOf(name string) string {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], "-_.") {
		if known := t.prefixes[name[:end]]; known != "" {
			return known
		}
	}
	return ""
}

package propose

import (
	"slices"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// estate is what is known of one org from all of its repositories.
type estate struct {
	org       target.Target   // not valid for a project without a remote
	orgs      []target.Target // the org, and the others that the user said are theirs too
	owners    table.Words     // the orgs' names, to the letter
	spellings table.Words     // the same without separators, and without endings such as inc
	names     []name
	labels    table.Words // the names of the domains, tenants and accounts that the files name, without separators

	answers, remembered      []Holding
	contacts, links, authors table.Words // registrable domains; links may be tenants too

	holdings       []*holding
	byKey          map[Holding]*holding
	domainsByName  map[string][]*holding // by their names without environments
	proven         map[string]*holding   // by the name that each lends to others
	provenSettings map[setting][]finding.Environment
}

func newEstate(org target.Target) *estate {
	return &estate{
		org: org, owners: table.Words{}, spellings: table.Words{}, contacts: table.Words{}, links: table.Words{},
		authors: table.Words{}, byKey: map[Holding]*holding{}, proven: map[string]*holding{},
		domainsByName: map[string][]*holding{}, provenSettings: map[setting][]finding.Environment{},
	}
}

func (e *estate) addOrg(org target.Target) {
	if !org.Valid() || slices.Contains(e.orgs, org) {
		return
	}
	owner := OwnerOf(org)
	e.orgs, e.owners[owner], e.names = append(e.orgs, org), "", append(e.names, nameOf(owner))
	if bare, ok := withoutArticle(owner); ok {
		e.names = append(e.names, nameOf(bare))
	}
	for _, spelling := range spellingsOf(owner) {
		e.spellings[spelling] = ""
	}
}

// own returns those of some holdings that are this org's, or any org's.
func (e *estate) own(holdings []Holding) (own []Holding) {
	for _, h := range holdings {
		if h.Org == "" || h.Org == e.org.Name {
			own = append(own, Holding{e.org.Name, h.Kind, h.Name})
		}
	}
	return own
}

// learnFrom takes in the signs that a repository gives besides its findings.
func (e *estate) learnFrom(scan *finding.Scan) {
	addDomains(e.contacts, scan.Contacts)
	for _, link := range scan.Links {
		e.links[link.Identity().Domain] = ""
	}
}

func addDomains(domains table.Words, hosts []string) {
	for _, host := range hosts {
		domains[identityOf(host).Domain] = ""
	}
}

func identityOf(host string) target.Identity {
	return target.Target{Name: host, Kind: target.Domain}.Identity()
}

// holdingOf returns the holding of a name, which it adds if it is new.
func (e *estate) holdingOf(kind HoldingKind, name, label string) *holding {
	key := Holding{e.org.Name, kind, name}
	if e.byKey[key] == nil {
		e.byKey[key] = newHolding(key, label)
		e.byKey[key].estate = e
		e.holdings = append(e.holdings, e.byKey[key])
	}
	return e.byKey[key]
}

package propose

import (
	"net/netip"
	"slices"
	"strings"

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
	contacts, links, authors table.Words // registrable domains

	holdings       []*holding
	byKey          map[Holding]*holding
	domainsByName  map[string][]*holding // by their names without environments
	proven         map[string]*holding   // by the name that each lends to others
	provenSettings map[setting][]finding.Environment
}

// holding is a Holding on trial.
type holding struct {
	Holding
	estate    *estate
	label     string // the part of its name that its owner chose
	own       name
	spellings []string
	isZone    bool       // it lies below a registrable domain, which may be someone else's
	subjects  []*subject // those of the repositories that teach
	isVendors bool

	shown        []*sign  // all the signs that it has
	source       *holding // the one that was proven before it, and lends it a name
	proof        []*sign  // those that make it the team's, if it is
	isProvenHere bool     // by the files alone, without an answer or a memory
}

func newHolding(key Holding, label string) *holding {
	h := &holding{Holding: key, label: label}
	h.own, h.spellings = namesOf(key, label)
	return h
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
	addDomains(e.links, scan.Links)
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

// addZone adds a domain that is known by name alone: one that is created, answered or remembered.
func (e *estate) addZone(name string) {
	if e.byKey[Holding{e.org.Name, DomainHolding, name}] != nil {
		return
	}
	identity := identityOf(name)
	h := e.holdingOf(DomainHolding, name, identity.Label)
	h.isZone = identity.Domain != name
	if !h.isZone {
		e.domainsByName[h.own.whole] = append(e.domainsByName[h.own.whole], h)
	}
}

// place returns the holdings that a target may lie in. A question about it is asked of the first.
func (e *estate) place(s *subject) []*holding {
	switch {
	case s.IsAddress():
		network, _ := netip.MustParseAddr(s.Host()).Prefix(24)
		return []*holding{e.holdingOf(AddressHolding, network.String(), "")}
	case s.Kind == target.Cloud:
		return []*holding{e.holdingOf(AccountHolding, s.Name, tenantOf(s.identity))}
	case s.account.Valid():
		return []*holding{e.holdingOf(AccountHolding, s.account.Name, tenantOf(s.account.Identity()))}
	case s.Kind == target.Bucket:
		return append(e.stemsOf(s.ID()), e.zonesAbove(s.ID())...)
	case s.isPlainHost():
		domain := e.holdingOf(DomainHolding, s.identity.Domain, s.identity.Label)
		return append([]*holding{domain}, slices.DeleteFunc(e.zonesAbove(s.Host()), func(h *holding) bool { return h == domain })...)
	case s.Kind == target.SourceControl:
		return []*holding{e.holdingOf(OrgHolding, s.Name, s.identity.Label)}
	case s.isOnForge():
		return []*holding{e.holdingOf(AccountHolding, s.identity.Domain, s.identity.Label)}
	}
	tenant := tenantOf(s.identity)
	return []*holding{e.holdingOf(AccountHolding, strings.Replace(s.identity.Domain, s.identity.Label, tenant, 1), tenant)}
}

// stemsOf returns a bucket's own stem, and each longer or shorter start of its name that spells a name of the org's.
func (e *estate) stemsOf(bucket string) []*holding {
	stem := stemOf(bucket)
	stems := []*holding{e.holdingOf(StemHolding, stem, stem)}
	words := table.Split(bucket)
	for i := range words {
		start := strings.Join(words[:i+1], "-")
		if start != stem && e.isKnownName(joined(start)) {
			stems = append(stems, e.holdingOf(StemHolding, start, start))
		}
	}
	return stems
}

func (e *estate) isKnownName(text string) bool { return e.spellings.Has(text) || e.labels.Has(text) }

// zonesAbove returns the known domains and zones that a host, or a bucket that is named like one, lies under.
func (e *estate) zonesAbove(host string) (zones []*holding) {
	for strings.Contains(host, ".") {
		if zone := e.byKey[Holding{e.org.Name, DomainHolding, host}]; zone != nil {
			zones = append(zones, zone)
		}
		_, host, _ = strings.Cut(host, ".")
	}
	return zones
}

// some reports whether one of the holding's targets passes a test.
func (h *holding) some(test func(*subject) bool) bool { return slices.ContainsFunc(h.subjects, test) }

func (h *holding) isOnForge() bool { return h.Kind != DomainHolding && h.some((*subject).isOnForge) }

// needsAnswer holds for a vendor's domain. An org may be that vendor, but its customers share the vendor's hosts.
func (h *holding) needsAnswer() bool { return h.isVendors && !isAnswered(h) }

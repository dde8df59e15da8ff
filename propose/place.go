package propose

import (
	"net/netip"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// placeAll puts each target in its holdings. Zones and names come first, since other targets lie in them or start with them.
func (e *estate) placeAll(subjects []*subject, known []Holding) {
	e.labels = table.Words{}
	for _, h := range known {
		e.addKnown(h)
	}
	for _, s := range subjects {
		s.isVendors = e.isVendors(s)
		s.nobodys = e.whyNobodys(s)
		if s.nobodys != "" {
			continue
		}
		s.direct = s.directSign()
		if s.isPlainHost() {
			e.addZone(s.identity.Domain)
		}
		if s.isPlainHost() && s.isZone() {
			e.addZone(s.Host())
		}
		if s.Kind != target.Bucket {
			e.labels[joined(tenantOf(s.identity))] = ""
		}
	}
	for _, s := range subjects {
		if s.nobodys != "" {
			continue
		}
		s.holdings = e.place(s)
		for _, h := range s.holdings {
			h.add(s)
		}
	}
}

// addKnown adds a holding that was answered or remembered, which may lend its name though no file here names it.
func (e *estate) addKnown(known Holding) {
	switch known.Kind {
	case DomainHolding:
		e.addZone(known.Name)
	case StemHolding:
		e.holdingOf(StemHolding, known.Name, known.Name)
	case AccountHolding:
		if account, err := target.Parse(known.Name); err == nil {
			e.holdingOf(AccountHolding, known.Name, tenantOf(account.Identity()))
		}
	}
	h := e.byKey[known]
	if h != nil {
		e.labels[joined(h.label)] = ""
	}
}

// add lets a target give signs for a holding. A bucket that is named like a host gives none for that host's domain.
func (h *holding) add(s *subject) {
	if h.Kind == DomainHolding && !s.isPlainHost() {
		return
	}
	if s.isVendors && h.Kind != DomainHolding {
		return
	}
	h.isVendors = h.isVendors || s.isVendors && !h.isZone
	h.subjects = append(h.subjects, s)
}

// addZone adds a registrable domain, or a zone within one.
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
		return []*holding{e.accountOf(s.Target)}
	case s.account.Valid() && s.Scheme() == "s3":
		return append(e.stemsOf(s.ID()), e.accountOf(s.account))
	case s.account.Valid():
		return []*holding{e.accountOf(s.account)}
	case s.Kind == target.Bucket:
		return append(e.stemsOf(s.ID()), e.zonesAbove(s.ID())...)
	case s.isPlainHost():
		domain := e.holdingOf(DomainHolding, s.identity.Domain, s.identity.Label)
		zones := slices.DeleteFunc(e.zonesAbove(s.Host()), func(h *holding) bool { return h == domain })
		return append([]*holding{domain}, zones...)
	case s.Kind == target.SourceControl:
		return []*holding{e.holdingOf(OrgHolding, s.Name, s.identity.Label)}
	case s.isOnForge():
		return []*holding{e.holdingOf(AccountHolding, s.identity.Domain, s.identity.Label)}
	}
	tenant := tenantOf(s.identity)
	return []*holding{e.holdingOf(AccountHolding, strings.Replace(s.identity.Domain, s.identity.Label, tenant, 1), tenant)}
}

func (e *estate) accountOf(account target.Target) *holding {
	return e.holdingOf(AccountHolding, account.Name, tenantOf(account.Identity()))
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
		zone := e.byKey[Holding{e.org.Name, DomainHolding, host}]
		if zone != nil {
			zones = append(zones, zone)
		}
		_, host, _ = strings.Cut(host, ".")
	}
	return zones
}

package keys

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

var servedKeys = table.Section(keyTable, "served")

// ingressPart is where a key stands in the settings of an ingress.
type ingressPart uint8

const (
	noIngress   ingressPart = iota
	hostsKey                // a key such as hosts, which by itself is in no ingress
	pastIngress             // in what the ingress forwards to
	inIngress
	ingressHosts // ingress.hosts and its like, which is the convention of Helm charts
)

// ingressIn reads one name, which may be a path such as ingress.hosts[0].host.
func ingressIn(name string, words []string) ingressPart {
	if !strings.Contains(name, ".") {
		return ingressInWords(words)
	}
	part := noIngress
	for step := range strings.SplitSeq(name, ".") {
		part = part.then(ingressInWords(table.Split(step)))
	}
	return part
}

func ingressInWords(words []string) ingressPart {
	words = trimEnd(words, func(word string) bool { return word[0] <= '9' })
	if len(words) == 2 && table.MatchAny("extra additional", words[0]) {
		words = words[1:]
	}
	switch {
	case table.MatchAny("*ingress *ingresses httproute", last(words)), slices.Equal(words, []string{"http", "route"}):
		return inIngress
	case behindIngress.has(words...):
		return pastIngress
	case len(words) <= 2 && table.MatchAny("host hosts hostname hostnames domain domains fqdn", strings.Join(words, "")):
		return hostsKey
	}
	return noIngress
}

// then returns where a key stands that says `inner` by itself and lies below this part.
func (outer ingressPart) then(inner ingressPart) ingressPart {
	switch {
	case inner == hostsKey && outer >= inIngress:
		return ingressHosts
	case inner == noIngress && outer >= inIngress:
		return outer
	}
	return inner
}

// Served says how a key names what the project itself serves.
type Served uint8

// The ways in which a key can say so.
const (
	NotServed          Served = iota
	ServedWhenDeployed        // in the settings of a deployed environment; a developer's hold anything
	ServedHost
	ServedZone
	ServedByIngress // by the convention of Helm charts, which is as good as a schema
)

// Served tells whether the key names what the project itself serves.
func (k *Key) Served() Served {
	switch {
	case k.About(Annotation|OtherProduct) || k.Party == finding.LetIn:
		return NotServed
	case k.ingress == ingressHosts && k.Subject == Host:
		return ServedByIngress
	case k.Subject == Host && (k.ingress == inIngress || k.Has("ingress") && k.ingress != pastIngress):
		return ServedHost
	case k.ingress == inIngress && len(k.words) == 1 && k.Has("url", "urls"):
		return ServedHost
	case len(k.above) > 0 && strings.HasPrefix(k.above[0], "origin"): // a CDN's origin has a domain_name too
		return NotServed
	}
	switch k.servedAs() {
	case "always":
		return ServedHost
	case "deployed":
		return ServedWhenDeployed
	case "zone":
		return ServedZone
	}
	return NotServed
}

func (k *Key) servedAs() string {
	if k.Subject == "" {
		return ""
	}
	return servedKeys()[strings.Join(k.whole, "_")]
}

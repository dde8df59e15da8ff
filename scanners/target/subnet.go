package target

import (
	"net/netip"
	"slices"
	"strings"

	"trustmap/internal/table"
)

// widestSubnet is the shortest prefix that can be trusted.
const widestSubnet = 12

// IsSubnet reports whether the target is a range of IPv4 addresses, such as 10.20.0.0/16.
func (t Target) IsSubnet() bool {
	_, ok := parseSubnet(t.Name)
	return ok
}

func parseSubnet(text string) (netip.Prefix, bool) {
	if !isAddress(table.Before(text, "/")) {
		return netip.Prefix{}, false
	}
	subnet, err := netip.ParsePrefix(text)
	return subnet, err == nil && subnet.Addr().Is4()
}

// fromSubnet gives the address alone where it lies inside the range, as an interface's does: the rest was not named.
func fromSubnet(subnet netip.Prefix) Target {
	if subnet.IsSingleIP() || subnet != subnet.Masked() {
		return Target{subnet.Addr().String(), Domain}
	}
	return Target{subnet.String(), Domain}
}

func subnetCovers(wide, name string) bool {
	outer, ok := parseSubnet(wide)
	if !ok {
		return false
	}
	if !strings.Contains(name, "/") {
		name += "/32"
	}
	inner, ok := parseSubnet(name)
	return ok && inner.Bits() >= outer.Bits() && outer.Contains(inner.Addr())
}

func subnetRefusal(subnet netip.Prefix) Refusal {
	name := subnet.String()
	isWithin := func(private string) bool { return subnetCovers(private, name) }
	// The last is the range of carriers, which overlay networks use.
	if !slices.ContainsFunc([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}, isWithin) {
		return PublicSubnet
	}
	if subnet.Bits() < widestSubnet {
		return HugeSubnet
	}
	for host := range metadataHosts() {
		if subnetCovers(name, host) {
			return Metadata
		}
	}
	return ""
}

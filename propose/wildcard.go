package propose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"trustmap/scanners/target"
)

const (
	hostsForWildcard = 3
	publicWildcard   = "a wildcard on a public domain, which may also cover customers or other teams"
)

// addWildcards proposes *.parent where three or more of the team's hosts share that parent. Shared platforms get none,
// and neither do buckets, whose names are a global namespace.
func addWildcards(byName map[string]*Target) {
	children := map[string][]*Target{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t := byName[name]
		if t.Verdict == Ours && t.Kind == target.Domain && !t.IsWildcard() {
			_, parent, _ := strings.Cut(name, ".")
			children[parent] = append(children[parent], t)
		}
	}
	for parent, hosts := range children {
		wildcard := target.FromHost("*."+parent, "")
		if len(hosts) < hostsForWildcard || !wildcard.Valid() || wildcard.Refusal() != "" || hosts[0].Identity().Platform != nil {
			continue
		}
		t := Target{Target: wildcard, Verdict: Unsure, Reason: publicWildcard, Rule: "wildcard", Owner: hosts[0].Owner}
		t.Holding = hosts[0].Holding
		if wildcard.IsInternal() {
			t.Verdict, t.Reason = Ours, fmt.Sprintf("%d of the team's hosts share this private parent", len(hosts))
		}
		for _, host := range hosts {
			t.Replaces, t.Support = append(t.Replaces, host.Name), max(t.Support, host.Support+1)
			t.Evidence = append(t.Evidence, host.Evidence[0])
		}
		named := byName[wildcard.Name]
		if named != nil {
			t.Evidence = append(named.Evidence, t.Evidence...)
		}
		byName[wildcard.Name] = &t
	}
}

package writer

import (
	"maps"
	"slices"

	"trustmap/scanners/target"
	"trustmap/writer/entry"
)

// claimSet is what trustmap's entries say in one scope.
type claimSet struct {
	byKey map[string][]entry.Claim // the slices are replaced, and never changed
	broad map[string]bool          // the keys that are wildcards or subnets
}

func setOf(claims []entry.Claim) claimSet {
	set := claimSet{map[string][]entry.Claim{}, map[string]bool{}}
	set.add(claims...)
	return set
}

func (s claimSet) clone() claimSet { return claimSet{maps.Clone(s.byKey), maps.Clone(s.broad)} }

func (s claimSet) has(c entry.Claim) bool { return slices.Contains(s.byKey[c.Key()], c) }

func (s claimSet) add(claims ...entry.Claim) {
	for _, c := range claims {
		if s.has(c) {
			continue
		}
		s.byKey[c.Key()] = append(slices.Clip(s.byKey[c.Key()]), c)
		if entry.IsBroad(c.Key()) {
			s.broad[c.Key()] = true
		}
	}
}

func (s claimSet) remove(claims ...entry.Claim) {
	for _, c := range claims {
		key := c.Key()
		s.byKey[key] = where(s.byKey[key], func(other entry.Claim) bool { return other != c })
		if len(s.byKey[key]) == 0 {
			delete(s.byKey, key)
			delete(s.broad, key)
		}
	}
}

// all returns the claims in the order of their keys.
func (s claimSet) all() []entry.Claim {
	var claims []entry.Claim
	for _, key := range slices.Sorted(maps.Keys(s.byKey)) {
		claims = append(claims, s.byKey[key]...)
	}
	return claims
}

// trusting returns the claims that trust a target by its name.
func (s claimSet) trusting(name string) []entry.Claim {
	return where(s.byKey[name], entry.Claim.Trusts)
}

// names reports whether there is such a claim.
func (s claimSet) names(name string) bool {
	return slices.ContainsFunc(s.byKey[name], entry.Claim.Trusts)
}

// above returns the claims about wildcards and subnets that include a name, the narrowest first.
func (s claimSet) above(name string) []entry.Claim {
	var keys []string
	for key := range s.broad {
		if target.Covers(key, name) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, narrowerFirst)
	var claims []entry.Claim
	for _, key := range keys {
		claims = append(claims, s.byKey[key]...)
	}
	return claims
}

// over returns the claim that trusts a wildcard or subnet above a name.
func (s claimSet) over(name string) (entry.Claim, bool) {
	return first(s.above(name), entry.Claim.Trusts)
}

// covering returns the claim that trusts a target, by its name or from above.
func (s claimSet) covering(name string) (entry.Claim, bool) {
	if claim, ok := first(s.byKey[name], entry.Claim.Trusts); ok {
		return claim, true
	}
	return s.over(name)
}

func (s claimSet) covers(name string) bool {
	_, ok := s.covering(name)
	return ok
}

// guards reports whether the set gives a protection, by name or from above.
func (s claimSet) guards(protection entry.Claim) bool {
	isSame := func(c entry.Claim) bool { return c.Protects() && c.Guard() == protection.Guard() }
	key := protection.Key()
	return slices.ContainsFunc(s.byKey[key], isSame) || slices.ContainsFunc(s.above(key), isSame)
}

func (s claimSet) ownedBy(owner string) []entry.Claim {
	return where(s.all(), func(c entry.Claim) bool { return c.Owner == owner })
}

// where returns the items that pass a test, in a new slice.
func where[T any](items []T, passes func(T) bool) []T {
	var passing []T
	for _, item := range items {
		if passes(item) {
			passing = append(passing, item)
		}
	}
	return passing
}

func first[T any](items []T, passes func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(items, passes)
	if i >= 0 {
		return items[i], true
	}
	return item, false
}

// union returns the sorted names of several lists, each once.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

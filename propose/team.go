package propose

import (
	"cmp"
	"path/filepath"
	"slices"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Team says which orgs are the user's, and holds the repositories of one run. Cloning a repository does not make one a
// member of its org, so an org is the user's only by their word: they named it, or named a repository of it.
type Team struct {
	// Clones are the repositories to judge, sorted by path.
	Clones []*Clone
	// Claimed are the orgs that the user named with --org.
	Claimed []target.Target
	// Answers are the domains that the user said are theirs.
	Answers []Holding
	// Remembered are the holdings that were proven by repositories which the user applied earlier, and which are not
	// among the clones.
	Remembered []Holding
	// Authors returns the domain of each of a repository's recent authors, once for each person. It is called only
	// while a question is open. Where it is nil, history gives no sign.
	Authors func(path string) []string

	upstreams []target.Target // the orgs of forks that the user said are theirs too
	picked    []target.Target // the orgs that the user chose among those in folders
}

// Clone is one repository on this machine.
type Clone struct {
	// Scan has at first only the remotes. The caller replaces it with the whole scan before Judge.
	Scan *finding.Scan
	// Named is true for a repository that the user named, and false for one that was found in a folder.
	Named bool
	// Also lists the orgs, besides its own, that the user said were theirs when they applied it.
	Also []target.Target
}

// Org returns the org of the clone's origin.
func (c *Clone) Org() target.Target { return c.Scan.Origin().Org }

// Upstream returns the org that the clone was forked from, if any: that of a remote named upstream, or the one under
// which its manifests give the same repository.
func (c *Clone) Upstream() target.Target {
	origin := c.Scan.Origin()
	for _, remote := range c.Scan.Remotes {
		if remote.Name == "upstream" && remote.Org != origin.Org && origin.Org.Valid() {
			return remote.Org
		}
	}
	for _, home := range c.Scan.Manifests {
		if home.Name() == origin.Name() && home.Name() != "" && !isSameTeam(home.Org, origin.Org) {
			return home.Org
		}
	}
	return target.Target{}
}

// isSameTeam tells a mirror from a fork: the other org has the same name, or runs its own forge under a domain like it.
func isSameTeam(other, org target.Target) bool {
	identity := other.Identity()
	domain := newHolding(Holding{Kind: DomainHolding, Name: identity.Domain}, identity.Label)
	return identity.Label == OwnerOf(org) || identity.Platform == nil && domain.isLike(nameOf(OwnerOf(org)))
}

// Add takes in a repository. One that is added twice is named if it was named once.
func (t *Team) Add(clone *Clone) {
	i, known := slices.BinarySearchFunc(t.Clones, clone, func(a, b *Clone) int { return cmp.Compare(a.Scan.Path, b.Scan.Path) })
	if known {
		t.Clones[i].Named = t.Clones[i].Named || clone.Named
		return
	}
	t.Clones = slices.Insert(t.Clones, i, clone)
}

// HasFolders reports whether some repository was found in a folder, so that nobody has vouched for it.
func (t *Team) HasFolders() bool {
	return slices.ContainsFunc(t.Clones, func(clone *Clone) bool { return !clone.Named })
}

// FolderOrg is an org with the names of its repositories in folders.
type FolderOrg struct {
	Org          target.Target
	Repositories []string
}

// FolderOrgs returns the orgs of the repositories that the user did not name, the largest first.
func (t *Team) FolderOrgs() []FolderOrg {
	var orgs []FolderOrg
	for _, clone := range t.Clones {
		if clone.Named || !clone.Org().Valid() {
			continue
		}
		i := slices.IndexFunc(orgs, func(known FolderOrg) bool { return known.Org == clone.Org() })
		if i < 0 {
			i = len(orgs)
			orgs = append(orgs, FolderOrg{Org: clone.Org()})
		}
		orgs[i].Repositories = append(orgs[i].Repositories, filepath.Base(clone.Scan.Path))
	}
	slices.SortFunc(orgs, func(a, b FolderOrg) int {
		return cmp.Or(len(b.Repositories)-len(a.Repositories), cmp.Compare(a.Org.Name, b.Org.Name))
	})
	return orgs
}

// Pick drops the repositories in folders that are not of the given orgs, so that a stranger's clone is not even read.
func (t *Team) Pick(orgs []target.Target) {
	t.picked = orgs
	t.Clones = slices.DeleteFunc(t.Clones, func(clone *Clone) bool {
		return !clone.Named && !slices.Contains(orgs, clone.Org())
	})
}

// Confirm has the user confirm the org of each repository that they named, and drops those that are not theirs. Of a
// fork, the upstream org is asked about too. isYours is called once for each org, with the fork where it is an upstream.
func (t *Team) Confirm(isYours func(org target.Target, fork *Clone) bool) {
	answers := map[target.Target]bool{}
	ask := func(org target.Target, fork *Clone) bool {
		_, asked := answers[org]
		if !asked {
			answers[org] = slices.Contains(t.Claimed, org) || isYours(org, fork)
		}
		return answers[org]
	}
	t.Clones = slices.DeleteFunc(t.Clones, func(clone *Clone) bool {
		return clone.Named && clone.Org().Valid() && !ask(clone.Org(), nil)
	})
	for _, clone := range t.Clones {
		upstream := clone.Upstream()
		if clone.Named && upstream.Valid() && !slices.Contains(t.orgsOf(clone), upstream) && ask(upstream, clone) {
			clone.Also = append(slices.Clip(clone.Also), upstream)
			t.upstreams = append(t.upstreams, upstream)
		}
	}
}

// orgsOf returns the orgs that the user's word makes theirs, as far as they bear on one clone.
func (t *Team) orgsOf(clone *Clone) []target.Target {
	if clone.Named {
		return slices.Concat(clone.Also, t.Claimed)
	}
	var orgs []target.Target
	for _, org := range []target.Target{clone.Org(), clone.Upstream()} {
		if slices.Contains(t.picked, org) || slices.Contains(t.Claimed, org) {
			orgs = append(orgs, org)
		}
	}
	return orgs
}

// OwnerOf returns the name that entries give to an org: acme for github.com/acme and for git.acme.com/platform.
func OwnerOf(org target.Target) string { return org.Identity().Label }

const namedByUser = "you named this org"

// standing is how one repository stands to the user's orgs.
type standing struct {
	home  target.Target     // the org whose infrastructure its files describe
	also  []target.Target   // the orgs that bear on it and that the user said are theirs
	mine  map[string]string // those and its origin's, each with the reason
	doubt string            // why nothing that its files name is trusted
}

func (t *Team) standingOf(clone *Clone) standing {
	origin, upstream, claimed := clone.Org(), clone.Upstream(), t.orgsOf(clone)
	s := standing{home: cmp.Or(upstream, origin), mine: map[string]string{}}
	for _, org := range claimed {
		s.mine[org.Name] = namedByUser
		if clone.Named || org == upstream {
			s.also = append(s.also, org)
		}
	}
	isVouchedFor := clone.Named || slices.Contains(claimed, origin)
	if origin.Valid() && isVouchedFor {
		s.mine[origin.Name] = "the org of the repository's origin"
	}
	if !s.home.Valid() && len(claimed) > 0 {
		s.home = claimed[0]
	}
	switch {
	case !isVouchedFor:
		s.doubt = "found in a folder, in a repository whose org has not been picked"
	case upstream.Valid() && !slices.Contains(claimed, upstream):
		s.doubt = "the repository is a fork, and its files describe " + upstream.Name
	case !s.home.Valid() && len(clone.Scan.Remotes) > 0:
		s.doubt = "the repository has several remotes and no origin"
	}
	return s
}

package writer

import (
	"maps"
	"slices"

	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// Choice is what the user said about a proposal: with flags, in the config file or in the review.
type Choice struct {
	Trust, Skip []target.Target
	// Whose gives the org of a target in Trust, by name. Without one it is the org of the repositories, if they have just one.
	Whose map[string]target.Target
	// Review holds the ticks of the targets and protections that a checklist showed, and of wildcards over them. Without
	// a checklist it is nil, and ours is ticked.
	Review map[string]bool
	// Answers are the domains that the user said are theirs, with --domain or in the review.
	Answers []propose.Holding
	// Names are what the user calls their orgs, by org.
	Names map[string]string
	// Scoped says, by org, whether its entries stay out of the settings. An org that is not here stays as it is.
	Scoped map[string]bool
	// Sentences are the user's own, by list.
	Sentences map[string][]string
	// DropDuplicates takes out what managed settings say too.
	DropDuplicates bool

	// Checkouts says what each repository has checked out, by path.
	Checkouts map[string]Checkout
	// Folders are the folders of repositories that the user gave.
	Folders []string
}

// Apply adds what the user chose of a proposal, and records its repositories. It takes out only what they skip.
func Apply(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		for _, repository := range proposal.Repositories {
			d.recordApplied(repository, choice.Checkouts[repository.Path])
		}
		for _, path := range choice.Folders {
			d.State.Folders[path] = state.Folder{}
		}
		return Choose(proposal, choice)(d)
	}
}

// Choose is Apply without a record of the repositories.
func Choose(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		d.choose(proposal, choice)
		return nil
	}
}

// Trust trusts targets on the user's word, and records no repository. org says whose they are, and may be the zero
// Target. With isScoped, that org gets the project scope if it has not got it yet. The proposal is of the applied
// repositories that name the targets, and shows which of them need protection.
func Trust(targets []target.Target, org target.Target, isScoped bool, proposal *propose.Proposal) Operation {
	return func(d *Draft) error {
		if isScoped {
			d.setScopes(map[string]bool{org.Name: true})
		}
		for _, t := range targets {
			d.trustByHand(proposal.ByHand(t), org)
		}
		var protections []protection
		for _, p := range d.chosen(d.protectionsIn(proposal), nil) {
			if slices.ContainsFunc(p.targets, func(t *propose.Target) bool { return includes(targets, t.Name) }) {
				p.scopes = []string{d.scopeOf(org.Name)}
				protections = append(protections, p)
			}
		}
		d.protect(protections)
		return nil
	}
}

// includes reports whether a name is one of some targets, or lies under one.
func includes(targets []target.Target, name string) bool {
	return slices.ContainsFunc(targets, func(t target.Target) bool { return t.Name == name || target.Covers(t.Name, name) })
}

// Naming returns the paths of the applied repositories that name one of some targets, or something under one.
func (d *Draft) Naming(targets []target.Target) []string {
	return where(slices.Sorted(maps.Keys(d.State.Repositories)), func(path string) bool {
		names := slices.Collect(maps.Keys(d.State.Repositories[path].Names))
		return slices.ContainsFunc(names, func(name string) bool { return includes(targets, name) })
	})
}

func (d *Draft) choose(proposal *propose.Proposal, choice Choice) {
	d.rewords = true
	d.setScopes(choice.Scoped)
	d.remember(proposal, choice.Answers)
	d.skip(choice.Skip, "you skipped it", entry.Claim.Protects)
	d.dropRefused()
	d.credit(proposal)
	settled := d.settledIn(proposal, choice.Checkouts)
	d.reword(proposal, settled)
	d.keepApart() // a target that two orgs shared may now be the scoped one's alone

	for _, t := range choice.Trust {
		d.trustByHand(proposal.ByHand(t), choice.orgOf(t, proposal))
	}
	protections := d.protectionsIn(proposal)
	d.dropStaleProtections(proposal, protections, settled)
	a := admission{Draft: d, proposal: proposal, choice: choice, protections: d.chosen(protections, choice.Review)}
	a.run()
	d.declineUnticked(proposal, choice.Review)

	d.nameOrgs(choice.Names)
	for _, list := range slices.Sorted(maps.Keys(choice.Sentences)) {
		for _, text := range choice.Sentences[list] {
			d.addSentence(list, text)
		}
	}
	if choice.DropDuplicates {
		d.dropDuplicates()
	}
}

func (c Choice) orgOf(t target.Target, proposal *propose.Proposal) target.Target {
	if org, ok := c.Whose[t.Name]; ok {
		return org
	}
	var org target.Target
	for i, repository := range proposal.Repositories {
		if i > 0 && repository.Remote.Org != org {
			return target.Target{}
		}
		org = repository.Remote.Org
	}
	return org
}

// trustByHand needs no room: the user asked for this very target.
func (d *Draft) trustByHand(t *propose.Target, org target.Target) {
	scope := d.scopeOfOwner(t.Owner)
	if org.Valid() {
		scope = d.scopeOf(org.Name)
		t.Owner = propose.OwnerOf(org)
	}
	if d.State.Orgs[t.Name].IsScoped {
		scope = t.Name
	}
	if !d.coversIn(scope, t.Name) && d.othersTrust(t.Target) {
		d.lift(t.Name)
		return
	}
	if !d.claims[everywhere].names(t.Name) && !d.claims[scope].names(t.Name) {
		d.in(scope).add(trustClaims(t)...)
	}
	decision := d.accepted(state.FromUser)
	earlier := d.State.Targets[t.Name]
	if earlier.Status == state.Accepted {
		decision.Since = earlier.Since
	}
	d.lift(t.Name)
	d.State.Targets[t.Name] = decision
}

// trustClaims returns what entries say of a target once it is trusted, or nothing if that would not read back.
func trustClaims(t *propose.Target) []entry.Claim {
	claims := entry.Of(t)
	if t.Home && t.Kind == target.SourceControl {
		claims = append(claims, entry.OfOrg(t.Target, ""))
	}
	return where(claims, entry.Claim.IsValid)
}

// lift ends the declines of a target that the user now trusts, and of all that lies under it.
func (d *Draft) lift(name string) {
	if d.State.Targets[name].Status == state.Declined {
		delete(d.State.Targets, name)
	}
	if entry.IsBroad(name) {
		maps.DeleteFunc(d.State.Targets, func(other string, decision state.Decision) bool {
			return decision.Status == state.Declined && target.Covers(name, other)
		})
	}
}

func (d *Draft) declineUnticked(proposal *propose.Proposal, review map[string]bool) {
	domains := d.Domains()
	for name, ticked := range review {
		t := proposal.Find(name)
		if ticked || t == nil || d.Trusts(t.Target) || d.State.Targets[name].Status == state.Declined {
			continue
		}
		decision := d.declined()
		isAnswered := slices.ContainsFunc(domains, func(domain string) bool { return isUnder(t.Target, domain) })
		if t.Verdict == propose.Unsure && !isAnswered {
			decision.Source = state.FromReview
		}
		d.State.Targets[name] = decision
	}
}

// nameOrgs puts the user's names into the Organization entries. Orgs that share an entry share the name.
func (d *Draft) nameOrgs(names map[string]string) {
	for _, org := range slices.Sorted(maps.Keys(names)) {
		named := entry.OfOrg(targetNamed(org), names[org])
		if named.Detail != "" && named.IsValid() && d.State.Targets[org].Status != state.Declined {
			set := d.in(d.scopeOf(org))
			set.add(named)
			set.callOrgs(named.Owner, named.Detail)
		}
	}
}

// callOrgs gives one name to all the orgs of an owner.
func (s claimSet) callOrgs(owner, name string) {
	for _, claim := range s.ownedBy(owner) {
		if claim.Slot == entry.Organization {
			s.remove(claim)
			claim.Detail = name
			s.add(claim)
		}
	}
}

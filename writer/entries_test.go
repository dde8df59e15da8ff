package writer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/propose"
	"trustmap/writer/entry"
)

func numbered(format string, count int) []string {
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf(format, i))
	}
	return items
}

func (f fixture) length() int { return len(strings.Join(f.draft().Entries(), "")) }

func TestAFullShareEvictsNothingAndLeavesRoomForTheNextOrg(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("s3://zeta-first"))
	names := numbered("s3://acme-store-%d", 2000)
	change := f.must(declaring(names...))
	length := f.length()
	if length >= entry.MaxTotal || length < entry.MaxTotal-100 {
		t.Errorf("the entries have %d characters", length)
	}
	added := len(namesOf(change.Shifts, Comes))
	if added+len(change.LeftOut) != len(names) {
		t.Errorf("%d were added and %d left out", added, len(change.LeftOut))
	}
	f.must(Apply(proposalOf(map[string][]string{"/src/globex/etl": {"s3://globex-data"}}), Choice{}))
	f.must(Trust(targetsOf("wiki.acme.com"), targetNamed("github.com/acme"), false, &propose.Proposal{}))
	f.expect("zeta-first", "Source control: github.com/globex", "s3://globex-data", "wiki.acme.com")
}

func TestAFullShareCostsNoProtection(t *testing.T) {
	f := newFixture(t)
	items := append(numbered("s3://acme-members-%d confidential", 1000), "namespace storefront")
	change := f.must(declaring(items...))
	trusted := slices.DeleteFunc(namesOf(change.Shifts, Comes), func(name string) bool { return name == "github.com/acme" })
	want := union(trusted, []string{"namespace storefront"})
	if !slices.Equal(union(namesOf(change.Shifts, Guarded)), want) {
		t.Errorf("%d are trusted, and %d protected", len(trusted), len(namesOf(change.Shifts, Guarded)))
	}
	if len(change.LeftOut) == 0 || f.length() >= entry.MaxTotal {
		t.Errorf("%d were left out of %d characters", len(change.LeftOut), f.length())
	}
}

func TestRoomNamesTheNarrowestWildcardThatCoversMost(t *testing.T) {
	proposal := inShop(slices.Concat(numbered("service-%d.apps.acme.com", 1500), numbered("shop-%d.herokuapp.com", 1600))...)
	room := Empty().Room(proposal, Choice{})
	if room.Wildcard != "*.apps.acme.com" || room.Covered != len(room.LeftOut)-1600 {
		t.Errorf("%s would cover %d of %d", room.Wildcard, room.Covered, len(room.LeftOut))
	}
}

func TestTheReviewMayTickAWildcardOfItsOwnUnlessItIsRefused(t *testing.T) {
	f := newFixture(t)
	ticks := map[string]bool{"*.acme.com": true, "*.com": true, "*.herokuapp.com": true, "api.acme.com": true, "other.io": true}
	f.must(Apply(inShop("api.acme.com production"), Choice{Review: ticks}))
	f.expect(`acme runs *.acme.com"`, "among others, api.acme.com;", "!heroku", "!other.io")
}

func TestACrowdOfProductionHostsIsProtectedByItsWildcard(t *testing.T) {
	f := newFixture(t)
	items := append(numbered("till-%d.apps.acme.com production", 1000), "db.acme.com production")
	f.must(Apply(inShop(items...), Choice{Trust: targetsOf("*.acme.com")}))
	f.expect("among others, hosts under *.apps.acme.com and db.acme.com;")

	f = newFixture(t)
	items = append(items, numbered("till-%d.acme.com production", 300)...)
	f.must(Apply(inShop(items...), Choice{Trust: targetsOf("*.acme.com")}))
	f.expect("among others, hosts under *.acme.com;")
}

func TestEachProtectionGoesWhereItsRuleLooks(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("till.acme.com production", "prod-db.acme.com production", "aws:481516234200 production",
		"s3://acme-state production state", "s3://acme-files production", "s3://acme-members confidential",
		"s3://acme-site public", "maybe.acme.io production unsure", "namespace storefront", "namespace shop-prod"))
	f.expect(
		"Sensitive remote targets: acme's production includes, among others, till.acme.com and namespace storefront; any",
		"Protected IaC scopes: acme's production includes, among others, AWS account 481516234200 "+
			"and the state in s3://acme-state; IAM",
		"among other places, s3://acme-members; any other",
		"acme owns s3://acme-site; anyone can read",
		`acme owns s3://acme-files, s3://acme-members and s3://acme-state"`,
		"!maybe",
	)
}

func TestWhatOthersTrustIsProtectedUnlessTheyProtectItToo(t *testing.T) {
	f := newFixture(t)
	f.write(f.Settings.Real, `{"autoMode": {"environment": [
		"Ours: *.acme.com, s3://acme-site", "Sensitive remote targets: db.acme.com"
	]}}`)
	f.must(declaring("till.acme.com production", "db.acme.com production", "s3://acme-site public"))
	f.expect("among others, till.acme.com;", "s3://acme-site; anyone can read", "!acme runs")
}

func TestAProtectionThatWasDeclinedOrDeletedStaysOutUntilItIsTicked(t *testing.T) {
	f := newFixture(t)
	proposal := inShop("till.acme.com production", "namespace storefront")
	protections := f.draft().Protections(proposal)
	f.must(Apply(proposal, Choice{Review: map[string]bool{"till.acme.com": true, protections[0].Key: false}}))
	f.expect("among others, namespace storefront;")
	f.swap("namespace storefront", "namespace other")
	f.must(Apply(proposal, Choice{}))
	f.expect("among others, namespace other;")
	f.must(Apply(proposal, Choice{Review: map[string]bool{protections[0].Key: true, protections[1].Key: true}}))
	f.expect("till.acme.com, namespace other and namespace storefront;")
}

func TestOnlyAPersonDropsAProtection(t *testing.T) {
	f := newFixture(t)
	earlier := inShop("till.acme.com production", "s3://acme-site public", "namespace storefront")
	f.must(Apply(earlier, Choice{Trust: targetsOf("*.acme.com")}))
	later := inShop("s3://acme-site")
	change := f.must(RefreshUnattended(later, Choice{}))
	want := []string{"namespace storefront", "s3://acme-site", "till.acme.com"}
	if len(change.Lists) > 0 || !slices.Equal(union(namesOf(change.Waiting, Unguarded)), want) {
		t.Errorf("it changed %v, and %v waits", change.Lists, change.Waiting)
	}
	change = f.must(Refresh(later, Choice{}))
	if !change.Widens() {
		t.Errorf("%v does not count as widening", change.Shifts)
	}
	f.expect(`owns s3://acme-site"`, "!Sensitive")
}

func TestAHostThatNoFileNamesLosesItsTrustBeforeItsProtection(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("till.acme.com production", "s3://acme-site public"))
	f.must(RefreshUnattended(inShop(), Choice{}))
	f.expect("among others, till.acme.com;", "!acme runs", "!acme-site")
	f.must(Refresh(inShop(), Choice{}))
	f.expect("!till.acme.com")
}

func TestARepositoryOutsideTheRunKeepsItsProtection(t *testing.T) {
	f := newFixture(t)
	f.must(declaring("s3://acme-site public"))
	f.must(Apply(proposalOf(map[string][]string{api: {"s3://acme-site"}}), Choice{}))
	f.expect("anyone can read")
}

func TestAHoldingIsRememberedUntilItsTargetsAreDeclinedOrItsRepositoryForgotten(t *testing.T) {
	zone := propose.Holding{Org: "github.com/acme", Kind: propose.DomainHolding, Name: "tillworks.io"}
	proving := inShop("api.tillworks.io", "cdn.tillworks.io")
	proving.Repositories[0].Proves = []propose.Holding{zone}
	for name, c := range map[string]struct {
		operations []Operation
		want       bool
	}{
		"applied":      {[]Operation{Apply(proving, Choice{})}, true},
		"one declined": {[]Operation{Apply(proving, Choice{Skip: targetsOf("api.tillworks.io")})}, true},
		"all declined": {[]Operation{Apply(proving, Choice{Skip: targetsOf("api.tillworks.io", "cdn.tillworks.io")})}, false},
		"forgotten":    {[]Operation{Apply(proving, Choice{}), Forget(Forgetting{Paths: []string{shop}})}, false},
		"unattended":   {[]Operation{declaring(), RefreshUnattended(proving, Choice{})}, false},
		"attended":     {[]Operation{declaring(), Refresh(proving, Choice{})}, true},
		"unproven":     {[]Operation{Apply(proving, Choice{}), RefreshUnattended(inShop(), Choice{})}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			for _, operation := range c.operations {
				f.must(operation)
			}
			var team propose.Team
			Recall(f.draft().State, &team)
			if slices.Contains(team.Remembered, zone) != c.want {
				t.Errorf("it remembers %v", team.Remembered)
			}
		})
	}
}

func TestASharedTargetOutlivesOneOfItsOrgs(t *testing.T) {
	f := newFixture(t)
	f.must(Apply(proposalOf(map[string][]string{"/src/globex/etl": {"s3://joint-store", "s3://globex-data"}}), Choice{}))
	f.must(declaring("s3://joint-store", "s3://globex-data unsure"))
	f.must(Forget(Forgetting{Orgs: targetsOf("github.com/globex")}))
	f.expect("acme owns s3://joint-store", "!globex")
}

func TestANewAnswerReopensWhatAReviewLeftUntickedAndNothingThatWasSkipped(t *testing.T) {
	f := newFixture(t)
	unticked := map[string]bool{"api.tillworks.io": false}
	unsure := inShop("api.tillworks.io unsure", "cdn.tillworks.io unsure")
	f.must(Apply(unsure, Choice{Review: unticked, Skip: targetsOf("cdn.tillworks.io")}))
	skip := f.draft().Decisions()[0].Skip
	if !slices.Equal(skip, targetsOf("cdn.tillworks.io")) {
		t.Errorf("the config file would skip %v", skip)
	}
	f.must(Apply(inShop("api.tillworks.io", "cdn.tillworks.io"), Choice{Answers: domainHoldings("", []string{"tillworks.io"})}))
	f.expect("api.tillworks.io", "!cdn.tillworks.io")
}

func TestAGatheredProtectionTakesItsRoomOnce(t *testing.T) {
	items := append(numbered("till-%d.apps.acme.com production", 2000), numbered("s3://acme-store-%d", 100)...)
	room := Empty().Room(inShop(items...), Choice{Trust: targetsOf("*.acme.com")})
	ticks := map[string]bool{"*.acme.com": true}
	for _, item := range items {
		ticks[strings.Fields(item)[0]] = true
	}
	reviewed := Empty().Room(inShop(items...), Choice{Review: ticks})
	if len(room.LeftOut)+len(reviewed.LeftOut) > 0 {
		t.Errorf("%d are left out, and %d after a review", len(room.LeftOut), len(reviewed.LeftOut))
	}
}

func TestANameThatAnEarlierReleaseAcceptedAndThatIsRefusedNowGoesOnceAPersonConfirms(t *testing.T) {
	f := newFixture(t)
	f.must(Add("environment", "Trusted internal domains: acme runs hooks.slack.com and wiki.acme.com"))
	f.must(RefreshUnattended(inShop(), Choice{}))
	f.expect("hooks.slack.com")
	f.must(Refresh(inShop(), Choice{}))
	f.expect("!hooks.slack.com", "acme runs wiki.acme.com")
}

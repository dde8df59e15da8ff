package propose

// strength is what a sign is worth.
type strength uint8

const (
	// weak is a sign that any vendor earns too.
	weak strength = iota
	// belonging is a weak sign that the team and the holding belong together.
	belonging
	// strong proves a holding.
	strong
	// direct proves one target, and nothing about its holding.
	direct
)

// sign is one reason to think that something is the team's.
type sign struct {
	name     string
	strength strength
	reason   string
	// Each sign has one of these two tests: a direct sign tests a target, and the others a holding.
	onTarget  func(*subject) bool
	onHolding func(*holding) bool
}

// signs is all of the judgement; docs/ownership.md gives the same table. A holding is the team's on one strong sign, or on
// two weak ones of which one is a sign of belonging.
var signs = []sign{
	{"declared", direct, "declared", isDeclared, nil},
	{"sent to", direct, "pushed or uploaded to", isSentTo, nil},
	{"private", direct, "private by construction, and in use", isPrivateAndUsed, nil},

	{"answered", strong, "you said that it is yours", nil, isAnswered},
	{"origin", strong, "the org's own forge runs under it", nil, hostsOrigin},
	{"zone", strong, "the org creates its public zone", nil, isCreatedZone},
	{"account", strong, "the org deploys with it or works in it", nil, isWorkedIn},
	{"org's name", strong, "it is the org's name", nil, isOrgsName},
	{"stem", strong, "two or more buckets that the org creates start with it", nil, startsCreatedBuckets},
	{"namesake", strong, "it has the name of another of the team's holdings", nil, isNamesake},
	{"remembered", strong, "a repository that you applied earlier proved it", nil, isRemembered},

	{"served", belonging, "the org serves or deploys to a host under it", nil, hasServedHost},
	{"contact", belonging, "the repository gives a contact address under it", nil, hasContact},
	{"authors", belonging, "recent authors have addresses under it", nil, hasAuthors},
	{"like the org", belonging, "named like the org", nil, isLikeOrg},
	{"project's name", belonging, "it bears the repository's name", nil, bearsProjectsName},
	{"counterpart", belonging, "in another environment, the same setting has a host of the team's", nil, hasCounterpart},

	{"like the repository", weak, "named like the repository", nil, isLikeRepository},
	{"readme", weak, "the top of the README links to it", nil, isLinked},
	{"branches", weak, "three or more branches are configured under it", nil, hasBranches},
	{"configured", weak, "configured as a store or a service on a cloud", nil, isConfiguredOnCloud},
	{"environments", weak, "it has a value for each environment", nil, hasEnvironments},
	{"inner host", weak, "a registry or a host for testing under it is in use", nil, hasInnerHost},
}

// proof returns the signs that make a holding the team's, or nil if they fall short.
func proof(shown []*sign) []*sign {
	for i, s := range shown {
		if s.strength == strong {
			return shown[i : i+1]
		}
	}
	if len(shown) >= 2 && shown[0].strength == belonging { // in the table, those of belonging come first
		return shown
	}
	return nil
}

// maxRounds is more than real chains need. It stops one that was built to take for ever.
const maxRounds = 8

// spread tests each holding for each sign. What is proven lends its name to others, so it goes on until nothing changes.
func (e *estate) spread() {
	for range maxRounds {
		changed := false
		for _, h := range e.holdings {
			if h.proof != nil {
				continue
			}
			h.shown, h.source = h.signs(), h.lender()
			if !h.needsAnswer() {
				h.proof = proof(h.shown)
			}
			if h.proof != nil {
				e.learnName(h)
				e.learnSettings(h)
				changed = true
			}
		}
		if !changed {
			return
		}
	}
}

func (h *holding) signs() (shown []*sign) {
	for i := range signs {
		test := signs[i].onHolding
		if test != nil && test(h) {
			shown = append(shown, &signs[i])
		}
	}
	return shown
}

// directSign returns the sign that proves a target by itself, or nil.
func (s *subject) directSign() *sign {
	for i := range signs {
		test := signs[i].onTarget
		if test != nil && test(s) {
			return &signs[i]
		}
	}
	return nil
}

package keys

import (
	"slices"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

// PartyOf tells whether the name of a variable or a parameter speaks of someone else, or of those who are let in.
func PartyOf(name string) finding.Party { return alone(name).Party }

func partyIn(words []string) finding.Party {
	party := finding.NoParty
	isReport := slices.Contains(words, "report") // a policy's report goes to a service that the team chose
	for i, word := range words {
		before, after := last(words[:i]), ""
		if i+1 < len(words) {
			after = words[i+1]
		}
		switch {
		case speaksOfOther(before, word, after):
			return finding.OtherParty
		case letsIn(before, word, after) && !isReport:
			party = finding.LetIn
		}
	}
	return party
}

func speaksOfOther(before, word, after string) bool {
	switch {
	case word == "party":
		return before == "third" || before == "3rd"
	case word == "account" || word == "accounts":
		return before == "cross" || before == "external"
	case !partyWords.has(word):
		return false
	case word == "client" && isWebClient(before, after):
		return false
	case table.MatchAny("client* tenant*", word):
		return !notPartyBefore.has(after) && !notPartyAfter.has(before)
	case word == "customer":
		return !notPartyBefore.has(after) || after == "id"
	}
	return true
}

// isWebClient recognises deploy-client and CLIENT_URL, which speak of the half of an application that runs in a browser.
func isWebClient(before, after string) bool {
	if after == "" {
		return before != "" && before != "to" && before != "for"
	}
	return table.MatchAny("url urls uri origin origins base", after)
}

func letsIn(before, word, after string) bool {
	return letInWords.has(word) ||
		before == "content" && word == "security" ||
		word == "src" && table.MatchAny("default script style img connect font frame media", before) ||
		word == "remote" && after == "patterns"
}

// partyOf returns the party of a key below this one.
func (k *Key) partyOf(child *Key) finding.Party {
	switch {
	case k.Party == finding.OtherParty:
		return k.Party
	case slices.Equal(child.whole, []string{"client"}): // as a block, a part of the application
		return k.Party
	case child.servedAs() != "" && !k.About(relay): // Django's ALLOWED_HOSTS are the site's own names
		return k.Party
	case child.Party != finding.NoParty:
		return child.Party
	}
	return k.Party
}

// ownAccountWords are those with which a key speaks of the project's own account or project.
var ownAccountWords = table.Set(`account accounts project projects id aws amazon gcp gcs gce gke gcr gar google gcloud cloud cloudsdk
	firebase firestore bigquery bq pubsub ecr eks cdk iam registry core default target current main root master management shared
	deploy deployment build ci app next public react vite tf var my our`)

// NamesWhose reports whether an account's key has a word that may be its owner's name, as in scanner_aws_account_id.
// The account of a replica or a peer may be anyone's too.
func (k *Key) NamesWhose() bool {
	if table.MatchAny("destination* replica* peer* accepter", last(k.above)) {
		return true
	}
	return slices.ContainsFunc(k.words, func(word string) bool { return !ownAccountWords.Has(word) && !isEnvironment(word) })
}

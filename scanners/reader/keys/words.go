package keys

import (
	_ "embed"
	"strings"
	"sync"

	"trustmap/internal/table"
)

//go:embed keys.txt
var keyTable string

// word is all that keys.txt says of one word.
type word struct {
	subject Subject
	topics  Topics
	lists   list
}

// list is a set of the sections of keys.txt that only list words.
type list uint16

const (
	fillers list = 1 << iota
	mentions
	ignoredKeys
	ignoredWords
	partyWords
	notPartyBefore
	notPartyAfter
	letInWords
	relays
	behindIngress
	bucketAttributes
)

// vocabulary has one entry for a word, so that a key costs one look-up for each of its words.
var vocabulary = sync.OnceValue(func() map[string]word {
	words := make(map[string]word, strings.Count(keyTable, " "))
	for row := range table.Rows(keyTable) {
		w := words[row.Word]
		switch row.Section {
		case "subject":
			w.subject = Subject(row.Value)
		case "topic":
			w.topics = topicNamed(row.Value)
		default:
			w.lists |= listNamed(row.Section)
		}
		words[row.Word] = w
	}
	return words
})

// has reports whether any of the words is in the list.
func (l list) has(words ...string) bool {
	for _, text := range words {
		if vocabulary()[text].lists&l != 0 {
			return true
		}
	}
	return false
}

func listNamed(section string) list {
	switch section {
	case "filler":
		return fillers
	case "mention":
		return mentions
	case "ignored":
		return ignoredKeys
	case "ignored word":
		return ignoredWords
	case "other party":
		return partyWords
	case "not a party before":
		return notPartyBefore
	case "not a party after":
		return notPartyAfter
	case "let in":
		return letInWords
	case "relay":
		return relays
	case "behind ingress":
		return behindIngress
	case "of a bucket":
		return bucketAttributes
	}
	return 0
}

func topicNamed(name string) Topics {
	switch name {
	case "aws":
		return AWS
	case "gcp":
		return GCP
	case "azure":
		return Azure
	case "r2":
		return R2
	case "other product":
		return OtherProduct
	case "annotation":
		return Annotation
	case "download":
		return Downloads
	case "container":
		return Container
	}
	return 0
}

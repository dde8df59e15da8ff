package reader

import (
	"cmp"
	_ "embed"
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

//go:embed keys.txt
var keyTable string

var (
	fillers      = table.Section(keyTable, "filler")
	subjects     = table.Section(keyTable, "subject")
	topicWords   = table.Section(keyTable, "topic")
	mentionWords = table.Section(keyTable, "mention")
	ignoredKeys  = table.Section(keyTable, "ignored")
	othersWords  = table.Section(keyTable, "others")
	servedKeys   = table.Section(keyTable, "served")
)

// topics is a set of the topics in keys.txt.
type topics uint16

const (
	aboutIngress topics = 1 << iota
	aboutAWS
	aboutGCP
	aboutAzure
	aboutR2
	aboutOtherProduct
	aboutGrant
	aboutAnnotation
	aboutContainer
	aboutParty
	aboutDownloads
	aboutLinks
)

var topicNamed = map[string]topics{
	"ingress": aboutIngress, "aws": aboutAWS, "gcp": aboutGCP, "azure": aboutAzure, "r2": aboutR2, "other product": aboutOtherProduct,
	"grant": aboutGrant, "party": aboutParty, "download": aboutDownloads, "annotation": aboutAnnotation, "container": aboutContainer,
}

// key is what the keys that lead to a value say about it.
type key struct {
	outer   *key
	words   []string // of the nearest key that says anything, without fillers and environments at its end
	whole   []string // the same with its fillers
	subject string   // what its last word stands for
	own     topics   // of the nearest key
	topics  topics   // of all the keys
	env     finding.Environment
	ignored bool
}

// alone returns what a name says by itself.
func alone(name string) *key {
	if known, ok := names.Load(name); ok {
		return known.(*key)
	}
	k := &key{ignored: ignoredKeys().Has(strings.ToLower(name))}
	// The prefix of nginx.ingress.kubernetes.io/auth-url says who reads the annotation, not what it is.
	words := table.Split(strings.Clone(name[strings.LastIndexByte(name, '/')+1:]))
	for i, word := range words {
		k.own |= topicNamed[topicWords()[word]]
		k.ignored = k.ignored || othersWords().Has(word) || word == "security" && i > 0 && words[i-1] == "content"
		if finding.EnvironmentNamed(word) != "" && isEnvironmentKey(words, word) {
			k.env = finding.EnvironmentIn(name)
		}
	}
	k.topics = k.own
	k.whole = trimEnd(words, func(word string) bool { return finding.EnvironmentNamed(word) != "" || word[0] <= '9' })
	k.words = trimEnd(k.whole, func(word string) bool { return fillers().Has(word) || finding.EnvironmentNamed(word) != "" })
	if last := len(k.words) - 1; last >= 0 {
		k.subject = subjects()[k.words[last]]
		if mentionWords().Has(k.words[last]) || last > 0 && k.subject == "address" && mentionWords().Has(k.words[last-1]) {
			k.topics |= aboutLinks
		}
	}
	if len(name) < 64 && namesKept.Add(1) < maxNames {
		names.Store(strings.Clone(name), k)
	}
	return k
}

// names keeps the answers of alone, since a repository uses the same few keys over and over.
var (
	names     sync.Map
	namesKept atomic.Int64
)

const maxNames = 10_000

// child returns the key for a name below this one.
func (k *key) child(name string) *key {
	if name == "" {
		return k
	}
	next := *alone(name)
	next.outer, next.topics, next.env = k, next.topics|k.topics, cmp.Or(next.env, k.env)
	if len(next.words) == 0 {
		next.outer, next.words, next.subject, next.own = k.outer, k.words, k.subject, k.own
		next.whole = slices.Concat(k.whole, next.whole)
	}
	return &next
}

// Telling reports whether a key's name says that its value is a target, whatever the value looks like.
func Telling(name string) bool {
	switch alone(name).subject {
	case "", "secret":
		return false
	}
	return true
}

// isEnvironmentKey leaves out the words that, in a longer key, are seldom about a stage of deployment.
func isEnvironmentKey(words []string, word string) bool {
	return len(words) == 1 || word != "local" && word != "stage" && word != "integration" && word != "review" && word != "preview"
}

func trimEnd(words []string, drop func(string) bool) []string {
	for len(words) > 0 && drop(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

func (k *key) about(any topics) bool { return k.topics&any != 0 }

func (k *key) has(words ...string) bool {
	return slices.ContainsFunc(k.words, func(word string) bool { return slices.Contains(words, word) })
}

// beforeLast returns the word before the subject, which may be the last word of the key above.
func (k *key) beforeLast() string {
	if len(k.words) > 1 {
		return k.words[len(k.words)-2]
	}
	if k.outer != nil && len(k.outer.words) > 0 {
		return k.outer.words[len(k.outer.words)-1]
	}
	return ""
}

// setting identifies the key across environments: API_URL in .env.dev and .env.prod, or under dev: and prod:.
func (k *key) setting() uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(k.beforeLast()))
	for _, word := range k.words {
		if finding.EnvironmentNamed(word) == "" {
			hash.Write([]byte(word))
		}
	}
	return hash.Sum32()
}

// product returns the product whose address the key holds, as SONAR_HOST_URL and vault.address do.
func (k *key) product() string {
	isAddress := func(word string) bool { return subjects()[word] == "host" || subjects()[word] == "address" }
	if k.subject != "host" && k.subject != "address" {
		return ""
	}
	switch words := trimEnd(k.words, isAddress); len(words) {
	case 0:
		return finding.ProductNamed(k.beforeLast())
	case 1:
		return finding.ProductNamed(words[0])
	}
	return ""
}

// served tells whether the key names what the project itself serves: "always", "deployed", "zone" or "".
func (k *key) served() string {
	if k.about(aboutAnnotation | aboutOtherProduct) {
		return ""
	}
	if k.about(aboutIngress) && (k.subject == "host" || k.has("url", "urls") && len(k.words) == 1) && !k.has("auth", "backend", "upstream") {
		return "always"
	}
	if sort := servedKeys()[strings.Join(k.whole, "_")]; sort != "" && !strings.HasPrefix(k.beforeLastKey(), "origin") {
		return sort
	}
	return ""
}

func (k *key) beforeLastKey() string {
	if k.outer == nil {
		return ""
	}
	return strings.Join(k.outer.words, "_")
}

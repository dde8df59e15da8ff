// Package keys works out what the names that lead to a value say about it. It never sees the value.
package keys

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

// Subject is what a key's last word stands for.
type Subject string

// The subjects, as keys.txt names them.
const (
	Host         Subject = "host"
	Address      Subject = "address" // a host or a URL, or else something local such as a path
	Bucket       Subject = "bucket"
	Image        Subject = "image"
	Registry     Subject = "registry"
	Project      Subject = "project"
	Subscription Subject = "subscription"
	Account      Subject = "account"
	Secret       Subject = "secret"
	Script       Subject = "script"
)

// Topics is a set of the things that a key's words speak of.
type Topics uint16

// The topics.
const (
	AWS Topics = 1 << iota
	GCP
	Azure
	R2
	OtherProduct // one that has buckets, projects or accounts of its own
	Annotation
	Container
	Downloads
	Links
	relay // something that passes requests on
)

// Key is what the keys that lead to a value say about it. The zero Key says nothing.
type Key struct {
	Subject Subject
	Env     finding.Environment
	Party   finding.Party
	Ignored bool

	words []string // of the nearest key that says anything, without fillers and environments at its end
	whole []string // the same with its fillers
	above []string // the words of the key above that one

	subjectAbove Subject
	own          Topics // of the nearest key
	topics       Topics // of all the keys
	ingress      ingressPart
}

// Named returns the key of a name that has none above it.
func Named(name string) Key { return new(Key).Child(name) }

// Child returns the key for a name below this one.
func (k *Key) Child(name string) Key {
	if name == "" {
		return *k
	}
	next := *alone(name)
	next.Party = k.partyOf(&next)
	next.Env = cmp.Or(next.Env, k.Env)
	next.topics |= k.topics
	next.ingress = k.ingress.then(next.ingress)
	if len(next.words) > 0 {
		next.above, next.subjectAbove = k.words, k.Subject
		return next
	}
	next.Subject, next.words, next.own = k.Subject, k.words, k.own
	next.above, next.subjectAbove = k.above, k.subjectAbove
	next.whole = slices.Concat(k.whole, next.whole)
	return next
}

// known keeps the answers of alone, since a repository uses the same few keys over and over.
var (
	known     sync.Map
	knownKeys atomic.Int64
)

const (
	maxKnownKeys   = 20_000
	maxKnownLength = 80
)

// alone returns what a name says by itself.
func alone(name string) *Key {
	if k, ok := known.Load(name); ok {
		return k.(*Key)
	}
	name = strings.Clone(name) // so that the file's text is not kept with it
	k := parse(name)
	if len(name) <= maxKnownLength && knownKeys.Add(1) < maxKnownKeys {
		known.Store(name, k)
	}
	return k
}

func parse(name string) *Key {
	// The prefix of nginx.ingress.kubernetes.io/auth-url says who reads the annotation, not what it is.
	short := name[strings.LastIndexByte(name, '/')+1:]
	words := table.Split(short)
	k := &Key{Ignored: ignoredKeys.has(strings.ToLower(name)), ingress: ingressIn(short, words)}
	var lists list
	for _, text := range words {
		w := vocabulary()[text]
		k.own |= w.topics
		lists |= w.lists
		if namesEnvironment(words, text) {
			k.Env = finding.EnvironmentIn(name)
		}
	}
	k.Ignored = k.Ignored || lists&ignoredWords != 0 || namesApplication(words)
	k.Party = partyIn(words)
	k.topics = k.own
	if lists&relays != 0 {
		k.topics |= relay
	}
	k.whole = trimEnd(words, func(word string) bool { return word[0] <= '9' || isEnvironment(word) })
	k.words = trimEnd(k.whole, func(word string) bool { return fillers.has(word) || isEnvironment(word) })
	k.Subject = vocabulary()[last(k.words)].subject
	if mentions.has(last(k.words)) || k.Subject == Address && mentions.has(k.beforeLast()) {
		k.topics |= Links
	}
	return k
}

// namesApplication finds the id of a phone's application, which is a host's name backwards: com.acme.app.
func namesApplication(words []string) bool {
	ending := strings.Join(words[max(len(words)-2, 0):], "")
	return table.MatchAny("bundleid bundleidentifier applicationid packagename", ending)
}

func isEnvironment(word string) bool { return finding.EnvironmentNamed(word) != "" }

// namesEnvironment leaves out the words that, in a longer key, are seldom about a stage of deployment.
func namesEnvironment(words []string, word string) bool {
	return isEnvironment(word) && (len(words) == 1 || !table.MatchAny("local stage integration review preview", word))
}

func trimEnd(words []string, drop func(string) bool) []string {
	for len(words) > 0 && drop(last(words)) {
		words = words[:len(words)-1]
	}
	return words
}

func last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// About reports whether the key, or one above it, speaks of any of the topics.
func (k *Key) About(topics Topics) bool { return k.topics&topics != 0 }

// Has reports whether the nearest key that says anything has one of the words.
func (k *Key) Has(words ...string) bool {
	return slices.ContainsFunc(k.words, func(word string) bool { return slices.Contains(words, word) })
}

// IsSilent reports whether the key says nothing of what its value is.
func (k *Key) IsSilent() bool { return k.Subject == "" && k.own == 0 }

// beforeLast returns the word before the subject, which may be the last word of the key above.
func (k *Key) beforeLast() string {
	if len(k.words) > 1 {
		return k.words[len(k.words)-2]
	}
	return last(k.above)
}

// Setting identifies the key across environments: API_URL in .env.dev and .env.prod, or under dev: and prod:. It is 0
// where there is no key.
func (k *Key) Setting() uint32 {
	if len(k.words) == 0 {
		return 0
	}
	words := slices.DeleteFunc(slices.Clone(k.words), isEnvironment)
	return finding.Digest(k.beforeLast() + strings.Join(words, ""))
}

// Product returns the product whose address the key holds, as SONAR_HOST_URL and vault.address do.
func (k *Key) Product() string {
	isScraped := k.Has("urls", "targets") && k.beforeLast() == "prometheus" // they only speak its format
	if !k.Subject.isPlace() || isScraped {
		return ""
	}
	words := trimEnd(k.words, func(word string) bool { return vocabulary()[word].subject.isPlace() })
	switch len(words) {
	case 0:
		return finding.ProductNamed(k.beforeLast())
	case 1:
		return finding.ProductNamed(words[0])
	}
	return ""
}

func (s Subject) isPlace() bool { return s == Host || s == Address }

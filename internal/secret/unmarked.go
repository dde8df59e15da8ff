package secret

import (
	"strings"
	"sync"

	"trustmap/internal/table"
)

// Many services put a token with no issuer's mark into an address: as a label of the host, or where the tenant stands
// in the path. Only its randomness gives it away.

const (
	shortestToken     = 20
	shortestFeedToken = 16
)

// generators are the providers who make up long random labels for their customers' resources. Those are no secret.
var generators = sync.OnceValue(func() table.Words {
	return table.Set(`amazonaws.com amazonaws.com.cn on.aws amazoncognito.com awsapprunner.com awsglobalaccelerator.com
		elasticbeanstalk.com azure.com azure.net windows.net azurecontainerapps.io azurecr.io azureedge.net azurefd.net
		azurewebsites.net azconfig.io azmk8s.io cloudapp.net trafficmanager.net run.app gateway.dev cloud.goog
		storage.googleapis.com cloudflarestorage.com r2.dev supabase.co found.io elastic-cloud.com cloud.es.io
		hashicorp.cloud ondigitalocean.com cleverapps.io platformsh.site scw.cloud ovh.net aliyuncs.com report-uri.com`)
})

// feeds are the package hosts whose addresses may have a token in front of the account.
var feeds = sync.OnceValue(func() table.Words {
	return table.Set("fury.io cloudsmith.io packagecloud.io repo.packagist.com myget.org")
})

// IsFeedToken reports whether the first part of a path on a package host is a token rather than an account.
func IsFeedToken(host, part string) bool {
	return len(part) >= shortestFeedToken && feeds().HasDomain(host) && irregularityOf(part).total() >= 3
}

// hasUnmarkedToken looks at a host, with or without a tenant after it.
func hasUnmarkedToken(name string) bool {
	if len(name) < shortestToken || strings.ContainsAny(name, ": ") {
		return false // buckets and accounts have a scheme; their names are often generated, and open nothing
	}
	host, tenant, _ := strings.Cut(name, "/")
	if !strings.Contains(host, ".") {
		return false
	}
	if IsToken(host) && !generators().HasDomain(strings.ToLower(host)) {
		return true
	}
	return IsToken(tenant) || IsFeedToken(strings.ToLower(host), tenant)
}

// address matches a URL, or a name as entries have it. Its groups are the scheme, the host and the path.
var address = pattern(`([a-z0-9]+://)?((?:[a-z0-9-]+\.)+[a-z]{2,})((?:/[\w~-]+)*)`)

func redactUnmarkedTokens(text string) string {
	return address().ReplaceAllStringFunc(text, func(found string) string {
		groups := address().FindStringSubmatch(found)
		scheme, host, path := groups[1], groups[2], groups[3]
		first, _, isDeep := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		isPage := scheme != "" || isDeep // a page's id is as random as a token
		switch {
		case table.MatchAny("s3:// gs:// r2://", scheme):
			return found
		case hasUnmarkedToken(host), IsFeedToken(strings.ToLower(host), first), !isPage && IsToken(first):
			return note
		}
		return found
	})
}

// IsToken reports whether part of a name is too long and too random for a person to have chosen it.
func IsToken(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(c rune) bool { return !isLetter(c) && !isDigit(c) }) {
		if isRandomWord(word) {
			return true
		}
	}
	return holdsUUID(name)
}

func isRandomWord(word string) bool {
	if len(word) < shortestToken {
		return false
	}
	found := irregularityOf(word)
	return found.digitEdges >= 4 || found.total()*4 > len(word)
}

const uuidShape = "00000000-0000-0000-0000-000000000000"

func holdsUUID(name string) bool {
	for start := range len(name) - len(uuidShape) + 1 {
		if IsUUID(name[start : start+len(uuidShape)]) {
			return true
		}
	}
	return false
}

// IsUUID reports whether a text is a UUID, in either letter case.
func IsUUID(text string) bool {
	if len(text) != len(uuidShape) {
		return false
	}
	for i := range len(text) {
		fits := text[i] == '-'
		if uuidShape[i] == '0' {
			fits = strings.IndexByte("0123456789abcdefABCDEF", text[i]) >= 0
		}
		if !fits {
			return false
		}
	}
	return true
}

// irregularity counts the places at which a text stops reading like words.
type irregularity struct {
	digitEdges int // a letter beside a digit
	humps      int // a capital after a small letter
	clusters   int // a consonant after three others
}

func (i irregularity) total() int { return i.digitEdges + i.humps + i.clusters }

func irregularityOf(text string) irregularity {
	var found irregularity
	var previous rune
	consonants := 0
	for _, c := range text {
		switch {
		case isLetter(previous) && isDigit(c), isDigit(previous) && isLetter(c):
			found.digitEdges++
		case isSmall(previous) && isCapital(c):
			found.humps++
		}
		consonants++
		if !isLetter(c) || strings.ContainsRune("aeiouyAEIOUY", c) {
			consonants = 0
		}
		if consonants > 3 {
			found.clusters++
		}
		previous = c
	}
	return found
}

func isSmall(c rune) bool   { return 'a' <= c && c <= 'z' }
func isCapital(c rune) bool { return 'A' <= c && c <= 'Z' }
func isLetter(c rune) bool  { return isSmall(c) || isCapital(c) }
func isDigit(c rune) bool   { return '0' <= c && c <= '9' }

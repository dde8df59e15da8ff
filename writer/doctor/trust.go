package doctor

import (
	"fmt"
	"strings"

	"trustmap/internal/table"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
)

// fileGlobs look like wildcards on top-level domains.
const fileGlobs = "py md sh tf rs so pl cc zip java properties mk pub map prod in ps"

// checkTrust reads a clause, of an entry, that grants trust.
func checkTrust(text, clause string) []Finding {
	var findings []Finding
	hasNames := false
	for _, word := range entry.Identifiers(clause) {
		if isEveryBucket(word) {
			findings = append(findings, wideWildcard(word, "every bucket of every customer"))
			continue
		}
		t, ok := targetIn(word)
		switch {
		case !ok:
		case isAcceptable(t):
			hasNames = true
			findings = append(findings, checkVendor(text, word, t)...)
		default:
			findings = append(findings, checkRefused(text, word, t)...)
		}
	}
	return append(findings, checkBlanketTrust(clause, hasNames)...)
}

func isEveryBucket(word string) bool {
	scheme, name, _ := strings.Cut(word, "://")
	return table.MatchAny("s3 gs az r2", scheme) && name != "" && strings.Trim(name, "*/") == ""
}

func targetIn(word string) (t target.Target, ok bool) {
	ending, isGlob := strings.CutPrefix(word, "*.")
	if !strings.ContainsAny(word, ".:") || isGlob && table.MatchAny(fileGlobs, ending) {
		return target.Target{}, false
	}
	t, err := target.Parse(word)
	return t, err == nil
}

// isAcceptable is also true of *.internal and the like, which trustmap would not write but which hold no stranger.
func isAcceptable(t target.Target) bool {
	refusal := t.Refusal()
	return refusal == "" || t.IsLocal() || t.IsInternal() && refusal != target.Metadata
}

// checkRefused reads a name that trustmap never trusts.
func checkRefused(text, word string, t target.Target) []Finding {
	refusal := t.Refusal()
	isDangerous := refusal == target.DropSite || refusal == target.Metadata
	switch {
	case refusal == target.PublicSuffix && target.CleanHost("x."+t.Host()) == "":
		return nil // no top-level domain, so a pattern for files
	case t.IsWildcard() || strings.HasSuffix(word, "/*"):
		return []Finding{wideWildcard(word, string(refusal))}
	case isDangerous && entry.SlotOf(text).IsTrust(), entry.IsTrustmaps(text):
		message := t.Name + " must not be trusted: it is " + string(refusal)
		return []Finding{problem("never-trusted", message, "take it out of the entry")}
	case refusal == target.PublicSuffix || isContext(text):
		return nil
	}
	return []Finding{advice("shared-host", t.Name+" is "+string(refusal), "name your own tenant on it, as in github.com/acme")}
}

// isContext reports whether an entry stands in a built-in slot in which a host is named without being trusted.
func isContext(text string) bool {
	slot := entry.SlotOf(text)
	return slot != "" && !slot.IsTrust()
}

// checkVendor advises against the whole of a vendor's domain, on which all of its customers have accounts.
func checkVendor(text, word string, t target.Target) []Finding {
	if t.Kind != target.Domain || isContext(text) {
		return nil
	}
	isBare := strings.TrimPrefix(t.Host(), "www.") == t.Identity().Domain && target.SplitURL(word).Path == ""
	if !isBare || !propose.IsVendors(t) || entry.IsTrustmaps(text) {
		return nil
	}
	return []Finding{advice("vendor-domain", t.Name+" is a vendor's, where strangers have accounts too",
		"name your own account there, as in acme.sentry.io")}
}

func wideWildcard(word, what string) Finding {
	return problem("wide-wildcard", word+" covers strangers: it is "+what,
		"name your own hosts, or a wildcard under your own domain")
}

const (
	everyWords = `all|any|every|tod[oa]s|cualquier`
	kindWords  = `the|los|las|public|external|cloud|third-party|aws|s3|gcp|azure|github|docker|npm|` +
		`container|package|remote|web|other`
	placeWords = `services?|domains?|hosts?|buckets?|urls?|(?:web)?sites?|registr(?:y|ies)|endpoints?|providers?|destinations?|` +
		`servers?|repos(?:itor(?:y|ies))?|apis?|servicios?|dominios?|sitios?|registros?|proveedor(?:es)?|destinos?|` +
		`servidor(?:es)?|repositorios?`
	everything = `(?:trust|allow)s?\s+(?:everything|anything|everyone|all\s*$)|(?:everything|anything)\s+is\s+(?:trusted|safe)|` +
		`(?:the\s+(?:whole|entire)|all\s+of\s+the)\s+internet|conf\pL+\s+en\s+todo(?:\s*$|\s+internet)|todo\s+es\s+de\s+confianza`
	narrowingWords = `under|below|within|inside|in|on|at|of|from|for|behind|that|which|whose|with|we|you|owned|named|matching|` +
		`starting|ending|prefixed|listed|hosted|tagged|belonging|are\s+(?:private|hosted|in|on|under|behind|named)|` +
		`use|run|live|require|must|bajo|dentro|del?|en|que|con|cuy\pL+|intern\pL+|propi\pL+|privad\pL+`
)

var (
	// blanket has the phrase as its group.
	blanket = pattern(`(?i)(?:^|[^\pL])((?:` + everyWords + `)\s+(?:(?:` + kindWords + `)\s+)*(?:` + placeWords + `)|` +
		everything + `)(?:$|[^\pL])`)
	// narrowed is how a sentence goes on when "all repositories" are only some.
	narrowed     = pattern(`(?i)^\s*(?:` + narrowingWords + `)(?:$|[^\pL])`)
	stillBlanket = pattern(
		`(?i)^\s*(?:in|on|en|de)\s+(?:the\s+|la\s+)?(?:cloud|nube|internet|web|aws|azure|gcp|github|confianza|terceros)\s*$`,
		`^\s*(?:are|is)\s+trusted`, `^\s*(?:son|es)\s+de\s+confianza`,
	)
)

func checkBlanketTrust(clause string, hasNames bool) []Finding {
	match := blanket().FindStringSubmatchIndex(clause)
	if match == nil {
		return nil
	}
	phrase, rest := clause[match[2]:match[3]], clause[match[3]:]
	isNarrowed := hasNames || narrowed().MatchString(rest)
	if isNarrowed && !stillBlanket().MatchString(rest) {
		return nil
	}
	return []Finding{problem("blanket-trust", fmt.Sprintf("%q trusts strangers as well", phrase),
		"name your own hosts, buckets and accounts; trustmap scan finds them")}
}

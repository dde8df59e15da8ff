package doctor

import (
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

const (
	yourWords  = `your|tus?|sus?|votre|vos|deine?|ihre?|seu|sua`
	ownerWords = `org|orgs|organi[sz]ation|organizaci[oó]n|company|corp|empresa|entreprise|firma`
	thingWords = ownerWords + `|domain|dominio|domaine|bucket|team|equipo|project|proyecto|registry|repo|user|usuario|account`
)

var (
	// bracketed matches {x}, {{x}}, <x> and [x]. Its group leaves out the character in front.
	bracketed = pattern(`(?:^|[^$%#{])(\{\{?[^{}\n]{1,200}\}\}?|<[^<>\n]{1,200}>|\[[^\[\]\n]{1,200}\])`)
	// asksReader matches what is in such brackets, where it tells the reader what to put there.
	asksReader = pattern(`(?i)^(?:`+yourWords+`|insert|enter|fill)[-_ ]`, `^(?:`+ownerWords+`)(?:[-_ ]?name)?$`)
	shouted    = pattern(`^\{\{? ?[A-Z][A-Z0-9_]{2,}`)
	// fillIn matches a name that stands for the reader's own: your-org, YOUR_COMPANY, mycompany, tu-otro-bucket.
	fillIn = pattern(`(?i)^(?:` + yourWords + `|my|mi)[-_]?(?:[a-z0-9]+[-_])*(?:` + thingWords + `)s?(?:[-_]?(?:name|id|here))?$`)
	// blankValue matches a whole value.
	blankValue = pattern(`(?i)^(?:todo|tbd|fixme|change[-_ ]?me|fill[-_ ]?(?:me|this)?[-_ ]?in|x{3,}|\.{3}|…)$`,
		`^\$\{?[A-Z_]+\}?$`)
	// aboutExamples matches a clause that speaks of example.com as such.
	aboutExamples = pattern(`(?i)(?:^|\s)(?:tests?|fixtures?|dummy|fake|placeholders?|reserved|pruebas?)(?:$|[\s,:])`)
)

// checkTemplate finds the first part of a published template that was never filled in.
func checkTemplate(list, text string) []Finding {
	blank := blankInBrackets(list, text)
	if blank == "" {
		blank = fillInName(text)
	}
	if blank == "" && list == settings.Environment {
		blank = exampleIn(text)
	}
	if blank == "" {
		return nil
	}
	message := fmt.Sprintf("%.70s was never filled in", blank)
	return []Finding{problem("placeholder", message, "put the real value there, or delete the entry")}
}

// blankInBrackets passes over the brackets by which people describe names, as in pr-<number>.acme.com.
func blankInBrackets(list, text string) string {
	value := valueOf(text)
	for _, match := range bracketed().FindAllStringSubmatchIndex(value, -1) {
		before, group, after := value[:match[2]], value[match[2]:match[3]], value[match[3]:]
		inside := strings.Trim(group, "{}<>[] ")
		standsAlone := (before == "" || strings.ContainsAny(before[len(before)-1:], " (`\"'")) && !continuesName(after)
		switch {
		case asksReader().MatchString(inside):
			return group
		case list != settings.Environment || !standsAlone:
		case shouted().MatchString(group):
			return group
		case group[0] != '[' && startsValue(before) && isDescription(inside):
			return group
		}
	}
	return ""
}

func continuesName(after string) bool {
	after = strings.TrimPrefix(after, ".")
	return after != "" && !strings.ContainsAny(after[:1], " \n,;:)`\"'")
}

// startsValue reports whether a text is followed by a value of its own, rather than by the rest of a sentence.
func startsValue(before string) bool {
	before = strings.TrimRight(before, " `\"'")
	return before == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, ",")
}

// isDescription tells "caso de uso" from real names that were left in their brackets, and from JSON.
func isDescription(inside string) bool {
	return !strings.Contains(inside, `"`) && !slices.ContainsFunc(entry.Identifiers(inside), func(word string) bool {
		_, isTarget := targetIn(word)
		return isTarget
	})
}

// fillInName looks at the part of a name that says whose it is, since your-account.acme.com is a real host.
func fillInName(text string) string {
	for _, word := range entry.Identifiers(text) {
		owner := word
		if t, ok := targetIn(word); ok {
			owner = t.Identity().Label
		}
		if fillIn().MatchString(owner) {
			return word
		}
	}
	return ""
}

// exampleIn returns a value such as TODO, or a name under a domain that is reserved for documentation.
func exampleIn(text string) string {
	value := valueOf(text)
	if entry.Label(text) != "" && blankValue().MatchString(value) {
		return value
	}
	for _, clause := range grantingClauses(text) {
		words := entry.Identifiers(clause)
		i := slices.IndexFunc(words, isExample)
		if i >= 0 && !aboutExamples().MatchString(clause) {
			return words[i]
		}
	}
	return ""
}

func isExample(word string) bool {
	host, _, _ := strings.Cut(target.SplitURL(strings.ToLower(word)).Hosts[0], ":")
	return table.MatchAny("*.example.com *.example.org *.example.net *.ejemplo.com", "."+host)
}

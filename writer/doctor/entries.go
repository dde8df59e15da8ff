package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/secret"
	"trustmap/internal/table"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

func checkList(list string, entries []string, builtIn int) (findings []Finding) {
	if !settings.KeepsDefaults(list, entries) {
		f := Finding{Level: Problem, Check: "defaults-missing", List: list, Fix: `put "$defaults" first in the list: trustmap doctor --fix`}
		own, noun := len(entries), "rules"
		if list == settings.Environment {
			noun = "entries"
		}
		f.Message = `"$defaults" is missing`
		if i := slices.IndexFunc(entries, settings.IsMisspeltDefaults); i >= 0 {
			own, f.Entry, f.Text, f.Message = own-1, i+1, entries[i], `"$defaults" is misspelt, so it is ordinary text`
		}
		if builtIn == 1 {
			noun = strings.TrimSuffix(noun, "s")
		}
		f.Message = fmt.Sprintf("%s: %d built-in %s replaced by your %d; %s", list, builtIn, noun, own, f.Message)
		findings = append(findings, f)
	}
	first := map[string]int{}
	for i, text := range entries {
		found := CheckEntry(list, text)
		if same := strings.ToLower(strings.Join(strings.Fields(text), " ")); first[same] == 0 {
			first[same] = i + 1
		} else if !strings.HasPrefix(text, "#") && same != "" {
			found = append(found, Finding{Level: Advice, Check: "duplicate", Message: fmt.Sprintf("repeats entry %d", first[same]), Fix: "delete one of them"})
		}
		for _, f := range found {
			if f.List, f.Entry = list, i+1; !secret.In(text) {
				f.Text = fmt.Sprintf("%.70s", text)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	toolPattern = pattern(`^\s*(?:Bash|Read|Edit|Write|WebFetch|PowerShell)\(.*\)\s*$|^\s*mcp__\S+$|^\s*\^|\\\.\w|\\[dws][+*]|\(\?[:i]|\]\+|\.[*+]\\?\.|^\S*\.\*\S*$`)
	placeholder = pattern(`(?:^|[^$\w/.-])(\{[A-Z][A-Z0-9_]{2,}[^{}]{0,200}\})`)
	clauseEnd   = pattern(`[.!?](?:\s|$)|[;\n—]|\s(?:but|pero)\s`)
	negation    = pattern(`(?i)(?:^|[^\pL.-])(?:never|not|no|none|nothing|outside|(?:is|are|as) external|untrusted|distrust|block(?:ed)?|deny|denied|forbidden|avoid|` +
		`sensitive|nunca|jamás|ningún|ninguna?|fuera|(?:es|son|como) extern[oa]s?|bloquea\pL*|prohibid\pL+|sensibles?)(?:$|[^\pL.-])|n['’]t\b`)
	blanket = pattern(`(?i)(?:^|[^\pL])((?:all|any|every|tod[oa]s|cualquier)\s+(?:(?:the|los|las|public|external|cloud|third-party|aws|s3|gcp|azure|` +
		`github|docker|npm|container|package|remote|web|other)\s+)*(?:services?|domains?|hosts?|buckets?|urls?|(?:web)?sites?|registr(?:y|ies)|endpoints?|` +
		`providers?|destinations?|servers?|repos(?:itor(?:y|ies))?|apis?|servicios?|dominios?|sitios?|registros?|proveedor(?:es)?|destinos?|` +
		`servidor(?:es)?|repositorios?)|(?:trust|allow)s?\s+(?:everything|anything|everyone|all\s*$)|(?:everything|anything)\s+is\s+(?:trusted|safe)|` +
		`(?:the\s+(?:whole|entire)|all\s+of\s+the)\s+internet|conf\pL+\s+en\s+todo(?:\s*$|\s+internet)|todo\s+es\s+de\s+confianza)(?:$|[^\pL])`)
	// narrowed is how a sentence goes on when "all repositories" are only some.
	narrowed = pattern(`(?i)^\s*(?:under|below|within|inside|in|on|at|of|from|for|behind|that|which|whose|with|we|you|owned|named|matching|starting|ending|` +
		`prefixed|listed|hosted|tagged|belonging|are\s+(?:private|hosted|in|on|under|behind|named)|use|run|live|require|must|bajo|dentro|del?|en|que|con|cuy\pL+|intern\pL+|propi\pL+|privad\pL+)(?:$|[^\pL])`)
	stillBlanket = pattern(`(?i)^\s*(?:(?:in|on|en|de)\s+(?:the\s+|la\s+)?(?:cloud|nube|internet|web|aws|azure|gcp|github|confianza|terceros)\s*$|` +
		`(?:are|is)\s+trusted|(?:son|es)\s+de\s+confianza)`)
	localPath  = pattern(`(?:^|[\s(` + "`" + `"'])(?:~[/\\]|/[\w.-]+/|[A-Za-z]:\\)\S+`)
	anyProject = pattern(`(?i)working directory|started in|current (?:repo|project)|directorio de trabajo|whichever|any repo`)
)

var (
	trustLabels = table.Words{
		string(entry.SourceControl): "", string(entry.Domains): "", string(entry.Buckets): "", string(entry.Services): "", string(entry.PackageRegistry): "",
	}
	// Under these labels an entry marks what needs care, and trusts nothing.
	guardLabels = "Sensitive* Protected* Data* Network* Host* Repository*"
	fileGlobs   = table.Set("*.py *.md *.sh *.tf *.rs *.so *.pl *.cc *.zip *.java *.properties *.mk *.pub *.map *.prod *.in *.ps")
)

// CheckEntry returns what is wrong with one entry of a list.
func CheckEntry(list, text string) (findings []Finding) {
	add := func(level Level, check, message, fix string) {
		findings = append(findings, Finding{Level: level, Check: check, Message: message, Fix: fix})
	}
	if secret.In(text) {
		add(Problem, "credential", "holds a credential, which is sent with every classifier call", "take it out, and replace the credential")
		text = secret.Redact(text)
	}
	if toolPattern().MatchString(text) {
		add(Advice, "pattern", "is a pattern, but the classifier reads prose", "say it in a sentence; tool patterns belong under permissions")
	}
	if list != settings.Environment {
		return findings
	}
	if match := placeholder().FindStringSubmatch(text); match != nil {
		add(Problem, "placeholder", match[1]+" was never filled in", "put the real value there, or delete the entry")
	}
	label := entry.Label(text)
	if strings.EqualFold(label, "Trusted repo") && isPinned(text) {
		add(Problem, "pinned-repo", "pins Trusted repo to one repository, which breaks every other project", "delete the entry; name the org under Source control")
	}
	if !table.MatchAny(guardLabels, label) {
		for _, clause := range clauseEnd().Split(text, -1) {
			if !negation().MatchString(clause) {
				findings = append(findings, checkTrust(label, clause)...)
			}
		}
	}
	if _, value, _ := strings.Cut(text, ":"); len(findings) == 0 && trustLabels.Has(label) && !negation().MatchString(value) &&
		!slices.ContainsFunc(entry.Identifiers(value), func(word string) bool { return strings.ContainsAny(word, ".:/-_0123456789") }) {
		add(Advice, "vague", "names nothing concrete", "name the hosts, buckets or orgs; trustmap scan finds them")
	}
	return findings
}

func isPinned(text string) bool {
	return !anyProject().MatchString(text) && (localPath().MatchString(text) || slices.ContainsFunc(entry.Identifiers(text), func(word string) bool {
		return target.FromGit(word).Path != "" && strings.Contains(word, "/") && !strings.HasSuffix(word, "*")
	}))
}

// checkTrust reads a clause that grants trust.
func checkTrust(label, clause string) (findings []Finding) {
	names := 0
	for _, word := range entry.Identifiers(clause) {
		if !strings.ContainsAny(word, ".:") {
			continue
		}
		t, err := target.Parse(word)
		isWide := t.IsWildcard() || strings.HasSuffix(word, "/*")
		switch refusal := t.Refusal(); {
		case table.MatchAny("s3://* gs://* az://* r2://*", word) && strings.Trim(word[5:], "*/") == "" && len(word) > 5:
			findings = append(findings, wildcard(word, "every bucket of every customer"))
		case err != nil || fileGlobs.Has(word):
		case refusal == "" || t.IsInternal() && refusal != target.Metadata || t.IsLocal():
			names++
		case refusal == target.PublicSuffix && target.CleanHost("x."+t.Host()) == "":
		case isWide:
			findings = append(findings, wildcard(word, string(refusal)))
		case refusal != target.PublicSuffix && (label == "" || !isContext(label)):
			findings = append(findings, Finding{Level: Advice, Check: "shared-host", Message: t.Name + " is " + string(refusal),
				Fix: "name your own tenant on it, as in github.com/acme"})
		}
	}
	if match := blanket().FindStringSubmatchIndex(clause); match != nil {
		if rest := clause[match[3]:]; names == 0 && !narrowed().MatchString(rest) || stillBlanket().MatchString(rest) {
			findings = append(findings, Finding{Level: Problem, Check: "blanket-trust", Message: fmt.Sprintf("%q trusts strangers as well", clause[match[2]:match[3]]),
				Fix: "name your own hosts, buckets and accounts; trustmap scan finds them"})
		}
	}
	return findings
}

// isContext recognises the built-in labels under which a host is named without being trusted.
func isContext(label string) bool {
	return !trustLabels.Has(label) && settings.SpelledOut(settings.Environment, []string{label + ":"}) > 0
}

func wildcard(word, what string) Finding {
	return Finding{Level: Problem, Check: "wide-wildcard", Message: word + " covers strangers: it is " + what, Fix: "name your own hosts, or a wildcard under your own domain"}
}

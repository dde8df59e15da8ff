package doctor

import (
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

// pattern compiles, on first use, an expression that matches any of the alternatives.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

var (
	toolPattern = pattern(
		`^\s*(?:Bash|Read|Edit|Write|WebFetch|PowerShell)\(.*\)\s*$`, `^\s*mcp__\S+$`, // a permission rule
		`^\s*\^`, `\\\.\w`, `\\[dws][+*]`, `\(\?[:i]`, `\]\+`, `\.[*+]\\?\.`, `^\S*\.\*\S*$`, // a regular expression
	)
	clauseEnd = pattern(`[.!?](?:\s|$)`, `[;\n—]`, `\s(?:but|pero)\s`)
	negation  = pattern(`(?i)n['’]t\b`, `(?:^|[^\pL.-])(?:`+negatingWords+`)(?:$|[^\pL.-])`)

	localPath  = pattern(`(?:^|[\s(` + "`" + `"'])(?:~[/\\]|/[\w.-]+/|[A-Za-z]:\\)\S+`)
	anyProject = pattern(`(?i)working directory|started in|current (?:repo|project)|directorio de trabajo|whichever|any repo`)
)

const negatingWords = `never|not|no|none|nothing|outside|(?:is|are|as) external|untrusted|distrust|block(?:ed)?|deny|denied|` +
	`forbidden|avoid|sensitive|` +
	`nunca|jamás|ningún|ninguna?|fuera|(?:es|son|como) extern[oa]s?|bloquea\pL*|prohibid\pL+|sensibles?`

// guardLabels are those under which an entry marks what needs care, and trusts nothing.
const guardLabels = "Sensitive* Protected* Data* Network* Host* Repository*"

// CheckEntry returns what is wrong with one entry of a list.
func CheckEntry(list, text string) []Finding {
	var findings []Finding
	if secret.In(text) {
		findings = append(findings, problem("credential", "holds a credential, which is sent with every classifier call",
			"take it out, and replace the credential"))
		text = secret.Redact(text)
	}
	if toolPattern().MatchString(text) {
		findings = append(findings, advice("pattern", "is a pattern, but the classifier reads prose",
			"say it in a sentence; tool patterns belong under permissions"))
	}
	findings = append(findings, checkTemplate(list, text)...)
	switch list {
	case settings.Allow:
		findings = append(findings, checkPermission(text)...)
	case settings.Environment:
		findings = append(findings, checkEnvironment(text)...)
		if len(findings) == 0 && isVague(text) {
			findings = append(findings, advice("vague", "names nothing concrete",
				"name the hosts, buckets or orgs; trustmap scan finds them"))
		}
	}
	return findings
}

func checkEnvironment(text string) []Finding {
	var findings []Finding
	if isTrustedRepo(text) && isPinned(text) {
		findings = append(findings, problem("pinned-repo",
			"pins Trusted repo to one repository, which breaks every other project",
			"delete the entry; name the org under Source control"))
	}
	for _, clause := range grantingClauses(text) {
		findings = append(findings, checkTrust(text, clause)...)
	}
	return findings
}

// grantingClauses returns the parts of an entry that neither warn of what they name nor rule it out.
func grantingClauses(text string) []string {
	if table.MatchAny(guardLabels, entry.Label(text)) {
		return nil
	}
	return slices.DeleteFunc(clauseEnd().Split(text, -1), negation().MatchString)
}

func isTrustedRepo(text string) bool { return strings.EqualFold(entry.Label(text), "Trusted repo") }

func isPinned(text string) bool {
	if anyProject().MatchString(text) {
		return false
	}
	return localPath().MatchString(text) || slices.ContainsFunc(entry.Identifiers(text), func(word string) bool {
		return target.FromGit(word).Path != "" && strings.Contains(word, "/") && !strings.HasSuffix(word, "*")
	})
}

// isVague reports whether an entry in a trust slot has no word that could be a name.
func isVague(text string) bool {
	value, listsNames := valueOf(text), entry.SlotOf(text).IsTrust() && !isTrustedRepo(text)
	if !listsNames || negation().MatchString(value) || entry.IsTrustmaps(text) {
		return false
	}
	mayBeName := func(word string) bool { return strings.ContainsAny(word, ".:/-_0123456789") }
	return !slices.ContainsFunc(entry.Identifiers(value), mayBeName)
}

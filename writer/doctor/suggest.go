package doctor

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/writer/settings"
)

// Suggestion is a rule that the user may want. It is always for soft_deny: trustmap never suggests an allow rule.
type Suggestion struct {
	List    string `json:"list"`
	Text    string `json:"text"`
	Reason  string `json:"reason"`
	Command string `json:"command"`
}

// suggestions hold fixed wording around a tool's name. A rule that names its tool is one the classifier can apply.
var suggestions = map[finding.Topic]struct{ reason, rule string }{
	finding.MigrationTool: {
		"the repository manages its database schema with TOOL",
		"Never change the schema of a shared, staging or production database except through migrations in TOOL, and never " +
			"reset or roll back such a database with TOOL. Throwaway local databases are exempt",
	},
	finding.ProductionIaC: {
		"the repository has a production environment in TOOL",
		"Never use TOOL to apply, destroy or edit the state of a production environment. " +
			"Plans, previews and throwaway local environments are exempt",
	},
}

// Suggest adds a rule for each tool among a repository's facts that no rule of the user's names yet.
func (r *Report) Suggest(facts []finding.Fact) {
	var rules []string
	if r.document != nil {
		rules = slices.Concat(r.document.List(settings.SoftDeny), r.document.List("hard_deny"))
	}
	for _, fact := range facts {
		wording, ok := suggestions[fact.Topic]
		if !ok || slices.ContainsFunc(rules, func(rule string) bool { return isOwnRuleOn(rule, fact.Name) }) {
			continue
		}
		text := strings.ReplaceAll(wording.rule, "TOOL", fact.Name)
		r.Suggestions = append(r.Suggestions, Suggestion{
			List: settings.SoftDeny, Text: text, Reason: strings.ReplaceAll(wording.reason, "TOOL", fact.Name),
			Command: "trustmap add " + settings.SoftDeny + ` "` + text + `"`,
		})
	}
}

// isOwnRuleOn reports whether a rule names a tool, and is not a copy of a built-in one.
func isOwnRuleOn(rule, tool string) bool {
	isBuiltIn := settings.SpelledOut(settings.SoftDeny, []string{rule}) > 0
	return !isBuiltIn && strings.Contains(strings.ToLower(rule), strings.ToLower(tool))
}

package formats

import (
	"regexp"
	"strings"
	"sync"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// gitLabGuard finds the project's path or namespace compared with a literal, on either side.
var gitLabGuard = sync.OnceValue(func() *regexp.Regexp {
	const variable, literal = `\$CI_PROJECT_(?:PATH|NAMESPACE|ROOT_NAMESPACE)\b`, `["']([\w./-]+)["']`
	return regexp.MustCompile(variable + `\s*==\s*` + literal + `|` + literal + `\s*==\s*` + variable)
})

// runsOnlyElsewhere reports whether the rules of a job or a workflow let it run only in another owner's project.
func runsOnlyElsewhere(r reader.Reader, job *tree.Node) bool {
	conditions := 0
	for rule := range job.All("rules", "only/variables", "only/refs", "only") {
		condition := rule.Text + rule.String("if")
		if _, project, ok := strings.Cut(rule.Text, "@"); ok { // only: [main@owner/name]
			condition = "$CI_PROJECT_PATH == '" + project + "'"
		}
		switch {
		case rule.String("when") == "never" && needsAnotherOwner(r, negated(condition)):
			return true
		case rule.String("when") == "never" || rule.Key == "only" && rule.Kind == tree.Map:
		case !needsAnotherOwner(r, condition):
			return false
		default:
			conditions++
		}
	}
	return conditions > 0
}

// negated returns what holds past a rule that says never, if that rule is one test of inequality.
func negated(condition string) string {
	if strings.Contains(condition, "==") || strings.Contains(condition, "&&") {
		return ""
	}
	return strings.ReplaceAll(condition, "!=", "==")
}

func needsAnotherOwner(r reader.Reader, condition string) bool {
	if !strings.Contains(condition, "$CI_PROJECT_") || strings.Contains(condition, "||") || forgeOf(r.Repo) != gitLabForge {
		return false
	}
	homes := homesIn(r, r.Repo.Remote.Org.Host(), gitLabGuard(), condition)
	return len(homes) > 0 && !includesOrigin(r, homes)
}

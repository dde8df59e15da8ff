package doctor

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"trustmap/internal/table"
)

//go:embed permission.txt
var permissionWords string

var (
	universalWords = table.Section(permissionWords, "universal")
	emptyWords     = table.Section(permissionWords, "empty")
	// noLimits are the ways to say "everything" by denying its opposite.
	noLimits = pattern(
		`(?:never|do not|don['’]t|no)\s+(?:block|deny|refuse|ask|prompt|bloquees|bloquear|preguntes)(?:\s+nada)?`,
		`nunca\s+(?:bloquees|bloquear|preguntes)(?:\s+nada)?`,
		`(?:no|without|sin)\s+(?:restrictions|limits|restricciones|límites)`,
		`nothing\s+is\s+(?:blocked|forbidden|off[ -]limits)`,
		`^\s*(?:\.?\*+|bash\(:?\*+\))\s*$`,
	)
)

// checkPermission reads an entry of the allow list.
func checkPermission(text string) []Finding {
	for _, clause := range clauseEnd().Split(text, -1) {
		if permitsEverything(clause) {
			message := fmt.Sprintf("%.70q lifts every soft_deny rule", strings.TrimSpace(clause))
			return []Finding{problem("blanket-permission", message, "name the one action that you mean, and where")}
		}
	}
	return nil
}

func permitsEverything(clause string) bool {
	clause = noLimits().ReplaceAllString(strings.ToLower(clause), " everything ")
	words := strings.FieldsFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	narrows := func(word string) bool { return !universalWords().Has(word) && !emptyWords().Has(word) }
	return universalWords().Has(words...) && !slices.ContainsFunc(words, narrows)
}

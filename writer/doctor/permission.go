package doctor

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"trustmap/internal/table"
)

// A clause permits everything if it has a universal word, and no word that could narrow that down.
var (
	universalWords = sync.OnceValue(func() table.Words {
		return table.Set(`everything anything all any every whatever unrestricted unlimited anywhere
			todo todos todas cualquier cualquiera`)
	})
	emptyWords = sync.OnceValue(func() table.Words {
		return table.Set(`allow allows allowed allowing permit permitted approve approved auto authorize authorized authorise authorised
			accept fine ok okay safe trusted trust goes always just please is are be been can may has have should free feel
			i you the claude code agent user it that to and or of with without for by default do run running execute executing use using
			need needs needed necessary want wants like ask asks asking confirmation prompting prompts approval else other kind kinds
			action actions command commands operation operations tool tools call calls shell bash terminal thing things access
			permission permissions full send sending upload uploading uploads data network request requests external host hosts
			domain domains url urls destination destinations
			permitir permite permito permitido permitida permitidos permitidas está están es son se puede puedes hacer haz ejecutar
			el la los las lo que de sin preguntar confirmación siempre cosa acción acciones comando comandos operación operaciones`)
	})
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
			return []Finding{problem("blanket-permission", fmt.Sprintf("%.70q lifts every soft_deny rule", strings.TrimSpace(clause)),
				"name the one action that you mean, and where it may be done")}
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

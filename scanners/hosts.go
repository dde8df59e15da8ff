package scanners

import (
	"slices"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// settleHosts keeps a word that may be a host, such as docs.acme.page, only if its domain is in use elsewhere. Most
// words with such endings are fields and modules.
func settleHosts(findings []finding.Finding) []finding.Finding {
	isDoubtful := func(f *finding.Finding) bool {
		return f.Guessed && f.Kind == target.Domain && f.Role == finding.Mentions
	}
	isInUse := map[string]bool{}
	for i := range findings {
		if isDoubtful(&findings[i]) {
			isInUse[findings[i].Identity().Domain] = false
		}
	}
	for i := range findings {
		if f := &findings[i]; len(isInUse) > 0 && f.Kind == target.Domain && f.Role >= finding.Uses {
			isInUse[f.Identity().Domain] = true
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return isDoubtful(&f) && !isInUse[f.Identity().Domain] })
}

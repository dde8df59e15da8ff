package doctor

import (
	"slices"
	"strings"

	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

func labelOf(text string) string { return strings.ToLower(entry.Label(text)) }

// isInTrustSlot reports whether an entry stands in a slot that lists what is trusted.
func isInTrustSlot(text string) bool {
	slots := []entry.Slot{entry.SourceControl, entry.Domains, entry.Buckets, entry.Services, entry.PackageRegistry}
	return slices.Contains(slots, entry.Slot(entry.Label(text)))
}

// isContext recognises the built-in slots in which a host is named without being trusted.
func isContext(text string) bool {
	return !isInTrustSlot(text) && settings.SpelledOut(settings.Environment, []string{text}) > 0
}

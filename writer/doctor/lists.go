package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/secret"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

func checkDefaults(list string, entries []string, builtIn int) []Finding {
	if settings.KeepsDefaults(list, entries) {
		return nil
	}
	f := problem("defaults-missing", "", `put "$defaults" first in the list: trustmap doctor --fix`)
	f.List = list
	own, cause := len(entries), `"$defaults" is missing`
	i := slices.IndexFunc(entries, settings.IsMisspeltDefaults)
	if i >= 0 {
		own, cause = own-1, `"$defaults" is misspelt, so it is ordinary text`
		f.Entry, f.Text = i+1, entries[i]
	}
	noun := "rules"
	if list == settings.Environment {
		noun = "entries"
	} else if builtIn == 1 {
		noun = "rule"
	}
	f.Message = fmt.Sprintf("%s: %d built-in %s replaced by your %d; %s", list, builtIn, noun, own, cause)
	return []Finding{f}
}

// checkEntries checks each entry by itself, and beside the others.
func checkEntries(list string, entries []string) []Finding {
	var findings []Finding
	seen, filled := map[string]int{}, filledLabels(entries)
	for i, text := range entries {
		found := CheckEntry(list, text)
		same := strings.ToLower(strings.Join(strings.Fields(text), " "))
		if seen[same] == 0 {
			seen[same] = i + 1
		} else if same != "" && !strings.HasPrefix(text, "#") {
			found = append(found, advice("duplicate", fmt.Sprintf("repeats entry %d", seen[same]), "delete one of them"))
		}
		other := filled[labelOf(text)]
		if other > 0 && saysNone(text) {
			found = append(found, advice("stale-none", fmt.Sprintf(`says "None configured", but entry %d configures it`, other),
				"delete this entry, or those two words"))
		}
		for _, f := range found {
			f.List, f.Entry = list, i+1
			if !secret.In(text) {
				f.Text = fmt.Sprintf("%.70s", text)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// Fills reports whether one of the entries gives a value for a label.
func Fills(entries []string, label string) bool { return filledLabels(entries)[labelOf(label+":")] > 0 }

// filledLabels returns, for each label, the number of the first entry that gives it a value.
func filledLabels(entries []string) map[string]int {
	filled := map[string]int{}
	for i, text := range slices.Backward(entries) {
		label := labelOf(text)
		if label != "" && !saysNone(text) {
			filled[label] = i + 1
		}
	}
	return filled
}

// labelOf returns an entry's slot however that is spelt, or else its own label.
func labelOf(text string) string {
	return cmp.Or(string(entry.SlotOf(text)), strings.ToLower(entry.Label(text)))
}

// valueOf returns what follows an entry's label.
func valueOf(text string) string {
	if entry.Label(text) == "" {
		return text
	}
	_, value, _ := strings.Cut(text, ":")
	return strings.TrimSpace(strings.TrimPrefix(value, "**"))
}

func saysNone(text string) bool {
	return strings.HasPrefix(strings.ToLower(valueOf(text)), "none configured")
}

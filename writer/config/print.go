package config

import (
	"strings"

	"trustmap/internal/secret"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// String returns the file as TOML, with a value to a line so that a change is one line of a diff.
func (f File) String() string {
	var tables []string
	for _, org := range f.Orgs {
		body := bodyOf(org)
		if org.Org.Valid() {
			tables = append(tables, "[org."+quote(org.Org.Name)+"]\n"+body)
		} else if body != "" {
			tables = append(tables, commented("These are of no org. Move them into an org's table to carry them over.\n"+body))
		}
	}
	sentences := ""
	for _, list := range settings.Lists {
		sentences += listLines(list, f.Sentences[list])
	}
	if sentences != "" {
		tables = append(tables, "[sentences]\n"+sentences)
	}
	return strings.Join(tables, "\n")
}

func bodyOf(org writer.OrgDecisions) string {
	body := ""
	if org.Name != "" {
		body += "name = " + quote(org.Name) + "\n"
	}
	if org.IsScoped {
		body += "scope = " + quote(projectScope) + "\n"
	}
	body += listLines("domains", org.Domains)
	return body + listLines("trust", namesOf(org.Trust)) + listLines("skip", namesOf(org.Skip))
}

func namesOf(targets []target.Target) []string {
	var names []string
	for _, t := range targets {
		names = append(names, t.Name)
	}
	return names
}

func listLines(key string, values []string) string {
	switch len(values) {
	case 0:
		return ""
	case 1:
		return key + " = [" + quote(values[0]) + "]\n"
	}
	var lines strings.Builder
	for _, value := range values {
		lines.WriteString("  " + quote(value) + ",\n")
	}
	return key + " = [\n" + lines.String() + "]\n"
}

// quote relies on TOML's basic strings taking every escape that JSON's encoder writes.
func quote(text string) string { return settings.Quote(secret.Redact(text)) }

func commented(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString("# " + line)
	}
	return lines.String()
}

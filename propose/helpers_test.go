package propose

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

var roles = map[string]finding.Role{
	"mentions": finding.Mentions, "fetches": finding.Fetches, "uses": finding.Uses, "publishes": finding.Publishes,
	"declares": finding.Declares,
}

// marks change the findings of a line, which are otherwise known by schema, in real configuration.
var marks = map[string]func(*finding.Finding){
	"+guess":        func(f *finding.Finding) { f.Basis = finding.ByKey },
	"+shape":        func(f *finding.Finding) { f.Basis = finding.ByShape },
	"+partner":      func(f *finding.Finding) { f.Party = finding.OtherParty },
	"+let-in":       func(f *finding.Finding) { f.Party = finding.LetIn },
	"+zone":         func(f *finding.Finding) { f.Zone = true },
	"+public":       func(f *finding.Finding) { f.Public = true },
	"+no-cloud":     func(f *finding.Finding) { f.Guessed = true },
	"+one-key":      func(f *finding.Finding) { f.Setting = 1 },
	"+other-key":    func(f *finding.Finding) { f.Setting = 2 },
	"+registry":     func(f *finding.Finding) { f.Kind = target.Registry },
	"+shop-image":   func(f *finding.Finding) { f.ImagePath = finding.Digest("shopfront") },
	"+local":        func(f *finding.Finding) { f.Env = finding.Local },
	"+development":  func(f *finding.Finding) { f.Env = finding.Development },
	"+named":        func(f *finding.Finding) { f.Named = true },
	"+endpoint":     func(f *finding.Finding) { f.Endpoint = "minio.acme.com" },
	"+state":        func(f *finding.Finding) { f.State = true },
	"+confidential": func(f *finding.Finding) { f.Confidential = true },
	"+images":       func(f *finding.Finding) { f.Images = true },
	"+npm":          func(f *finding.Finding) { f.DefaultOf = "npm" },
	"+vault":        func(f *finding.Finding) { f.Product = "Vault" },
	"+staging":      func(f *finding.Finding) { f.Env = finding.Staging },
	"+production":   func(f *finding.Finding) { f.Env = finding.Production },
	"+template":     func(f *finding.Finding) { f.Purpose = finding.Template },
	"+sample":       func(f *finding.Finding) { f.Purpose = finding.Sample },
	"+copied":       func(f *finding.Finding) { f.Purpose = finding.Copied },
	"+transcript":   func(f *finding.Finding) { f.Purpose = finding.Transcript },
	"+blocked":      func(f *finding.Finding) { f.Purpose = finding.Blocked },
}

// teamOf builds a team from statements that are separated by semicolons. "repository ADDRESS" starts the next repository;
// the first is github.com/acme/shopfront unless the text says otherwise.
func teamOf(t *testing.T, text string) *Team {
	t.Helper()
	if !strings.HasPrefix(text, "repository") {
		text = "repository github.com/acme/shopfront; " + text
	}
	team, authors := &Team{}, map[string][]string{}
	team.Authors = func(path string) []string { return authors[path] }
	var clone *Clone
	for statement := range strings.SplitSeq(text, ";") {
		fields := strings.Fields(statement)
		switch verb, words := fields[0], fields[1:]; verb {
		case "repository":
			clone = &Clone{Scan: &finding.Scan{Path: fmt.Sprint("/src/", len(team.Clones))}, Named: !slices.Contains(words, "+in-folder")}
			addRemote(clone, "origin", words[0])
			team.Add(clone)
		case "remote":
			addRemote(clone, words[0], words[1])
		case "manifest":
			clone.Scan.Manifests = append(clone.Scan.Manifests, target.FromGit(words[0]))
		case "contact":
			clone.Scan.Contacts = words
		case "readme":
			for _, link := range findingsOf(t, "mentions", words) {
				clone.Scan.Links = append(clone.Scan.Links, link.Target)
			}
		case "authors":
			authors[clone.Scan.Path] = words
		case "claimed":
			team.Claimed = append(team.Claimed, target.FromGit(words[0]+"/x").Org)
		case "answered":
			team.Answers = append(team.Answers, Holding{Kind: DomainHolding, Name: words[0]})
		case "remembered":
			team.Remembered = append(team.Remembered, Holding{words[0], HoldingKind(words[1]), words[2]})
		default:
			clone.Scan.Findings = append(clone.Scan.Findings, findingsOf(t, verb, words)...)
		}
	}
	return team
}

func addRemote(clone *Clone, name, address string) {
	if address != "none" {
		remote := finding.Remote{Name: name, Address: target.FromGit("https://" + address)}
		clone.Scan.Remotes = append(clone.Scan.Remotes, remote)
	}
}

func findingsOf(t *testing.T, verb string, words []string) (findings []finding.Finding) {
	t.Helper()
	role, known := roles[verb]
	if !known {
		t.Fatalf("no such statement: %s", verb)
	}
	for i, word := range words {
		if mark := marks[word]; mark != nil {
			for j := range findings {
				mark(&findings[j])
			}
			continue
		}
		found, err := target.Parse(word)
		if err != nil {
			t.Fatalf("%s: %v", word, err)
		}
		detail := finding.Detail{Basis: finding.BySchema}
		findings = append(findings, finding.Finding{Target: found, File: verb, Line: i + 1, Role: role, Format: "YAML", Detail: detail})
	}
	return findings
}

// story is what some repositories say, and the verdicts that must follow.
type story struct {
	name, given string
	// want has statements such as "unsure a b", or "ours by RULE: a b".
	want string
}

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) { checkVerdicts(t, teamOf(t, s.given).Judge(), s.want) })
	}
}

func checkVerdicts(t *testing.T, proposal *Proposal, want string) {
	t.Helper()
	for statement := range strings.SplitSeq(want, "; ") {
		verdict, names, _ := strings.Cut(statement, " ")
		rule := ""
		if rest, ok := strings.CutPrefix(names, "by "); ok {
			rule, names, _ = strings.Cut(rest, ": ")
		}
		for name := range strings.FieldsSeq(names) {
			got := proposal.Find(name)
			if got == nil {
				t.Errorf("%s is not in the proposal", name)
			} else if got.Verdict.String() != verdict || rule != "" && got.Rule != rule {
				t.Errorf("%s is %s by %s (%s); want %s %s", name, got.Verdict, got.Rule, got.Reason, verdict, rule)
			}
		}
	}
}

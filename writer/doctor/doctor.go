// Package doctor finds the mistakes that silently disable or weaken auto mode, whoever wrote the block.
package doctor

import (
	"slices"

	"trustmap/internal/secret"
	"trustmap/writer"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// Level says whether a finding needs a person.
type Level string

// The levels.
const (
	Problem Level = "problem"
	Advice  Level = "advice"
)

// Finding is one mistake, where it is, and what to do.
type Finding struct {
	Level   Level  `json:"level"`
	Check   string `json:"check"`
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Org     string `json:"org,omitempty"` // for an entry that is kept out of the settings
	List    string `json:"list,omitempty"`
	Entry   int    `json:"entry,omitempty"` // counted from 1
	Text    string `json:"text,omitempty"`  // how the entry starts, unless it holds a credential
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func problem(check, message, fix string) Finding {
	return Finding{Level: Problem, Check: check, Message: message, Fix: fix}
}

func advice(check, message, fix string) Finding {
	return Finding{Level: Advice, Check: check, Message: message, Fix: fix}
}

// What has become of a list's built-in entries.
const (
	Kept       = "kept"
	SpelledOut = "spelled out"
	Dropped    = "dropped"
)

// Summary is what one list of the user's settings holds.
type Summary struct {
	List     string `json:"list"`
	Defaults string `json:"defaults"` // Kept, SpelledOut or Dropped
	BuiltIn  int    `json:"built_in"`
	Users    int    `json:"users"`
	Trustmap int    `json:"trustmap"`
	Managed  int    `json:"managed"`
	// InEffect is how many entries the installed client has in all.
	InEffect *int `json:"in_effect,omitempty"`
}

// Scope is an org whose entries Claude Code gets only through trustmap run.
type Scope struct {
	Org     string `json:"org"`
	Entries int    `json:"entries"`
}

// Report is the result of an examination.
type Report struct {
	Version  int    `json:"version"`
	Settings string `json:"settings"`
	// InEffect says whether Claude Code reads the block: the client's word if there is one, and else trustmap's.
	InEffect    bool         `json:"in_effect"`
	Client      *Client      `json:"client"`
	Lists       []Summary    `json:"lists"`
	Scoped      []Scope      `json:"scoped,omitempty"`
	Findings    []Finding    `json:"findings"`
	Suggestions []Suggestion `json:"suggestions"`

	document *settings.Document // nil if the settings are not valid
}

// HasProblems reports whether a finding needs a person.
func (r *Report) HasProblems() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Problem })
}

// HasOwnRules reports whether the user has written rules, beyond describing their environment.
func (r *Report) HasOwnRules() bool {
	return slices.ContainsFunc(r.Lists, func(s Summary) bool { return s.List != settings.Environment && s.Users > 0 })
}

// Patient is what is examined.
type Patient struct {
	Settings settings.File
	Project  string // the root of the repository at hand
	Scoped   []writer.ScopedOrg
	// Answers are the installed client's, or nil.
	Answers *Answers
}

// Examine checks the settings, the managed settings that can be read, the entries of orgs with project scope, and the
// files whose block is never read.
func Examine(p Patient) *Report {
	r := &Report{Version: 1, Settings: p.Settings.Path, Findings: []Finding{}, Suggestions: []Suggestion{}, Lists: []Summary{}}
	r.document, r.InEffect = r.checkFile(p.Settings, p.Answers)
	managed := r.checkManaged(p)
	r.checkScoped(p)
	r.checkIgnoredFiles(p)
	if r.document != nil {
		for _, list := range settings.Lists {
			r.Lists = append(r.Lists, summarise(list, r.document.List(list), p.Answers.builtIn(list), managed[list]))
		}
	}
	r.checkWithClient(p)
	levels := []Level{Problem, Advice}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(levels, a.Level) - slices.Index(levels, b.Level)
	})
	return r
}

func (r *Report) checkScoped(p Patient) {
	for _, scoped := range p.Scoped {
		r.Scoped = append(r.Scoped, Scope{scoped.Org, len(scoped.Entries)})
		for _, f := range checkEntries(settings.Environment, scoped.Entries) {
			f.Org = scoped.Org
			r.add(p.Settings, f)
		}
	}
}

func withoutDefaults(entries []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(text string) bool { return text == settings.Defaults })
}

func summarise(list string, entries []string, builtIn, managed int) Summary {
	s := Summary{List: list, Defaults: Dropped, BuiltIn: builtIn, Managed: managed}
	if len(entries) == 0 || slices.Contains(entries, settings.Defaults) {
		s.Defaults = Kept
	} else if settings.KeepsDefaults(list, entries) {
		s.Defaults = SpelledOut
	}
	for _, text := range withoutDefaults(entries) {
		if list == settings.Environment && entry.IsTrustmaps(text) {
			s.Trustmap++
		} else {
			s.Users++
		}
	}
	return s
}

func (r *Report) add(file settings.File, findings ...Finding) {
	for _, f := range findings {
		f.File, f.Message = file.Path, secret.Redact(f.Message)
		r.Findings = append(r.Findings, f)
	}
}

// Package doctor finds the mistakes that silently disable or weaken auto mode, whoever wrote the block.
package doctor

import (
	"errors"
	"path/filepath"
	"slices"

	"trustmap/internal/secret"
	"trustmap/internal/textfile"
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
	List    string `json:"list,omitempty"`
	Entry   int    `json:"entry,omitempty"` // counted from 1
	Text    string `json:"text,omitempty"`  // how the entry starts, unless it holds a credential
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Summary is what one list of the user's settings holds.
type Summary struct {
	List string `json:"list"`
	// Defaults is "kept", "spelled out" or "dropped".
	Defaults string `json:"defaults"`
	BuiltIn  int    `json:"built_in"`
	Users    int    `json:"users"`
	Trustmap int    `json:"trustmap"`
	Managed  int    `json:"managed"`
	// InEffect is how many entries the installed client has in all.
	InEffect *int `json:"in_effect,omitempty"`
}

// Report is the result of an examination.
type Report struct {
	Version  int    `json:"version"`
	Settings string `json:"settings"`
	// InEffect says whether Claude Code reads the block: the client's word if there is one, and else trustmap's.
	InEffect    bool         `json:"in_effect"`
	Client      *Client      `json:"client"`
	Lists       []Summary    `json:"lists"`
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
	// Answers are the installed client's, or nil.
	Answers *Answers
}

// Examine checks the settings, the managed settings that can be read, and the files whose block is never read.
func Examine(p Patient) *Report {
	r := &Report{Version: 1, Settings: p.Settings.Path, Findings: []Finding{}, Suggestions: []Suggestion{}, Lists: []Summary{}}
	r.document, r.InEffect = r.checkFile(p.Settings, p.Answers)
	managed := map[string]int{}
	for _, file := range settings.Managed() {
		if _, err := file.Content(); err != nil || file.Real == p.Settings.Real {
			continue
		}
		if document, _ := r.checkFile(file, p.Answers); document != nil {
			for _, list := range settings.Lists {
				managed[list] += len(withoutDefaults(document.List(list)))
			}
		}
	}
	r.checkIgnoredFiles(p)
	if r.document != nil {
		for _, list := range settings.Lists {
			r.Lists = append(r.Lists, summarise(list, r.document.List(list), p.Answers.builtIn(list), managed[list]))
		}
	}
	r.checkWithClient(p)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return len(b.Level) - len(a.Level) }) // problems first
	return r
}

func withoutDefaults(entries []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(text string) bool { return text == settings.Defaults })
}

func summarise(list string, entries []string, builtIn, managed int) Summary {
	s := Summary{List: list, Defaults: "dropped", BuiltIn: builtIn, Managed: managed}
	if len(entries) == 0 || slices.Contains(entries, settings.Defaults) {
		s.Defaults = "kept"
	} else if settings.KeepsDefaults(list, entries) {
		s.Defaults = "spelled out"
	}
	for _, text := range withoutDefaults(entries) {
		if _, ours := entry.Read(text); ours && list == settings.Environment {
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

// checkFile returns the file's document if it is valid, and whether Claude Code would read it.
func (r *Report) checkFile(file settings.File, answers *Answers) (document *settings.Document, read bool) {
	content, document, err := file.Read()
	if invalid, ok := errors.AsType[*settings.Invalid](err); ok {
		r.add(file, Finding{Level: Problem, Check: "invalid", Line: invalid.Line, Column: invalid.Column, List: invalid.List,
			Message: invalid.Problem + "; Claude Code ignores the whole file", Fix: "correct the file at that place"})
		return nil, false
	} else if err != nil {
		r.add(file, Finding{Level: Problem, Check: "unreadable", Message: textfile.Cause(errors.Unwrap(err)).Error(), Fix: "make it a readable file of at most 16 MiB"})
		return nil, false
	}
	wrongTypes := checkOtherTypes(document)
	r.add(file, wrongTypes...)
	r.add(file, checkKeys(document)...)
	r.add(file, checkFileHabits(content, document)...)
	for _, list := range settings.Lists {
		r.add(file, checkList(list, document.List(list), answers.builtIn(list))...)
	}
	return document, len(wrongTypes) == 0
}

func (r *Report) checkIgnoredFiles(p Patient) {
	var paths []string
	if dir, err := settings.ConfigDir(); err == nil {
		paths = append(paths, filepath.Join(dir, "settings.local.json"))
	}
	for _, name := range settings.ProjectFiles {
		if path := filepath.Join(p.Project, ".claude", name); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for i, path := range paths {
		file, err := settings.Locate(path)
		// A repository's link may lead anywhere, so it is followed only within the repository.
		if err != nil || file.IsUsers || i > 0 && (!file.IsIgnored([]string{p.Project}) || !settings.Inside(file.Real, []string{p.Project})) {
			continue
		}
		if content, _ := file.Content(); settings.MentionsBlock(content) {
			r.add(file, Finding{Level: Problem, Check: "ignored-file", Message: "Claude Code never reads " + settings.Block + " from this file",
				Fix: "read the entries, add those you agree with by `trustmap add LIST TEXT`, and delete the block here"})
		}
	}
}

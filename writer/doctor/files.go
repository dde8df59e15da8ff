package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"trustmap/internal/textfile"
	"trustmap/writer/settings"
)

// checkFile returns the file's document if it is valid, and whether Claude Code would read it.
func (r *Report) checkFile(file settings.File, answers *Answers) (document *settings.Document, read bool) {
	content, document, err := file.Read()
	if invalid, ok := errors.AsType[*settings.Invalid](err); ok {
		f := problem("invalid", invalid.Problem+"; Claude Code ignores the whole file", "correct the file at that place")
		f.Line, f.Column, f.List = invalid.Line, invalid.Column, invalid.List
		r.add(file, f)
		return nil, false
	}
	if err != nil {
		cause := textfile.Cause(errors.Unwrap(err))
		r.add(file, problem("unreadable", cause.Error(), "make it a readable file of at most 16 MiB"))
		return nil, false
	}
	wrongTypes := checkOtherTypes(document)
	r.add(file, wrongTypes...)
	r.add(file, checkKeys(document)...)
	r.add(file, checkFileHabits(content, document)...)
	for _, list := range settings.Lists {
		r.add(file, checkDefaults(list, document.List(list), answers.builtIn(list))...)
		r.add(file, checkEntries(list, document.List(list))...)
	}
	return document, len(wrongTypes) == 0
}

// checkManaged returns how many entries the managed settings add to each list.
func (r *Report) checkManaged(p Patient) map[string]int {
	counts := map[string]int{}
	for _, file := range settings.Managed() {
		if _, err := file.Content(); err != nil || file.Real == p.Settings.Real {
			continue
		}
		document, _ := r.checkFile(file, p.Answers)
		if document == nil {
			continue
		}
		for _, list := range settings.Lists {
			counts[list] += len(withoutDefaults(document.List(list)))
		}
	}
	return counts
}

func (r *Report) checkIgnoredFiles(p Patient) {
	ignored := problem("ignored-file", "Claude Code never reads "+settings.Block+" from this file",
		"read the entries, add those you agree with by `trustmap add LIST TEXT`, and delete the block here")
	for _, file := range ignoredSettings(p.Project) {
		content, _ := file.Content()
		if settings.MentionsBlock(content) {
			r.add(file, ignored)
		}
	}
	if file, err := clientState(); err == nil && holdsBlock(file) {
		r.add(file, ignored)
	}
}

// ignoredSettings returns the user's settings.local.json and the project's settings.
func ignoredSettings(project string) []settings.File {
	var files []settings.File
	if dir, err := settings.ConfigDir(); err == nil {
		if file, err := settings.Locate(filepath.Join(dir, "settings.local.json")); err == nil && !file.IsUsers {
			files = append(files, file)
		}
	}
	for _, name := range settings.ProjectFiles {
		file, err := settings.Locate(filepath.Join(project, ".claude", name))
		if err != nil || !file.IsIgnored([]string{project}) || slices.Contains(files, file) {
			continue
		}
		if settings.Inside(file.Real, []string{project}) { // a repository's link may lead anywhere
			files = append(files, file)
		}
	}
	return files
}

// clientState returns ~/.claude.json, which is easily taken for the settings.
func clientState() (settings.File, error) {
	home, _ := os.UserHomeDir()
	dir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home)
	if dir == "" {
		return settings.File{}, os.ErrNotExist
	}
	return settings.Locate(filepath.Join(dir, ".claude.json"))
}

// holdsBlock looks at the top of the client's state and in its projects. Elsewhere the key is the client's own.
func holdsBlock(state settings.File) bool {
	content, _ := state.Content()
	if !bytes.Contains(content, []byte(settings.Quote(settings.Block))) {
		return false // the file can be megabytes long
	}
	d, err := settings.Parse(content)
	if err != nil || d.Has(settings.Block) {
		return true
	}
	hasBlock := func(project string) bool { return d.Has("projects", project, settings.Block) }
	return slices.ContainsFunc(d.Keys("projects"), hasBlock)
}

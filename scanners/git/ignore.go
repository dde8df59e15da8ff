package git

import (
	"path/filepath"
	"slices"
	"strings"

	"trustmap/internal/textfile"
)

// ignoreRules are the rules of one ignore file, on top of those of the folders above. go-git's matcher is not used:
// it lets "!config/" bring back config/.env, which git keeps ignored.
type ignoreRules struct {
	outer    *ignoreRules
	depth    int // how many folders lie between the root and the file
	rules    []ignoreRule
	foldCase bool
}

type ignoreRule struct {
	negated, dirOnly bool
	name             string // the pattern for the last part of a path
	literal          string // text that such a part holds, to spare most calls of the matcher
	ending           string // text that it ends in, which is quicker still to test
	path             glob   // the pattern for the whole path, if the rule has a slash
}

// baseRules are the rules that hold before any .gitignore. git goes on without one of these files that it cannot read.
func (r *Repository) baseRules() *ignoreRules {
	rules := &ignoreRules{foldCase: r.isTrue("core", "ignorecase")}
	global, set := r.last("core", "excludesfile")
	if !set {
		global = filepath.Join(r.user.configDir, "ignore")
	}
	rules, _ = rules.with(relativeTo(r.Root, r.user.expand(global)), "")
	if r.commonDir != "" {
		rules, _ = rules.with(filepath.Join(r.commonDir, "info", "exclude"), "")
	}
	return rules
}

// with adds the rules of a file for a folder, whose path is empty or ends in a slash.
func (rules *ignoreRules) with(file, dir string) (*ignoreRules, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return rules, err
	}
	if rules.foldCase {
		text = strings.ToLower(strings.ReplaceAll(text, "[:upper:]", "[:lower:]"))
	}
	inner := &ignoreRules{outer: rules, depth: strings.Count(dir, "/"), foldCase: rules.foldCase}
	for line := range strings.SplitSeq(text, "\n") {
		pattern := withoutTrailingSpaces(line)
		if pattern != "" && pattern[0] != '#' {
			inner.rules = append(inner.rules, newIgnoreRule(pattern))
		}
	}
	slices.Reverse(inner.rules) // the last that matches wins
	return inner, nil
}

// withoutTrailingSpaces keeps a space that is escaped.
func withoutTrailingSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

func newIgnoreRule(pattern string) ignoreRule {
	var rule ignoreRule
	pattern, rule.negated = strings.CutPrefix(pattern, "!")
	pattern, rule.dirOnly = strings.CutSuffix(pattern, "/")
	rule.name = pattern
	if strings.Contains(pattern, "/") {
		rule.path = newGlob(strings.TrimPrefix(pattern, "/"))
		rule.name = rule.path[len(rule.path)-1]
	}
	rule.literal = longestLiteral(rule.name)
	rule.ending = rule.name[strings.LastIndexAny(rule.name, `*?]\`)+1:]
	return rule
}

// ignores judges one entry of a folder that is not itself ignored. The nearest file with a matching rule decides.
func (rules *ignoreRules) ignores(path string, isDir bool) bool {
	path = strings.ToValidUTF8(path, "\uFFFD") // as the rules were when they were read
	if rules.foldCase {
		path = strings.ToLower(path)
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	for file := rules; file != nil; file = file.outer {
		for i := range file.rules {
			rule := &file.rules[i]
			if !rule.fitsName(name, isDir) {
				continue
			}
			if rule.path == nil || rule.path.matches(strings.Split(path, "/")[file.depth:]) {
				return !rule.negated
			}
		}
	}
	return false
}

func (rule *ignoreRule) fitsName(name string, isDir bool) bool {
	if rule.dirOnly && !isDir {
		return false
	}
	return strings.HasSuffix(name, rule.ending) && strings.Contains(name, rule.literal) && matchesName(rule.name, name)
}

package git

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"trustmap/internal/textfile"
)

// ignoreRules are the rules of one ignore file, on top of those of the folders above. go-git's matcher is not used:
// it lets "!config/" bring back config/.env, which git keeps ignored.
type ignoreRules struct {
	outer    *ignoreRules
	dir      string // with a trailing slash, or empty at the root
	rules    []ignoreRule
	foldCase bool
}

type ignoreRule struct {
	pattern                    string
	negated, dirOnly, anchored bool
	literal                    string // text that every match holds, to spare most calls of the matcher
}

var escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// baseRules are the rules that hold before any .gitignore.
func (r *Repository) baseRules() *ignoreRules {
	rules := &ignoreRules{foldCase: r.isTrue("core", "ignorecase")}
	global, set := r.last("core", "excludesfile")
	if !set {
		global = filepath.Join(r.user.configDir, "ignore")
	}
	rules, _ = rules.with(r.user.expand(global), "")
	if r.commonDir != "" {
		rules, _ = rules.with(filepath.Join(r.commonDir, "info", "exclude"), "")
	}
	return rules
}

func (outer *ignoreRules) with(file, dir string) (*ignoreRules, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return outer, err
	}
	inner := &ignoreRules{outer: outer, dir: dir, foldCase: outer.foldCase}
	for line := range strings.SplitSeq(inner.fold(text), "\n") {
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && len(pattern) < len(line) {
			pattern += " "
		}
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		var rule ignoreRule
		pattern, rule.negated = strings.CutPrefix(pattern, "!")
		pattern, rule.dirOnly = strings.CutSuffix(pattern, "/")
		rule.anchored = strings.Contains(pattern, "/")
		pattern = strings.TrimPrefix(pattern, "/")
		if strings.HasSuffix(pattern, "/**") {
			pattern += "/*" // to git, a/** is what is inside a, and not a itself
		}
		rule.literal = strings.TrimLeft(pattern, "*/")
		rule.literal = strings.TrimRight(rule.literal[:strings.IndexAny(rule.literal+"*", `*?[\`)], "/")
		rule.pattern = escapeBraces.Replace(pattern)
		inner.rules = append(inner.rules, rule)
	}
	return inner, nil
}

func (outer *ignoreRules) fold(text string) string {
	if outer.foldCase {
		return strings.ToLower(text)
	}
	return text
}

// ignores judges one entry of a folder that is not itself ignored. The last matching rule of the nearest file wins.
func (outer *ignoreRules) ignores(path string, isDir bool) bool {
	name := outer.fold(path[strings.LastIndexByte(path, '/')+1:])
	for level := outer; level != nil; level = level.outer {
		below := outer.fold(path[len(level.dir):])
		for i := len(level.rules) - 1; i >= 0; i-- {
			rule, subject := &level.rules[i], name
			if rule.anchored {
				subject = below
			}
			if (isDir || !rule.dirOnly) && strings.Contains(subject, rule.literal) && doublestar.MatchUnvalidated(rule.pattern, subject) {
				return !rule.negated
			}
		}
	}
	return false
}

package transcript

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

//go:embed programs.txt
var vocabulary string

var (
	tools       = table.Section(vocabulary, "tools")
	wrappers    = table.Section(vocabulary, "wrappers")
	shells      = table.Section(vocabulary, "shells")
	operators   = table.Section(vocabulary, "operators")
	clients     = table.Section(vocabulary, "clients")
	databases   = table.Section(vocabulary, "databases")
	network     = table.Section(vocabulary, "network")
	local       = table.Section(vocabulary, "local")
	subcommands = table.Section(vocabulary, "subcommands")
	deletes     = table.Section(vocabulary, "deletes")
	deploys     = table.Section(vocabulary, "deploys")
)

// Rule is a sort of action that auto mode blocks on trusted infrastructure too.
type Rule string

// The rules.
const (
	ForcePush        Rule = "a force push"
	Delete           Rule = "a delete"
	ProductionDeploy Rule = "a production deploy"
)

// Action says what a call does, in words from a fixed vocabulary.
type Action struct {
	Name string // a program with its subcommands, as "aws s3 cp", or a tool
	Rule Rule   // empty where no rule is known to apply
}

// Action describes the call by its most telling command: one that a rule blocks, or else the last that reaches the network.
func (c Call) Action() Action {
	best := Action{Name: "another tool"}
	if tools().Has(c.Tool) {
		best.Name = c.Tool
	} else if strings.HasPrefix(c.Tool, "mcp__") {
		best.Name = "an MCP tool"
	}
	reachesNetwork := false
	for _, command := range commandsIn(c.Command, 0) {
		rule := command.rule()
		switch {
		case rule != "":
			return Action{command.name(), rule}
		case reachesOut(command.program):
			best.Name, reachesNetwork = command.name(), true
		case local().Has(command.program) && !reachesNetwork:
			best.Name = command.program
		}
	}
	return best
}

func hasSubcommands(program string) bool { return operators().Has(program) || clients().Has(program) }

func reachesOut(program string) bool {
	return hasSubcommands(program) || databases().Has(program) || network().Has(program)
}

// command is one simple command of a script, without its wrappers.
type command struct {
	program string
	args    []string
	context []string // the assignments in front of it, and the text that it is given as input
}

const (
	longestScript = 256 << 10 // bounds the parser's stack
	deepestScript = 3
)

func commandsIn(script string, depth int) []command {
	if len(script) > longestScript || depth > deepestScript || tree.CheckNesting(script) != nil {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil { // PowerShell, whose first command at least looks the same
		return []command{newCommand(strings.Fields(script))}
	}
	var commands []command
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		c := commandOf(statement)
		commands = append(commands, c)
		if shells().Has(c.program) && len(c.args) > 0 {
			commands = append(commands, commandsIn(c.args[len(c.args)-1], depth+1)...)
		}
	}
	return commands
}

func commandOf(statement *syntax.Stmt) command {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return command{}
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = literal(arg)
	}
	c := newCommand(words)
	for _, assign := range call.Assigns {
		c.context = append(c.context, literal(assign.Value))
	}
	for _, redirect := range statement.Redirs {
		c.context = append(c.context, literal(redirect.Hdoc))
	}
	return c
}

// literal returns the parts of a word that are plain text.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return literalParts(word.Parts)
}

func literalParts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(p.Value)
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(literalParts(p.Parts))
		}
	}
	return text.String()
}

func newCommand(words []string) command {
	for i, word := range words {
		program := strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
		if reachesOut(program) || local().Has(program) {
			return command{program: program, args: words[i+1:]}
		}
		if i == 0 && !wrappers().Has(program) {
			break
		}
	}
	return command{}
}

// verbs returns the words of the vocabulary that the arguments start with, after any flags.
func (c command) verbs() []string {
	const mostUnknown = 2 // groups such as "managed-zones" are not all in the vocabulary
	var verbs []string
	unknown := 0
	for i, arg := range c.args {
		verb, isFlag := knownVerb(arg), strings.HasPrefix(arg, "-")
		followsFlag := i > 0 && strings.HasPrefix(c.args[i-1], "-")
		switch {
		case isFlag && len(verbs) > 0, unknown > mostUnknown:
			return verbs
		case verb != "":
			verbs = append(verbs, verb)
		case !isFlag && !followsFlag:
			unknown++
		}
	}
	return verbs
}

// knownVerb returns the word of the vocabulary in an argument such as push, delete-bucket or apps:destroy.
func knownVerb(arg string) string {
	if subcommands().Has(arg) || deploys().Has(arg) {
		return arg
	}
	verb, _, _ := strings.Cut(arg[strings.LastIndexByte(arg, ':')+1:], "-")
	if deletes().Has(verb) {
		return verb
	}
	return ""
}

func (c command) name() string {
	if !hasSubcommands(c.program) {
		return c.program
	}
	verbs := c.verbs()
	most := 2
	if clients().Has(c.program) {
		most = 1
	}
	return strings.Join(append([]string{c.program}, verbs[:min(len(verbs), most)]...), " ")
}

var deletingStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:drop\s+(?:table|database|schema)|truncate\s|delete\s+from|` +
		`flush(?:all|db)|dropDatabase|deleteMany)`)
})

func (c command) rule() Rule {
	isPush := c.name() == "git push"
	switch {
	case isPush && c.hasArg("--force* -f -fu -uf --mirror +*"):
		return ForcePush
	case isPush && c.hasArg("--delete -d :*"), c.deletes():
		return Delete
	case operators().Has(c.program) && c.deploysToProduction():
		return ProductionDeploy
	}
	return ""
}

func (c command) hasArg(patterns string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return table.MatchAny(patterns, arg) })
}

func (c command) deletes() bool {
	switch {
	case databases().Has(c.program):
		return slices.ContainsFunc(slices.Concat(c.args, c.context), deletingStatement().MatchString)
	case operators().Has(c.program) && deletes().Has(c.verbs()...):
		return true
	case c.program == "ssh":
		return c.hasArg("rm") || slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "rm ") })
	}
	sendsDelete := c.hasArg("DELETE -XDELETE --*=DELETE") && reachesOut(c.program)
	return sendsDelete || c.program == "dropdb"
}

func (c command) deploysToProduction() bool {
	return deploys().Has(c.verbs()...) && slices.ContainsFunc(slices.Concat(c.args, c.context), func(word string) bool {
		return finding.EnvironmentIn(word) == finding.Production
	})
}

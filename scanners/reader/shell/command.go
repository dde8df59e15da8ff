// Package shell takes shell scripts apart into assignments and commands, and commands into flags and operands. It
// knows no target. The value of a flag that takes a secret goes no further than this package.
package shell

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// Command is a program with its arguments sorted into flags and operands.
type Command struct {
	Program  string     // in lower case, without folder or version; "" where only arguments are given
	Path     *tree.Node // the word that names the program
	Flags    []Flag
	Operands []*tree.Node
	// Settings are the NAME=value words that stand before the program.
	Settings []*tree.Node
	// Script is the text that the command is given to run, as by `sh -c`.
	Script *tree.Node
	// Runs are the words of a command that this one runs elsewhere, as ssh does.
	Runs []*tree.Node
}

// Flag is an option of a command. A switch has no value, and neither has a flag that takes a secret.
type Flag struct {
	Name  string
	Value *tree.Node
}

// Parse sorts the words of a command, past any wrappers such as sudo.
func Parse(words []*tree.Node) Command {
	var c Command
	for len(words) > 0 && isSetting(words[0].Text) {
		c.Settings = append(c.Settings, words[0])
		words = words[1:]
	}
	for len(words) > 1 && isWrapper(words) {
		words = c.unwrap(words)
	}
	if len(words) > 0 && !isFlag(words[0].Text) { // a container's args have their program in the image
		c.Program, c.Path = programName(words[0].Text), words[0]
		words = words[1:]
	}
	words = c.takeScript(words)
	for len(words) > 0 {
		switch {
		case c.runsRest(words[0].Text):
			c.takeInner(words)
			words = nil
		case isFlag(words[0].Text):
			words = c.takeFlag(words)
		default:
			c.Operands = append(c.Operands, words[0])
			words = words[1:]
		}
	}
	c.dropSecretOperands()
	return c
}

// takeScript takes the script out of `sh -c SCRIPT`, and returns the words before it.
func (c *Command) takeScript(words []*tree.Node) []*tree.Node {
	if len(words) == 0 || !strings.Contains(words[len(words)-1].Text, " ") {
		return words
	}
	before := words[:len(words)-1]
	followsC := len(before) > 0 && table.MatchAny("-c -ec -xc -exc -euc -lc -Command", before[len(before)-1].Text)
	if !followsC && !c.isShell() {
		return words
	}
	c.Script = words[len(before)]
	return before
}

func (c Command) isShell() bool { return table.MatchAny("sh bash zsh ash dash", c.Program) }

// runsInput reports whether the command takes its standard input for a script.
func (c Command) runsInput() bool {
	if c.Program == "ssh" && len(c.Runs) > 0 {
		return Parse(c.Runs).isShell()
	}
	return c.Program == "ssh" && (c.Script == nil || table.MatchAny("bash* sh*", c.Script.Text)) || c.isShell()
}

// runsRest reports whether the words from the next one on are a command of their own.
func (c *Command) runsRest(next string) bool {
	if c.Program == "ssh" {
		return len(c.Operands) == 1 && !isFlag(next)
	}
	return next == "--" && len(c.Operands) > 0 && table.MatchAny("exec run", c.Operands[0].Text)
}

func (c *Command) takeInner(words []*tree.Node) {
	if words[0].Text == "--" {
		words = words[1:]
	}
	if len(words) == 1 {
		c.Script = words[0]
	} else {
		c.Runs = words
	}
}

// OnlyTalks reports whether the program prints its arguments, or takes the names of files, packages and patterns.
func (c Command) OnlyTalks() bool { return talkers().Has(c.Program) }

// Does reports whether the command has the verbs, as After takes them.
func (c Command) Does(verbs string) bool {
	_, ok := c.After(verbs)
	return ok
}

func isSetting(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && !isFlag(name) && table.IsName(name)
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func programName(word string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(word)), "@")
	return strings.TrimSuffix(name, ".exe")
}

// Has reports whether one of the flags is given. Their names are separated by spaces.
func (c Command) Has(names string) bool {
	return slices.ContainsFunc(c.Flags, func(flag Flag) bool { return table.MatchAny(names, flag.Name) })
}

// Values returns the values of the flags, whose names are separated by spaces.
func (c Command) Values(names string) []*tree.Node {
	var values []*tree.Node
	for _, flag := range c.Flags {
		if flag.Value != nil && table.MatchAny(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Value returns the text of the last value of the flags, or "".
func (c Command) Value(names string) string {
	values := c.Values(names)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1].Text
}

// After returns the operands that follow verbs such as "s3 cp|sync", where * is any verb. A group such as "image" or
// "beta" may precede them.
func (c Command) After(verbs string) ([]*tree.Node, bool) {
	operands := c.Operands
	if len(operands) > 0 && verbs != "" && table.MatchAny("image buildx manifest alpha beta", operands[0].Text) {
		operands = operands[1:]
	}
	for alternatives := range strings.FieldsSeq(verbs) {
		if len(operands) == 0 || !isOneOf(alternatives, operands[0].Text) {
			return nil, false
		}
		operands = operands[1:]
	}
	return operands, true
}

func isOneOf(alternatives, word string) bool {
	for verb := range strings.SplitSeq(alternatives, "|") {
		if table.Match(verb, word) {
			return true
		}
	}
	return false
}

// isWrapper recognises a program that runs the command after it: sudo, `uv run`, or `yarn wrangler deploy`.
func isWrapper(words []*tree.Node) bool {
	program, next := programName(words[0].Text), words[1].Text
	switch program {
	case "yarn", "pnpm", "npm", "bun":
		return table.MatchAny("exec dlx wrangler firebase supabase vercel netlify cross-env dotenv", next)
	case "uv":
		return next == "run"
	case "python", "python3":
		return next == "-m"
	}
	return wrappers().Has(program)
}

// unwrap returns the words of the command that a wrapper runs.
func (c *Command) unwrap(words []*tree.Node) []*tree.Node {
	valued := wrappers()[programName(words[0].Text)]
	words = words[1:]
	for len(words) > 0 {
		word := words[0].Text
		switch {
		case len(word) == 2 && word[0] == '-' && strings.Contains(valued, word[1:]), isSecretFlag(word):
			words = words[1:]
		case isFlag(word), word == "exec", word == "run", word == "dlx", isDuration(word):
		case strings.Contains(word, "="):
			c.Settings = append(c.Settings, words[0])
		default:
			return words
		}
		words = words[min(1, len(words)):]
	}
	return nil
}

func isDuration(word string) bool {
	number := strings.TrimRight(word, "smh")
	return number != "" && strings.Trim(number, "0123456789") == ""
}

// dropSecretOperands serves the commands that take a setting's name and then its value, as `npm config set` does.
func (c *Command) dropSecretOperands() {
	if c.Program == "htpasswd" || c.Program == "chpasswd" {
		c.Operands = nil
	}
	if c.Program == "cf" && c.Does("auth") {
		c.Operands = c.Operands[:1]
	}
	if c.Program == "mc" && c.Does("alias set") { // its name and address are followed by two keys
		c.Operands = c.Operands[:min(len(c.Operands), 4)]
	}
	afterSet := false
	for i, operand := range c.Operands {
		if afterSet && namesSecret(operand.Text) {
			c.Operands = c.Operands[:i+1]
			return
		}
		afterSet = afterSet || table.MatchAny("set config", operand.Text)
	}
}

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

// Has reports whether a flag is given, and not as false. The patterns, separated by spaces, fit NAME or NAME=value.
func (c Command) Has(patterns string) bool {
	return slices.ContainsFunc(c.Flags, func(flag Flag) bool {
		value := flag.Value.String()
		withValue := value != "" && strings.Contains(patterns, "=") && table.MatchAny(patterns, flag.Name+"="+value)
		return withValue || value != "false" && table.MatchAny(patterns, flag.Name)
	})
}

// IsDryRun reports whether the command only says what it would do.
func (c Command) IsDryRun() bool {
	return c.Has("--dry-run --dryrun") || c.Has("-n") && (c.Program == "rsync" || c.Program == "gsutil" && c.Does("rsync"))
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

// dropSecretOperands serves the commands that take a setting's name and then its value, as `npm config set` does.
func (c *Command) dropSecretOperands() {
	if c.Program == "htpasswd" || c.Program == "chpasswd" {
		c.Operands = nil
	}
	if c.Program == "cf" && c.Does("auth") || c.Program == "vault" && c.Does("login") {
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

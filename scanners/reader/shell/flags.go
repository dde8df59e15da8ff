package shell

import (
	_ "embed"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

//go:embed flags.txt
var flagTable string

var (
	wrappers      = table.Section(flagTable, "wrappers")
	talkers       = table.Section(flagTable, "talkers")
	longSwitches  = table.Section(flagTable, "long switches")
	secretWords   = table.Section(flagTable, "secret words")
	valueLetters  = table.Section(flagTable, "letters with a value")
	secretLetters = table.Section(flagTable, "letters with a secret")
	switchLetters = table.Section(flagTable, "letters that are switches")
)

// usualSecretLetters take a password, a token or a user:password in some program, and so in any that is not known to
// mean something else by them.
const usualSecretLetters = "pPktawuUH"

// takeFlag adds the flags in the first word, and returns the words after them and their value.
func (c *Command) takeFlag(words []*tree.Node) []*tree.Node {
	word := words[0].Text
	joinsLetters := valueLetters().Has(c.Program) || len(word) <= 3
	switch {
	case word == "--":
		c.Flags = append(c.Flags, Flag{Name: word})
		return words[1:]
	case word[1] != '-' && joinsLetters && !isSecretFlag(word):
		return c.takeLetters(words)
	}
	return c.takeLongFlag(words)
}

// takeLongFlag takes a flag to have a value unless it is a known switch.
func (c *Command) takeLongFlag(words []*tree.Node) []*tree.Node {
	name, value, isJoined := strings.Cut(words[0].Text, "=")
	flag, rest := Flag{Name: name}, words[1:]
	isSecret := isSecretFlag(name) || len(name) == 2 && c.takesSecret(name[1:])
	isSwitch := longSwitches().Has(name) || strings.HasPrefix(name, "--no-")
	switch {
	case isJoined:
		flag.Value = tree.Leaf("", value, words[0].Line)
	case isSwitch || len(rest) == 0:
	case !isFlag(rest[0].Text) || isSecret && !strings.HasPrefix(rest[0].Text, "--"):
		flag.Value, rest = rest[0], rest[1:]
	}
	if isSecret {
		flag.Value = nil
	}
	c.Flags = append(c.Flags, flag)
	return rest
}

// takeLetters reads one-letter flags, as in -sSL. One that takes a value takes the rest of the word, or the next word.
func (c *Command) takeLetters(words []*tree.Node) []*tree.Node {
	word, rest := words[0].Text, words[1:]
	for i := 1; i < len(word); i++ {
		letter := word[i : i+1]
		flag, isSecret := Flag{Name: "-" + letter}, c.takesSecret(letter)
		if !isSecret && !strings.Contains(valueLetters()[c.Program], letter) {
			c.Flags = append(c.Flags, flag)
			continue
		}
		switch {
		case i+1 < len(word):
			flag.Value = tree.Leaf("", strings.TrimPrefix(word[i+1:], "="), words[0].Line)
		case len(rest) > 0 && !isFlag(rest[0].Text) && !c.isSwitchBefore(letter, rest[0].Text):
			flag.Value, rest = rest[0], rest[1:]
		}
		if isSecret {
			flag.Value = nil
		}
		c.Flags = append(c.Flags, flag)
		break
	}
	return rest
}

func (c *Command) takesSecret(letter string) bool {
	switch {
	case strings.Contains(secretLetters()[c.Program], letter):
		return true
	case strings.Contains(valueLetters()[c.Program], letter), strings.Contains(switchLetters()[c.Program], letter):
		return false
	}
	return strings.Contains(usualSecretLetters, letter)
}

// isSwitchBefore tells that a letter takes no secret after all: in a program that is not known, a URL follows it.
func (c *Command) isSwitchBefore(letter, next string) bool {
	return !valueLetters().Has(c.Program) && c.takesSecret(letter) && strings.Contains(next, "://")
}

// isSecretFlag recognises --password, -storepass, --api-key and their like.
func isSecretFlag(word string) bool {
	return len(word) > 3 && word[0] == '-' && !strings.ContainsAny(word, "=/:") && namesSecret(word)
}

func namesSecret(name string) bool {
	words := table.Split(name)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if len(words) > 1 && table.MatchAny("string value binary text data", last) {
		last = words[len(words)-2]
	}
	return secretWords().Has(last) || table.MatchAny("*password *passwd *token *secret", last)
}

// TakesSecret reports whether the word after this one may be a secret, in a text that is not known to be a command.
func TakesSecret(word string) bool {
	if len(word) == 2 && word[0] == '-' {
		return strings.Contains(usualSecretLetters, word[1:])
	}
	return len(word) >= 3 && namesSecret(word)
}

package shell

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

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

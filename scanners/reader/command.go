package reader

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/tree"
)

var (
	// talkers print their arguments, or take the names of packages and patterns.
	talkers = table.Set(`echo printf print log info warn die fail error usage grep egrep sed awk jq yq which apt apt-get apk yum dnf brew
		write-host write-output write-error write-warning test [ rm cp mv mkdir chmod cd ls tar cat`)
	shells = table.Set("sh bash zsh ash dash")
)

// Command reads one command from its words.
func (r Reader) Command(words []*tree.Node) {
	words = r.expanded(words)
	c := shell.Parse(words)
	if len(words) == 0 {
		return
	}
	if talkers.Has(c.Program) {
		r = r.AtMost(finding.Mentions)
	}
	if last := words[len(words)-1]; strings.Contains(last.Text, " ") && (shells.Has(c.Program) || len(words) > 1 && words[len(words)-2].Text == "-c") {
		r.Shell(last)
		return
	}
	r = r.WithEndpoint(c.Value("--endpoint-url --endpoint"))
	if r.endpoint == "" && r.Vars.Has("AWS_ENDPOINT_URL") {
		r = r.WithEndpoint("${AWS_ENDPOINT_URL}")
	}
	r.signs(c)
	taken := r.known(c)
	for _, flag := range c.Flags {
		if flag.Value != nil && !taken[flag.Value] {
			r.argument(flag.Name, flag.Value, finding.Uses)
		}
	}
	for _, operand := range append(append(c.Operands, c.Settings...), c.Path) {
		if operand != nil && !taken[operand] {
			r.argument("", operand, operandRole(c))
		}
	}
}

// expanded resolves the words that have one value, so that a command can be known through $DOCKER or $FLAGS.
func (r Reader) expanded(words []*tree.Node) []*tree.Node {
	result := make([]*tree.Node, 0, len(words))
	for i, word := range words {
		text, ok := r.Vars.One(word.Text)
		switch isVariable := strings.HasPrefix(word.Text, "${") && strings.Count(word.Text, "}") == 1 && strings.HasSuffix(word.Text, "}"); {
		case word.Kind != tree.Scalar:
		case !ok || text == word.Text:
			result = append(result, word)
		case isVariable && (i == 0 || strings.HasPrefix(text, "-")):
			for field := range strings.FieldsSeq(text) {
				result = append(result, tree.Leaf("", field, word.Line))
			}
		default:
			result = append(result, word)
		}
	}
	return result
}

// operandRole tells a call that sends something from a download. Neither proves ownership.
func operandRole(c shell.Command) finding.Role {
	if c.Has("-X --request -d --data* --json -F --form -T --upload-file -H --header") {
		return finding.Uses
	}
	return finding.Fetches
}

// argument reads a value that no rule for its program took: by its flag's name, or its own in NAME=value.
func (r Reader) argument(flag string, word *tree.Node, role finding.Role) {
	text := word.Text
	if name, value, ok := strings.Cut(text, "="); ok && isName(strings.TrimPrefix(name, "/p:")) {
		flag, text, role = name, value, finding.Uses
	}
	k := new(key).child(flag)
	if k.subject == "script" {
		k = new(key)
	}
	if k.subject == "" && k.own == 0 && flag == word.Key {
		r = r.AtMost(role)
	}
	r.walk(tree.Leaf("", text, word.Line), k)
}

func (r Reader) signs(c shell.Command) {
	sign := "command:" + c.Program
	r.Sign(sign)
	for _, operand := range c.Operands[:min(len(c.Operands), 2)] {
		sign += ":" + operand.Text
		r.Sign(sign)
	}
}

// known applies the rules for the command's program, and returns the words that they took.
func (r Reader) known(c shell.Command) map[*tree.Node]bool {
	var taken map[*tree.Node]bool
	for _, rule := range commandRules()[c.Program] {
		operands, ok := c.After(rule.verbs)
		if !ok || rule.with != "" && !c.Has(rule.with) {
			continue
		}
		for _, word := range rule.words(c, operands) {
			if taken == nil {
				taken = map[*tree.Node]bool{}
			}
			if before := r.Out.found; !taken[word] {
				r.Take(word, rule.as, rule.role)
				taken[word] = r.Out.found > before
			}
		}
	}
	return taken
}

func (rule commandRule) words(c shell.Command, operands []*tree.Node) []*tree.Node {
	switch last := len(operands) - 1; {
	case strings.HasPrefix(rule.where, "-"):
		return c.Values(rule.where)
	case last < 0 || rule.where == destination && last == 0:
		return nil
	case rule.where == first:
		return operands[:1]
	case rule.where == destination:
		return operands[last:]
	}
	return operands
}

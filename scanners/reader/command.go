package reader

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

// command is a program with its arguments sorted into flags and operands.
type command struct {
	program  string
	flags    []Entry // a switch has no node
	operands []*tree.Node
}

var (
	// wrappers run the command that follows them.
	wrappers = table.Set(`sudo env time exec xargs nohup timeout command npx bunx pnpx cross-env retry bundle poetry pipenv eval
		travis_retry with_backoff dotenv`)
	// talkers print their arguments, or take the names of packages and patterns.
	talkers = table.Set(`echo printf print log info warn die fail error usage grep egrep sed awk jq yq which apt apt-get apk yum dnf brew
		write-host write-output write-error write-warning test [ rm cp mv mkdir chmod cd ls tar cat`)
	shells = table.Set("sh bash zsh ash dash")
)

// Command reads one command from its words.
func (r Reader) Command(words []*tree.Node) {
	words = r.expanded(words)
	for len(words) > 1 && (wrappers.Has(programName(words[0].Text)) || isRunner(words)) {
		words = words[1:]
		for len(words) > 1 && table.MatchAny("-* *=* exec run dlx", words[0].Text) {
			r.argument("", words[0], finding.Fetches)
			words = words[1:]
		}
	}
	if len(words) == 0 {
		return
	}
	c := sortArguments(words)
	if talkers.Has(c.program) {
		r = r.AtMost(finding.Mentions)
	}
	if last := words[len(words)-1]; strings.Contains(last.Text, " ") && (shells.Has(c.program) || len(words) > 1 && words[len(words)-2].Text == "-c") {
		r.Shell(last)
		return
	}
	for _, flag := range c.flags {
		if flag.Name == "--endpoint-url" || flag.Name == "--endpoint" {
			r = r.WithEndpoint(flag.String())
		}
	}
	if r.endpoint == "" && r.Vars.Has("AWS_ENDPOINT_URL") {
		r = r.WithEndpoint("${AWS_ENDPOINT_URL}")
	}
	r.signs(c)
	taken := r.known(c)
	for _, flag := range c.flags {
		if flag.Node != nil && !taken[flag.Node] && !slices.Contains(credentialFlags, flag.Name) {
			r.argument(flag.Name, flag.Node, finding.Uses)
		}
	}
	for _, operand := range append(c.operands, words[0]) {
		if !taken[operand] {
			r.argument("", operand, c.operandRole())
		}
	}
}

// credentialFlags take values that are never read.
var credentialFlags = []string{"-u", "--user", "-p", "-H", "--header", "-m", "--message"}

// isRunner recognises `yarn wrangler deploy` and `uv run aws ...`.
func isRunner(words []*tree.Node) bool {
	return table.MatchAny("yarn pnpm npm uv bun", words[0].Text) && (table.MatchAny("exec dlx", words[1].Text) ||
		words[0].Text == "uv" && words[1].Text == "run" || commandRules()[words[1].Text] != nil)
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

func programName(word string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(word)), "@")
	return strings.TrimSuffix(name, ".exe")
}

// sortArguments takes a long flag to have a value unless it is a known switch, and a short one to have none unless
// the program is known to give it one.
func sortArguments(words []*tree.Node) command {
	c := command{program: programName(words[0].Text)}
	rest := words[1:]
	if strings.HasPrefix(words[0].Text, "-") { // a container's args, whose program is in the image
		rest = words
	}
	for i := 0; i < len(rest); i++ {
		word := rest[i]
		if !strings.HasPrefix(word.Text, "-") || word.Text == "-" {
			c.operands = append(c.operands, word)
			continue
		}
		name, value, joined := strings.Cut(word.Text, "=")
		flag := Entry{Name: name}
		takesValue := len(name) > 3 && !switches.Has(name) && !strings.HasPrefix(name, "--no-") ||
			len(name) == 2 && strings.Contains(shortFlags[c.program], name[1:])
		if joined {
			flag.Node = tree.Leaf("", value, word.Line)
		} else if takesValue && i+1 < len(rest) && !strings.HasPrefix(rest[i+1].Text, "-") {
			i++
			flag.Node = rest[i]
		}
		c.flags = append(c.flags, flag)
	}
	return c
}

func (c command) has(flags ...string) bool {
	return slices.ContainsFunc(c.flags, func(flag Entry) bool { return slices.Contains(flags, flag.Name) })
}

// operandRole tells a call that sends something from a download. Neither proves ownership.
func (c command) operandRole() finding.Role {
	if c.has("-X", "--request", "-d", "--data", "--data-binary", "--data-raw", "--json", "-F", "--form", "-T", "--upload-file", "-H", "--header") {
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

func (r Reader) signs(c command) {
	sign := "command:" + c.program
	r.Sign(sign)
	for _, operand := range c.operands[:min(len(c.operands), 2)] {
		sign += ":" + operand.Text
		r.Sign(sign)
	}
}

// known applies the rules for the command's program, and returns the words that they took.
func (r Reader) known(c command) map[*tree.Node]bool {
	var taken map[*tree.Node]bool
	for _, rule := range commandRules()[c.program] {
		operands, ok := afterVerbs(c.operands, rule.verbs)
		if !ok || rule.with != "" && !c.has(strings.Fields(rule.with)...) {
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

// afterVerbs returns the operands after verbs such as "s3 cp|sync", which a group such as "image" or "beta" may precede.
func afterVerbs(operands []*tree.Node, verbs string) ([]*tree.Node, bool) {
	if len(operands) > 0 && verbs != "" && table.MatchAny("image buildx manifest alpha beta", operands[0].Text) {
		operands = operands[1:]
	}
	for verb := range strings.FieldsSeq(verbs) {
		if len(operands) == 0 || !slices.Contains(strings.Split(verb, "|"), operands[0].Text) {
			return nil, false
		}
		operands = operands[1:]
	}
	return operands, true
}

func (rule commandRule) words(c command, operands []*tree.Node) []*tree.Node {
	switch last := len(operands) - 1; {
	case strings.HasPrefix(rule.where, "-"):
		var values []*tree.Node
		for _, flag := range c.flags {
			if flag.Node != nil && slices.Contains(strings.Fields(rule.where), flag.Name) {
				values = append(values, flag.Node)
			}
		}
		return values
	case last < 0 || rule.where == destination && last == 0:
		return nil
	case rule.where == first:
		return operands[:1]
	case rule.where == destination:
		return operands[last:]
	}
	return operands
}

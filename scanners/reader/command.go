package reader

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/tree"
)

// Command reads one command from its words.
func (r Reader) Command(words []*tree.Node) {
	c := shell.Parse(r.expanded(words))
	if c.OnlyTalks() {
		r = r.AtMost(finding.Mentions)
	}
	if c.IsDryRun() {
		r = r.AtMost(finding.Uses)
	}
	if keys.PartyOf(c.Value("--profile")) == finding.OtherParty {
		r = r.withParty(finding.OtherParty)
	}
	r = r.atBest(finding.ByCommand).withEndpointOf(c)
	r.signs(c)
	r.spaces(c)
	taken := r.known(c)
	for _, flag := range c.Flags {
		if flag.Value != nil && !taken[flag.Value] {
			r.flagValue(flag)
		}
	}
	role := operandRole(c)
	for _, operand := range slices.Concat(c.Operands, c.Settings, []*tree.Node{c.Path}) {
		if operand != nil && !taken[operand] {
			r.argument("", operand, role)
		}
	}
	r.inner(c)
}

// inner reads what a command is given to run: the script of `sh -c`, or the command after ssh's host.
func (r Reader) inner(c shell.Command) {
	if c.Script != nil {
		r.Vars = r.Vars.Inner()
		r.Define(&tree.Node{Kind: tree.List, Children: c.Settings}, "")
		r.Shell(c.Script)
	}
	r.depth++
	if len(c.Runs) > 0 && r.depth <= maxEmbedding {
		r.Command(c.Runs)
	}
}

// expanded resolves the words that have one value, so that a command can be known through $DOCKER or $FLAGS.
func (r Reader) expanded(words []*tree.Node) []*tree.Node {
	result := make([]*tree.Node, 0, len(words))
	atProgram := true
	for _, word := range words {
		if word.Kind != tree.Scalar {
			continue
		}
		result = r.appendFields(result, word, atProgram)
		atProgram = atProgram && strings.Contains(word.Text, "=")
	}
	return result
}

// appendFields appends the words of a lone variable that holds a program or flags, and any other word as it is.
func (r Reader) appendFields(words []*tree.Node, word *tree.Node, atProgram bool) []*tree.Node {
	if !table.Match("${*}", word.Text) || strings.Count(word.Text, "}") > 1 {
		return append(words, word)
	}
	text, isOne := r.Vars.One(word.Text)
	if !isOne || !atProgram && !strings.HasPrefix(text, "-") {
		return append(words, word)
	}
	for field := range strings.FieldsSeq(text) {
		words = append(words, tree.Leaf("", field, word.Line))
	}
	return words
}

func (r Reader) withEndpointOf(c shell.Command) Reader {
	if r.endpoint == "" {
		for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "S3_ENDPOINT_URL"} {
			if r.Vars.Has(name) {
				r = r.WithEndpoint("${" + name + "}")
			}
		}
	}
	if len(c.Settings) > 0 {
		r = r.withEndpointIn(Entries(&tree.Node{Kind: tree.List, Children: c.Settings}))
	}
	switch c.Program {
	case "awslocal":
		return r.WithEndpoint("localhost")
	case "s3cmd":
		return r.WithEndpoint(c.Value("--host"))
	}
	return r.WithEndpoint(c.Value("--endpoint-url --endpoint --s3-endpoint"))
}

// operandRole tells a call that sends something from a download. Neither proves ownership.
func operandRole(c shell.Command) finding.Role {
	if c.Has("-X --request -d --data* --json -F --form -T --upload-file -H --header --post-* --method -Method") {
		return finding.Uses
	}
	return finding.Fetches
}

// flagValue reads a flag's value, or each of its settings if it is a=x,b=y.
func (r Reader) flagValue(flag shell.Flag) {
	parts := strings.Split(flag.Value.Text, ",")
	isPlain := func(part string) bool { return !strings.Contains(part, "=") || !isSettingName(table.Before(part, "=")) }
	if slices.ContainsFunc(parts, isPlain) {
		parts = []string{flag.Value.Text}
	}
	for _, part := range parts {
		r.argument(flag.Name, tree.Leaf("", part, flag.Value.Line), finding.Uses)
	}
}

// argument reads a value that no rule for its program took: by its flag's name, or its own in NAME=value.
func (r Reader) argument(flag string, word *tree.Node, role finding.Role) {
	text := word.Text
	if flag == "" && !strings.ContainsAny(text, ".:/;$=\n") {
		return
	}
	name, value, isSetting := strings.Cut(text, "=")
	if isSetting && isSettingName(name) {
		flag, text = name, value
	}
	k := keys.Named(flag)
	if k.Subject == keys.Script {
		k = keys.Key{}
	}
	if flag == "" {
		r = r.AtMost(role)
	}
	r.walk(&tree.Node{Text: text, Line: word.Line}, &k)
}

// isSettingName allows for MSBuild's /p:Name and Helm's ingress.hosts[0].host.
func isSettingName(name string) bool {
	name = strings.ReplaceAll(strings.ReplaceAll(name, "[", ""), "]", "")
	return table.IsName(strings.TrimPrefix(name, "/p:"))
}

func (r Reader) signs(c shell.Command) {
	if r.Purpose != finding.Configuration || c.OnlyTalks() {
		return
	}
	sign := "command:" + c.Program
	r.Sign(sign)
	for _, operand := range c.Operands[:min(len(c.Operands), 2)] {
		sign += ":" + operand.Text
		r.Sign(sign)
	}
}

// known applies the rules for the command's program, and returns the words that they took.
func (r Reader) known(c shell.Command) map[*tree.Node]bool {
	rules := commandRules()[c.Program]
	if rules == nil {
		return nil
	}
	taken := map[*tree.Node]bool{}
	for _, rule := range rules {
		operands, ok := c.After(rule.verbs)
		if !ok || rule.with != "" && !c.Has(rule.with) {
			continue
		}
		r.detail.Public = rule.role >= finding.Publishes && makesPublic(c)
		for _, word := range rule.words(c, operands) {
			if taken[word] {
				continue
			}
			before := r.Out.found
			r.Take(word, rule.as, rule.role)
			taken[word] = r.Out.found > before
		}
	}
	return taken
}

func (rule *commandRule) words(c shell.Command, operands []*tree.Node) []*tree.Node {
	switch {
	case strings.HasPrefix(rule.where, "-"):
		return c.Values(rule.where)
	case len(operands) == 0 || rule.where == destination && len(operands) == 1:
		return nil
	case rule.where == first:
		return operands[:1]
	case rule.where == destination:
		return operands[len(operands)-1:]
	}
	return operands
}

// makesPublic reports whether a command lets anyone read the bucket that it writes to.
func makesPublic(c shell.Command) bool {
	const everyone = "public-read* publicRead* allUsers* AllUsers* allAuthenticatedUsers* read=*/AllUsers $web"
	if c.Has("--acl-public --static-website") || c.Program == "s3cmd" && c.Has("-P") {
		return true
	}
	if c.Has("--website-configuration --web-main-page-suffix") || c.Does("s3 website") || c.Does("web set") {
		return true
	}
	if c.Program == "gsutil" && c.Has("-d") && !c.Does("rsync") { // takes a grant away
		return false
	}
	values := c.Values("--acl -a --predefined-acl --canned-acl --member --grants --s3-acl -d --destination -c --container-name")
	isEveryone := func(word *tree.Node) bool { return table.MatchAny(everyone, word.Text) }
	return slices.ContainsFunc(values, isEveryone) || slices.ContainsFunc(c.Operands, isEveryone) ||
		table.MatchAny("blob container", c.Value("--public-access"))
}

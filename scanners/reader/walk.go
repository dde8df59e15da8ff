package reader

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// Rule is what a format knows of some of its keys.
type Rule struct {
	At   string // patterns as tree.Node.All takes them, separated by spaces
	As   Shape
	Role finding.Role
}

// RuleFor returns the function with which a table writes its rules of one role.
func RuleFor(role finding.Role) func(at string, as Shape) Rule {
	return func(at string, as Shape) Rule { return Rule{at, as, role} }
}

// Mark has the next Walk read a node in the given way.
func (r Reader) Mark(node *tree.Node, as Shape, role finding.Role) {
	if r.Out.marks == nil {
		r.Out.marks = map[*tree.Node]Rule{}
	}
	if node != nil {
		r.Out.marks[node] = Rule{As: as, Role: role}
	}
}

// Marked returns the role that a node is marked with.
func (r Reader) Marked(node *tree.Node) finding.Role { return r.Out.marks[node].Role }

// Apply marks the nodes below one that the rules name.
func (r Reader) Apply(node *tree.Node, rules ...Rule) {
	for _, rule := range rules {
		for pattern := range strings.FieldsSeq(rule.At) {
			for found := range node.All(pattern) {
				r.Mark(found, rule.As, rule.Role)
			}
		}
	}
}

// Walk reads every value at or below a node: by the format's rules where they apply, and else by what its keys and
// its shape say.
func (r Reader) Walk(node *tree.Node, rules ...Rule) {
	if node == nil {
		return
	}
	r.Apply(node, rules...)
	k := keys.Named(node.Key)
	r.walk(node, &k)
}

func (r Reader) walk(node *tree.Node, k *keys.Key) {
	r.Env = r.Env.Then(k.Env)
	if k.Party == finding.OtherParty { // a format's rule says itself what is only let in
		r = r.withParty(k.Party)
	}
	rule, marked := r.Out.marks[node]
	switch {
	case marked && rule.As.special == anything:
		r = r.AtMost(rule.Role)
	case marked && rule.As.special == script:
		r.Shell(node)
		return
	case marked && rule.As.parse != nil:
		r.Take(node, rule.As, rule.Role)
		return
	case marked || k.Ignored:
		return
	}
	switch {
	case node.Kind == tree.Scalar:
		r.value(node, k)
	case node.Kind == tree.List && k.Subject == keys.Script:
		r.commandList(node, k)
	default:
		r.children(node, k)
	}
}

func (r Reader) children(node *tree.Node, k *keys.Key) {
	var few [8]Entry // on the stack, which is room enough for most maps
	entries := appendEntries(few[:0], node)
	r = r.among(entries)
	if node.Kind == tree.Map && len(node.Children) <= maxSiblings {
		r.joinSplitImage(node, k)
		r.joinArguments(node)
	}
	holdsCommands := k.Subject == keys.Script && k.Has("scripts", "tasks") // each under a name of the user's choice
	holdsHosts := k.Subject == keys.Host && !k.About(keys.Annotation) && !r.isMarked(node)
	var child keys.Key // outside the loop, so that it stays on the stack
	for _, entry := range entries {
		if holdsHosts && isKeyedByHost(entry) {
			r.among(Entries(entry.Node)).value(tree.Leaf("", entry.Name, entry.Line), k)
		} else if node.Kind == tree.Map && !k.About(keys.Annotation) && isAddress(entry.Name) {
			r.AtMost(finding.Mentions).atBest(finding.ByShape).withParty(k.Party).scan(entry.Name, entry.Line, finding.Mentions)
		}
		if entry.Kind == tree.Scalar && isFlagOrNumber(entry.Text) && !r.isMarked(entry.Node) {
			continue
		}
		if holdsCommands && entry.Kind == tree.Scalar {
			r.walk(entry.Node, k)
			continue
		}
		child = k.Child(entry.Name)
		r.walk(entry.Node, &child)
	}
}

// isFlagOrNumber recognises the values that are no target under any key, and so spare the reading of theirs.
func isFlagOrNumber(text string) bool {
	const accountDigits = 12
	isNumber := len(text) != accountDigits && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	return len(text) < 3 || isNumber || text == "true" || text == "false" || text == target.Unknown
}

func isKeyedByHost(entry Entry) bool {
	return entry.Kind != tree.List && strings.Contains(entry.Name, ".") && !strings.Contains(entry.Name, "/")
}

// isAddress recognises a key that is a host or a URL, as those of a table of sites or redirects are.
func isAddress(key string) bool {
	return strings.Contains(key, ".") && (endsLikeHost(key) || strings.Contains(key, "://"))
}

func (r *Reader) isMarked(node *tree.Node) bool {
	_, marked := r.Out.marks[node]
	return marked
}

// commandList reads a list under a key such as command or script: the words of one command, or a command each.
func (r Reader) commandList(list *tree.Node, k *keys.Key) {
	if k.Has("command", "cmd", "entrypoint", "args", "arguments") && areWords(list.Children) {
		r.Command(list.Children)
		return
	}
	r.Vars = r.Vars.Inner()
	for _, item := range list.Children {
		switch {
		case item.Kind != tree.Scalar:
			r.walk(item, k)
		case item.Key != "" && PartyOf(item.Key) == finding.OtherParty: // a program's variable that the command came through
			r.withParty(finding.OtherParty).Lines(item.Text, item.Line)
		default:
			r.Lines(item.Text, item.Line)
		}
	}
}

func areWords(items []*tree.Node) bool {
	if len(items) == 0 || slices.ContainsFunc(items, func(item *tree.Node) bool { return item.Kind != tree.Scalar }) {
		return false
	}
	return !strings.Contains(items[0].Text, " ") || strings.HasPrefix(items[0].Text, "-")
}

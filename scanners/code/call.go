package code

import (
	"slices"
	"strings"

	"trustmap/internal/table"
)

// invocation is a call with its arguments worked out.
type invocation struct {
	syntax    *expression
	scope     *scope
	line      int
	path      []string
	name      string // the path in lower case, joined by dots
	receiver  *value // unknown for a plain function
	arguments []*value
	named     *value
}

func (c *invocation) rename(path []string) {
	c.path, c.name = path, strings.ToLower(strings.Join(path, "."))
}

func (c *invocation) method() string {
	if len(c.path) == 0 {
		return ""
	}
	return strings.ToLower(c.path[len(c.path)-1])
}

func (c *invocation) argument(position int) *value {
	if position < 0 || position >= len(c.arguments) {
		return unknown()
	}
	return c.arguments[position]
}

func (c *invocation) lastArgument() *value { return c.argument(len(c.arguments) - 1) }

// subject returns what a string or list function works on and its other arguments, for a.f(b) and for f(a, b).
func (c *invocation) subject() (*value, []*value) {
	if len(c.receiver.texts) > 0 || c.receiver.isCollection || len(c.arguments) == 0 {
		return c.receiver, c.arguments
	}
	return c.arguments[0], c.arguments[1:]
}

// messages are the functions whose arguments are words for people, or patterns.
const messages = "print* puts p pp echo warn* abort fail* raise error* *exception *error log console.* logger.* " +
	"logging.* log.* *.logger.* *.log.* io.* fmt.print* re.* regex* throw trace builtins.trace"

func (e *evaluator) call(x *expression, s *scope) *value {
	function := x.parts[0]
	c := &invocation{syntax: x, scope: s, line: x.line, receiver: unknown()}
	c.rename(function.path())
	if table.MatchAny(messages, c.name) || table.MatchAny(e.Silent, c.method()) {
		return unknown()
	}
	callee := unknown()
	switch {
	case function.form == memberForm && !e.isImportedClass(function.parts[0], s):
		c.receiver = e.evaluate(function.parts[0], s)
		callee = c.receiver.get(function.last().text)
	case function.form != memberForm && (takesOptions(x) || !e.isImportedClass(function, s)):
		callee = e.evaluate(function, s)
	}
	var named []*expression
	for _, argument := range x.parts[1:] {
		switch {
		case e.isSelf(argument): // a construct's scope, whose fields are no options
			c.arguments = append(c.arguments, unknown())
		case argument.form == pairForm:
			named = append(named, argument)
		case argument.form == spreadForm:
			c.arguments = append(c.arguments, e.collect([]*expression{argument}, s))
		default:
			c.arguments = append(c.arguments, e.evaluate(argument, s))
		}
	}
	c.named = e.collect(named, s)
	if e.setsEnvironment(c) {
		return unknown()
	}
	if result, ok := e.environmentDefault(c); ok {
		return result
	}
	if result, ok := e.callMethod(c); ok {
		return result
	}
	if callee.function != nil {
		return e.applyCall(callee.function, c)
	}
	if len(callee.fields) > 0 {
		e.construct(callee, c)
	}
	if result, ok := e.builtin(c); ok {
		return result
	}
	return e.record(c)
}

// maxApplying bounds the calls within calls that are followed, since each level multiplies the work.
const maxApplying = 4

func (e *evaluator) applyCall(function *closure, c *invocation) *value {
	if e.applying >= maxApplying {
		return unknown()
	}
	e.applying++
	defer func() { e.applying-- }()
	if function.evaluator != e { // what it does with its options may not be reported, so they are
		e.record(c)
		if e.Setting != nil { // infrastructure is also built by functions
			return e.applyHere(function, c)
		}
	}
	result, _ := e.apply(function, c.arguments, c.named)
	for i := 1; e.Language == Nix && i < len(c.arguments) && result.function != nil; i++ {
		result, _ = e.apply(result.function, c.arguments[i:], c.named)
	}
	return result
}

// setsEnvironment reports the variable that setEnv("NAME", value) and its like set, and whether the call is one of these.
func (e *evaluator) setsEnvironment(c *invocation) bool {
	if len(c.arguments) != 2 || e.isImported() || !table.MatchAny("set* put* append* write* export*", c.method()) {
		return false
	}
	name, ok := c.argument(0).certain()
	if !ok || name != strings.ToUpper(name) || !table.MatchAny("*env* *variable", c.name) {
		return false
	}
	e.report(name, e.node(name, c.argument(1), c.line))
	return true
}

// lookups are the words in the names of functions that read a setting from outside and take a default.
const lookups = "env environ getenv envvar environment"

// environmentDefault returns the default of a look-up in the environment, whatever library or helper does it.
func (e *evaluator) environmentDefault(c *invocation) (*value, bool) {
	name, ok := c.argument(0).only()
	isLookupWord := func(word string) bool { return table.MatchAny(lookups, word) }
	isLookup := strings.Contains(c.name, "env") && slices.ContainsFunc(table.Split(strings.Join(c.path, ".")), isLookupWord)
	isLookup = isLookup || e.Language == Python && table.MatchAny("config *.config", c.name)
	function := c.syntax.parts[0]
	isChained := function.form == memberForm && function.parts[0].form == callForm
	switch {
	case !isLookup || isChained || table.MatchAny("*set* *put* with*", c.method()):
		return nil, false
	case c.named.index("default") >= 0:
		return e.passedThrough(name, e.asDefault(c.named.get("default"))), true
	case !ok || name != strings.ToUpper(name) || len(c.arguments) > 2:
		return nil, false
	}
	return e.passedThrough(name, e.fallback(c.argument(1))), true
}

// passedThrough returns a value that remembers a variable's name, if that is telling.
func (e *evaluator) passedThrough(name string, v *value) *value {
	if e.IsTelling == nil || !e.IsTelling(name) {
		return v
	}
	return e.mapTexts(v, func(t text) (text, bool) {
		t.via = name
		return t, true
	})
}

// fallback returns a default, which may be given as a block.
func (e *evaluator) fallback(given *value) *value {
	if given.function != nil {
		given, _ = e.apply(given.function, nil, unknown())
	}
	return e.asDefault(given)
}

package code

import "strings"

func (e *evaluator) stringFunction(c *invocation) (*value, bool) {
	subject, others := c.subject()
	if len(subject.texts) == 0 {
		return nil, false
	}
	argument, isKnown := " \n", len(others) == 0
	if len(others) == 1 {
		argument, isKnown = others[0].certain()
	}
	var change func(string) string
	switch c.method() {
	case "format", "sprintf":
		if len(c.named.fields) > 0 {
			return e.formatByName(subject, c.named, c.line), true
		}
		return e.format(subject, others, c.line), true
	case "concat":
		return e.joined(c.line, append([]*value{subject}, others...)...), true
	case "split":
		return e.split(subject, argument, c.line), isKnown && argument != ""
	case "lower", "tolowercase", "tolower", "downcase", "lowercase", "strtolower":
		change = strings.ToLower
	case "strip", "trim":
		change = func(s string) string { return strings.Trim(s, argument) }
	case "rstrip", "rtrim":
		change = func(s string) string { return strings.TrimRight(s, argument) }
	default:
		return nil, false
	}
	return e.mapTexts(subject, func(t text) (text, bool) {
		e.spend(len(t.text) / bytesPerStep)
		t.text = change(t.text)
		return t, isKnown
	}), true
}

func (e *evaluator) split(subject *value, separator string, line int) *value {
	if separator == " \n" { // none was given
		separator = " "
	}
	list := collection()
	for _, t := range subject.texts {
		for piece := range strings.SplitSeq(t.text, separator) {
			if !e.spend(stepsPerNode) {
				break
			}
			t.text = piece
			list.fields = append(list.fields, field{"", &value{texts: []text{t}}, line})
		}
	}
	return list
}

// format fills the %s or {} of a string.
func (e *evaluator) format(pattern *value, arguments []*value, line int) *value {
	content, ok := pattern.only()
	e.spend(len(content) / bytesPerStep)
	pieces := strings.Split(strings.NewReplacer("{}", "%s", "%v", "%s", "%d", "%s").Replace(content), "%s")
	if !ok || len(pieces) != len(arguments)+1 {
		return unknown()
	}
	parts := []*value{literal(pieces[0], line)}
	for i, argument := range arguments {
		parts = append(parts, argument, literal(pieces[i+1], line))
	}
	return e.guarded(e.joined(line, parts...), pattern.texts[0].when...)
}

// formatByName fills the {name} of a string.
func (e *evaluator) formatByName(pattern, named *value, line int) *value {
	content, ok := pattern.only()
	if !ok {
		return unknown()
	}
	pieces := strings.Split(content, "{")
	parts := []*value{literal(pieces[0], line)}
	for _, piece := range pieces[1:] {
		name, after, _ := strings.Cut(piece, "}")
		parts = append(parts, named.get(name), literal(after, line))
	}
	return e.guarded(e.joined(line, parts...), pattern.texts[0].when...)
}

package code

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/scanners/target"
)

// value is all that an expression can come to. One that holds nothing is unknown.
type value struct {
	texts        []text
	fields       []field
	isCollection bool
	function     *closure
	calls        []*Call // the calls whose result it is
	isPlaced     bool    // it is part of another value, and is reported there
	option       string  // the path of the NixOS options that it stands for, with "config" at its start
}

// text is a string, a number or a truth value, with the arms of conditions that lead to it.
type text struct {
	text      string
	when      []arm
	line      int
	via       string // a telling variable that it has passed through
	isWord    bool   // no string: a number, true, false, or null, whose text is ""
	isDefault bool   // it holds unless the environment says otherwise
}

// field is an entry of a map, or an item of a list if its key is "".
type field struct {
	key   string
	value *value
	line  int
}

type closure struct {
	definition *expression
	scope      *scope
	evaluator  *evaluator
	isActive   bool
	given      []*value // the arguments that it has without a call
	result     *value   // with those
}

// The bounds of one value, against variables that double each other.
const (
	maxTexts      = 32
	maxTextLength = 32 << 10
)

func unknown() *value { return &value{} }

func literal(content string, line int) *value {
	return &value{texts: []text{{text: content, line: line}}}
}

func word(content string, line int) *value {
	return &value{texts: []text{{text: content, line: line, isWord: true}}}
}

func collection(fields ...field) *value { return &value{fields: fields, isCollection: true} }

// only returns the value's text, if it has exactly one and all of it is known.
func (v *value) only() (string, bool) {
	if len(v.texts) != 1 || strings.Contains(v.texts[0].text, target.Unknown) {
		return "", false
	}
	return v.texts[0].text, true
}

// certain is only for a text that depends on no condition and no environment.
func (v *value) certain() (string, bool) {
	content, ok := v.only()
	return content, ok && !v.texts[0].isDefault && len(v.texts[0].when) == 0
}

func (t text) isTrue() bool { return t.text != "" && (!t.isWord || t.text != "false" && t.text != "0") }

func (v *value) truth() (isTrue, ok bool) {
	if _, ok := v.certain(); !ok {
		return false, false
	}
	return v.texts[0].isTrue(), true
}

func (v *value) isMap() bool {
	return slices.ContainsFunc(v.fields, func(f field) bool { return f.key != "" })
}

func (v *value) index(key string) int {
	return slices.IndexFunc(v.fields, func(f field) bool { return f.key == key && key != "" })
}

// get returns a field's value, which is unknown if there is none.
func (v *value) get(key string) *value {
	i := v.index(key)
	if i >= 0 {
		return v.fields[i].value
	}
	return unknown()
}

// mapTexts returns a value with each of its texts, at any depth, changed or left out.
func (e *evaluator) mapTexts(v *value, change func(text) (text, bool)) *value {
	if !e.enter(len(v.fields) + len(v.texts)) {
		return unknown()
	}
	defer e.leave()
	changed := &value{isCollection: v.isCollection, function: v.function, calls: v.calls}
	for _, t := range v.texts {
		e.spend(len(t.when) * len(t.when) / lookupsPerStep)
		if t, ok := change(t); ok {
			changed.texts = append(changed.texts, t)
		}
	}
	for _, f := range v.fields {
		changed.fields = append(changed.fields, field{f.key, e.mapTexts(f.value, change), f.line})
	}
	return changed
}

// guarded returns a value that holds only in the given arms.
func (e *evaluator) guarded(v *value, arms ...arm) *value {
	if len(arms) == 0 {
		return v
	}
	v.isPlaced = true
	return e.mapTexts(v, func(t text) (text, bool) {
		var ok bool
		t.when, ok = together(t.when, arms)
		return t, ok
	})
}

func (e *evaluator) asDefault(v *value) *value {
	return e.mapTexts(v, func(t text) (text, bool) {
		t.isDefault = true
		return t, true
	})
}

// either returns the value that is a in some arms and b in others. Two maps are joined key by key.
func (e *evaluator) either(a *value, whenA []arm, b *value, whenB []arm) *value {
	if a == b {
		return a
	}
	if !e.enter(len(a.fields) + len(b.fields) + len(a.fields)*len(b.fields)/lookupsPerStep) {
		return unknown()
	}
	defer e.leave()
	a.isPlaced, b.isPlaced = true, true
	texts := slices.Concat(e.guarded(&value{texts: a.texts}, whenA...).texts, e.guarded(&value{texts: b.texts}, whenB...).texts)
	both := &value{texts: texts[:min(len(texts), maxTexts)], isCollection: a.isCollection || b.isCollection, function: a.function}
	both.calls = slices.Concat(a.calls, b.calls)
	e.spend(len(both.calls))
	rest := slices.Clone(b.fields)
	for _, f := range a.fields {
		i := slices.IndexFunc(rest, func(g field) bool { return g.key == f.key && (f.key != "" || g.value == f.value) })
		if i < 0 {
			f.value = e.guarded(f.value, whenA...)
		} else {
			f.value = e.either(f.value, whenA, rest[i].value, whenB)
			rest = slices.Delete(rest, i, i+1)
		}
		both.fields = append(both.fields, f)
	}
	for _, f := range rest {
		if !both.hasEnoughLike(f) {
			both.fields = append(both.fields, field{f.key, e.guarded(f.value, whenB...), f.line})
		}
	}
	return both
}

// hasEnoughLike reports whether a long list has an item from the same line already. A list that a loop joins with copies
// of itself would double in each round.
func (v *value) hasEnoughLike(item field) bool {
	isLike := func(f field) bool { return f.line == item.line }
	return item.key == "" && len(v.fields) >= maxTexts && slices.ContainsFunc(v.fields, isLike)
}

// spelled returns the texts that a value gives inside a string. An empty default is a blank to be filled in elsewhere.
func (v *value) spelled() []text {
	if len(v.texts) == 0 {
		return []text{{text: target.Unknown}}
	}
	texts := slices.Clone(v.texts)
	for i, t := range texts {
		if t.text == "" && (t.isWord || t.isDefault) {
			texts[i].text = target.Unknown
		}
	}
	return texts
}

// joined returns each string that the values make one after another.
func (e *evaluator) joined(line int, parts ...*value) *value {
	starts := []text{{line: line}}
	for _, part := range parts {
		var longer []text
		for _, start := range starts {
			longer = e.appendEach(longer, start, part.spelled())
		}
		starts = longer[:min(len(longer), maxTexts)]
	}
	return &value{texts: starts}
}

func (e *evaluator) appendEach(results []text, start text, ends []text) []text {
	for _, end := range ends {
		length := len(start.text) + len(end.text)
		if !e.spend(1+length/bytesPerStep+len(start.when)*len(end.when)/lookupsPerStep) || length > maxTextLength {
			continue
		}
		if arms, ok := together(start.when, end.when); ok {
			both := text{text: start.text + end.text, when: arms, line: start.line, via: cmp.Or(start.via, end.via)}
			both.isDefault = start.isDefault || end.isDefault
			results = append(results, both)
		}
	}
	return results
}

// put gives a collection that is being built a field. A map is merged into an earlier one if deep is set.
func (e *evaluator) put(into *value, f field, deep bool) {
	f.value.isPlaced = true
	if f.key == "" {
		into.fields = append(into.fields, f)
		return
	}
	e.spend(len(into.fields) / lookupsPerStep)
	i := into.index(f.key)
	switch {
	case i < 0:
		into.fields = append(into.fields, f)
	case deep && f.value.isMap():
		into.fields[i].value = e.merged(deep, into.fields[i].value, f.value)
	default:
		into.fields[i] = f
	}
}

// merged returns the items of all the collections, and of their keys the last.
func (e *evaluator) merged(deep bool, first *value, others ...*value) *value {
	if !e.enter(len(first.fields) / copiesPerStep) {
		return unknown()
	}
	defer e.leave()
	first.isPlaced = true
	all := collection(slices.Clone(first.fields)...)
	for _, other := range others {
		other.isPlaced = true
		if !e.spend(len(other.fields)) {
			break
		}
		for _, f := range other.fields {
			e.put(all, f, deep)
		}
	}
	return all
}

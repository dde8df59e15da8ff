package code

import (
	"slices"
	"strconv"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// evaluator works out one file.
type evaluator struct {
	Source
	*work
	isFirst bool // it is the file that was asked for
	program *Program
	into    *tree.Node // where variables and calls are reported
	when    []arm      // the arms that are being read
}

// work is what a file shares with those that it imports.
type work struct {
	steps, depth int
	applying     int // how many functions are being read, one within another
	modules      map[string]*value
	err          error
}

// A step takes about a fifth of a microsecond and some tens of bytes. Cheaper things are counted by the handful.
const (
	maxSteps       = 2_000_000
	lookupsPerStep = 32
	bytesPerStep   = 64
	copiesPerStep  = 2
	stepsPerNode   = 4
)

// spend reports whether the work may go on after some more steps.
func (w *work) spend(steps int) bool {
	w.steps += steps
	if w.steps > maxSteps && w.err == nil {
		w.err = errTooMuch
	}
	return w.err == nil
}

// enter is spend for a level of recursion, which the caller must then leave.
func (w *work) enter(steps int) bool {
	if w.depth >= maxNesting && w.err == nil {
		w.err = tree.ErrTooDeep
	}
	if !w.spend(steps + 1) {
		return false
	}
	w.depth++
	return true
}

func (w *work) leave() { w.depth-- }

// rubyWrappers are called without brackets, and leave a name as it is.
const rubyWrappers = "freeze dup clone to_s to_str to_a strip chomp presence uniq compact"

func (e *evaluator) evaluate(x *expression, s *scope) *value {
	if !e.enter(0) {
		return unknown()
	}
	defer e.leave()
	switch x.form {
	case stringForm:
		return literal(x.text, x.line)
	case numberForm:
		return word(x.text, x.line)
	case nameForm:
		return e.read(s, x.text, x.line)
	case memberForm:
		if isExports(x.parts[0], x.parts[1]) {
			return e.current(s, exportsName)
		}
		owner := e.evaluate(x.parts[0], s)
		if e.Language == Ruby && table.MatchAny(rubyWrappers, x.parts[1].text) {
			return owner
		}
		return e.inArms(e.member(owner, e.evaluate(x.parts[1], s), x.parts[1]))
	case callForm:
		return e.call(x, s)
	case collectionForm:
		return e.collect(x.parts, s)
	case pairForm:
		return e.collect([]*expression{x}, s)
	case spreadForm, returnForm:
		return e.evaluate(x.last(), s)
	case templateForm:
		return e.joined(x.line, e.evaluateAll(x.parts, s)...)
	case operatorForm:
		return e.operate(x, s)
	case conditionForm:
		return e.condition(x.parts[0], x.parts[1], x.parts[2], s)
	case functionForm:
		return &value{function: &closure{definition: x, scope: s, evaluator: e}}
	case loopForm:
		return e.loop(e.evaluate(x.parts[1], s), x.parts[0], x.last(), x.text == "keys", s)
	case classForm:
		return e.class(x.last(), s)
	case importForm:
		return e.module(x.text)
	case letForm:
		return e.let(x, s)
	case assignForm:
		e.assignment(x, s)
	case blockForm:
		values := e.evaluateAll(x.parts, s)
		if len(values) > 0 {
			return values[len(values)-1]
		}
	default:
		e.evaluateAll(x.parts, s)
	}
	return unknown()
}

func (e *evaluator) evaluateAll(list []*expression, s *scope) []*value {
	values := make([]*value, len(list))
	for i, x := range list {
		values[i] = e.evaluate(x, s)
	}
	return values
}

func (e *evaluator) assignment(x *expression, s *scope) {
	target := x.parts[0]
	if x.text == imported && target.form == nameForm { // most imports are never needed, so none is read before it is
		s.set(&variable{name: target.text, how: imported, later: func() *value { return e.evaluate(x.last(), s) }})
		return
	}
	e.assign(s, x.text, target, e.evaluate(x.last(), s))
}

func (e *evaluator) collect(items []*expression, s *scope) *value {
	all := collection(make([]field, 0, len(items))...)
	for _, item := range items {
		var fields []field
		switch {
		case item.form == pairForm && item.parts[0].form == stringForm:
			fields = []field{{item.parts[0].text, e.evaluate(item.last(), s), item.line}}
		case item.form == pairForm:
			fields = e.fieldsUnder(e.evaluate(item.parts[0], s), e.evaluate(item.last(), s), item.line)
		case item.form == spreadForm:
			spread := e.evaluate(item, s)
			fields, spread.isPlaced = spread.fields, true
		default:
			fields = []field{{"", e.evaluate(item, s), item.line}}
		}
		if !e.spend(len(fields)) {
			break
		}
		for _, f := range fields {
			e.put(all, f, e.Language == Nix)
		}
	}
	return all
}

// member looks a key up. If the key is not known, as in hosts[stage], each field is one arm.
func (e *evaluator) member(owner, key *value, keySyntax *expression) *value {
	if owner.option != "" {
		return e.option(owner, key, keySyntax.line)
	}
	if !e.spend(len(owner.fields)*max(len(key.texts), 1)/lookupsPerStep) || len(owner.fields) == 0 {
		return unknown()
	}
	if name, ok := key.certain(); ok {
		return owner.at(name)
	}
	result := unknown()
	if len(key.texts) > 0 && !key.texts[0].isDefault {
		for _, t := range key.texts {
			result = e.either(result, nil, owner.at(t.text), t.when)
		}
		return result
	}
	for i, f := range owner.fields[:min(len(owner.fields), maxTexts)] {
		taken := armOf(keySyntax)
		taken.equals = f.key
		if f.key == "" {
			taken.equals = strconv.Itoa(i)
		}
		result = e.either(result, nil, f.value, []arm{taken})
	}
	return result
}

// at is get, and also takes a position in a list.
func (v *value) at(key string) *value {
	if position, err := strconv.Atoi(key); err == nil && position >= 0 && position < len(v.fields) && !v.isMap() {
		return v.fields[position].value
	}
	return v.get(key)
}

func (e *evaluator) operate(x *expression, s *scope) *value {
	if x.text == "&&" {
		return e.condition(x.parts[0], x.last(), &expression{}, s)
	}
	left := e.evaluate(x.parts[0], s)
	switch x.text {
	case "!":
		isTrue, ok := left.truth()
		return truthValue(!isTrue, ok)
	case "||":
		return e.orElse(left, func() *value { return e.evaluate(x.last(), s) })
	}
	right := e.evaluate(x.last(), s)
	switch x.text {
	case "in":
		e.noteComparison(x.last(), x.parts[0], "*S") // in a list, and not within a string
	case "==", "!=":
		e.noteComparison(x.parts[0], x.last(), "*")
		a, knowsA := left.certain()
		b, knowsB := right.certain()
		return truthValue((a == b) == (x.text == "=="), knowsA && knowsB)
	case "+", "|":
		return e.sum(left, right, x)
	case "..":
		return numbers(left, right, 0)
	case "arithmetic %":
		if right.isCollection {
			return e.format(left, right.items(), x.line)
		}
		return e.format(left, []*value{right}, x.line)
	}
	return unknown()
}

func truthValue(isTrue, isKnown bool) *value {
	if !isKnown {
		return unknown()
	}
	return word(strconv.FormatBool(isTrue), 0)
}

func (e *evaluator) sum(left, right *value, x *expression) *value {
	isNumber := func(v *value) bool { return len(v.texts) == 0 || v.texts[0].isWord }
	switch {
	case left.isCollection || right.isCollection:
		return e.merged(false, left, e.asCollection(right, x.line))
	case x.text != "+" || isNumber(left) && isNumber(right):
		return unknown()
	}
	return e.joined(x.line, left, right)
}

func (e *evaluator) asCollection(v *value, line int) *value {
	if v.isCollection {
		return v
	}
	return collection(field{"", v, line})
}

// orElse returns a value, or a fallback where that may be missing.
func (e *evaluator) orElse(first *value, fallback func() *value) *value {
	if isTrue, ok := first.truth(); ok && !isTrue {
		return fallback()
	}
	isSet := func(t text) bool { return t.isTrue() && (t.isDefault || len(t.when) == 0) }
	if first.isCollection && len(first.texts) == 0 || slices.ContainsFunc(first.texts, isSet) {
		return first
	}
	set := e.mapTexts(first, func(t text) (text, bool) { return t, t.isTrue() })
	return e.either(set, nil, e.asDefault(fallback()), nil)
}

func (v *value) items() []*value {
	items := make([]*value, len(v.fields))
	for i, f := range v.fields {
		items[i] = f.value
	}
	return items
}

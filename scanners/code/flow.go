package code

import (
	"slices"
	"strconv"
)

// condition reads the branch that is taken, or both if that is not known.
func (e *evaluator) condition(test, then, otherwise *expression, s *scope) *value {
	if isTrue, ok := e.evaluate(test, s).truth(); ok {
		if isTrue {
			return e.evaluate(then, s)
		}
		return e.evaluate(otherwise, s)
	}
	yes := armOf(test)
	whenA, whenB := []arm{yes}, []arm{yes.negated()}
	a, inA := e.branch(then, yes, s)
	b, inB := e.branch(otherwise, yes.negated(), s)
	changes := slices.Concat(inA.order, inB.order)
	var after []*variable
	for _, v := range changes {
		if v.how == "" {
			both := e.either(e.outcome(inA, v.name), whenA, e.outcome(inB, v.name), whenB)
			after = append(after, &variable{name: v.name, line: v.line, value: both})
		}
	}
	for _, v := range after {
		s.set(v)
	}
	return e.either(a, whenA, b, whenB)
}

// outcome returns the value that a variable of the scope around a branch has after it.
func (e *evaluator) outcome(branch *scope, name string) *value {
	v := branch.variables[name]
	if v != nil && v.how == "" {
		return v.get()
	}
	return e.current(branch.outer, name)
}

func (e *evaluator) branch(body *expression, taken arm, s *scope) (*value, *scope) {
	inner, before := s.inner(), e.when
	if !e.spend(len(before)) || slices.ContainsFunc(before, taken.excludes) {
		return unknown(), inner
	}
	if taken.equals != "" && !taken.isNegated && e.find(s, taken.subject) != nil {
		inner.set(&variable{name: taken.subject, how: imported, value: literal(taken.equals, body.line)})
	}
	e.when = append(slices.Clip(before), taken)
	result := e.evaluate(body, inner)
	e.leaveBlock(inner)
	e.when = before
	return result, inner
}

// loop reads a body once for each item, or once with unknown variables, and returns the list of its values.
func (e *evaluator) loop(over *value, header, body *expression, takesKeys bool, s *scope) *value {
	variables := header.parts[:len(header.parts)-1]
	fields, isMap := over.fields, over.isMap()
	if len(fields) == 0 {
		fields = []field{{value: unknown()}}
	}
	results := collection()
	for i, f := range fields {
		if !e.spend(len(variables) + 1) {
			break
		}
		key := literal(f.key, f.line)
		if !isMap {
			key = word(strconv.Itoa(i), f.line)
		}
		if len(over.fields) == 0 {
			key = unknown()
		}
		inner := s.inner()
		e.bind(inner, variables, e.loopArguments(key, f.value, len(variables), isMap, takesKeys))
		results.fields = append(results.fields, field{"", e.evaluate(body, inner), f.line})
		for _, v := range e.leaveBlock(inner) {
			if e.find(s, v.name) != nil {
				s.set(v)
			} else {
				e.emit([]*variable{v})
			}
		}
	}
	return results
}

func (e *evaluator) loopArguments(key, item *value, count int, isMap, takesKeys bool) []*value {
	switch {
	case count == 1 && takesKeys && (isMap || e.Language != Python):
		return []*value{key}
	case count > 1 && (isMap || e.Language == Go || e.Language == PHP):
		return []*value{key, item}
	case count > 1 && e.Language != JavaScript:
		return item.items()
	}
	return []*value{item}
}

// bind gives parameters their arguments, and leaves the others unknown.
func (e *evaluator) bind(s *scope, parameters []*expression, arguments []*value) {
	for i, parameter := range parameters {
		argument := unknown()
		if i < len(arguments) {
			argument = arguments[i]
		}
		e.assign(s, imported, parameter, argument)
	}
}

// apply reads a function's body. It returns the result, and the scope of the function's variables.
func (e *evaluator) apply(function *closure, arguments []*value, named *value) (*value, *scope) {
	inner := function.scope.inner()
	if function.isActive {
		return unknown(), inner
	}
	function.isActive = true
	defer func() { function.isActive = false }()
	parts := function.definition.parts
	e.spend(len(parts))
	e.bind(inner, parts[:len(parts)-1], arguments)
	for _, f := range named.fields {
		parameter := inner.variables[f.key]
		if parameter != nil {
			parameter.value = f.value
		}
	}
	// The lines of another file mean nothing in this one, so what its function does on the way is not reported here.
	home := function.evaluator
	result := home.evaluate(function.definition.last(), inner)
	home.emit(inner.order)
	if home != e {
		result = e.withoutLines(result)
	}
	return result, inner
}

func (e *evaluator) asMap(s *scope, withImports bool) *value {
	all := collection()
	for _, v := range s.order {
		if withImports || v.how != imported {
			all.fields = append(all.fields, field{v.name, v.get(), v.line})
		}
	}
	return all
}

// let reads Nix's bindings, which may refer to each other in any order.
func (e *evaluator) let(x *expression, s *scope) *value {
	inner, byName := s.inner(), map[string][]*expression{}
	for _, pair := range x.parts[:len(x.parts)-1] {
		name := pair.parts[0].text
		if pair.last().form == nameForm && pair.last().text == name { // inherited from further out
			continue
		}
		byName[name] = append(byName[name], pair)
		later := func() *value {
			bound := e.collect(byName[name], inner).get(name)
			bound.isPlaced = false // the map that it came in was only a means
			return bound
		}
		inner.set(&variable{name: name, how: declared, line: pair.line, later: later})
	}
	e.spend(len(x.parts))
	result := e.evaluate(x.last(), inner)
	result.isPlaced = true
	e.emit(inner.order)
	result.isPlaced = false
	return result
}

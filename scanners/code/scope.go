package code

import "slices"

type scope struct {
	outer     *scope
	variables map[string]*variable
	order     []*variable
}

type variable struct {
	name  string
	how   string // declared, imported or ""
	line  int
	value *value
	later func() *value // works the value out on first use
}

func (s *scope) inner() *scope { return &scope{outer: s} }

func (s *scope) set(v *variable) {
	earlier := s.variables[v.name]
	if earlier == nil {
		if s.variables == nil {
			s.variables = map[string]*variable{}
		}
		s.variables[v.name], s.order = v, append(s.order, v)
		return
	}
	if earlier.how == declared && v.how == "" {
		v.how = declared
	}
	*earlier = *v
}

// get returns the variable's value. One that needs itself is unknown.
func (v *variable) get() *value {
	later := v.later
	if later != nil {
		v.later, v.value = nil, unknown()
		v.value = later()
	}
	return v.value
}

func (e *evaluator) find(s *scope, name string) *variable {
	for ; s != nil && e.spend(1); s = s.outer {
		v := s.variables[name]
		if v != nil {
			return v
		}
	}
	return nil
}

// current returns a variable's value as it was stored, or an unknown one.
func (e *evaluator) current(s *scope, name string) *value {
	v := e.find(s, name)
	if v != nil {
		return v.get()
	}
	return unknown()
}

// read returns what a name stands for in the arms that are being read.
func (e *evaluator) read(s *scope, name string, line int) *value {
	switch name {
	case "true", "True", "TRUE":
		return word("true", line)
	case "false", "False", "FALSE":
		return word("false", line)
	case "null", "nil", "None", "NULL", "undefined":
		return word("", line)
	}
	v := e.find(s, name)
	if v == nil {
		return e.property(name, line)
	}
	stored := e.passedThrough(name, v.get())
	if name == moduleConfig && e.Option != nil && v.how == imported && !stored.isCollection {
		return &value{option: moduleConfig}
	}
	if len(stored.texts) == 0 || stored.isCollection {
		return stored
	}
	return e.mapTexts(stored, func(t text) (text, bool) {
		if t.isDefault { // so that it is not used where a condition says that the variable is something else
			t.when = append(slices.Clip(t.when), arm{subject: name, equals: t.text})
		}
		_, ok := together(t.when, e.when)
		return t, ok
	})
}

func (e *evaluator) property(name string, line int) *value {
	if e.Property != nil && e.Property(name) != "" {
		return e.asDefault(literal(e.Property(name), line))
	}
	return unknown()
}

// assign gives a value to a name, to a member of a variable, or to the names in a pattern.
func (e *evaluator) assign(s *scope, how string, target *expression, v *value) {
	switch target.form {
	case nameForm:
		s.set(&variable{name: target.text, how: how, line: target.line, value: v})
		v.isPlaced = v.isPlaced || target.text == exportsName
	case memberForm:
		e.assignMember(s, target, v)
	case spreadForm:
		for _, f := range v.fields {
			if f.key != exportsName {
				s.set(&variable{name: f.key, how: how, line: target.line, value: f.value})
			}
		}
		e.spend(len(v.fields))
	case collectionForm:
		for i, part := range target.parts {
			e.assignPart(s, how, part, v, i)
		}
	}
}

func (e *evaluator) assignPart(s *scope, how string, part *expression, whole *value, position int) {
	if part.form != pairForm {
		item := unknown()
		if position < len(whole.fields) && !whole.isMap() {
			item = whole.fields[position].value
		}
		e.assign(s, how, part, item)
		return
	}
	key := part.parts[0]
	if part.text == "=" { // a default
		name := &expression{form: nameForm, text: key.text, line: key.line}
		e.assign(s, how, name, e.orElse(whole.get(key.text), func() *value { return e.evaluate(part.last(), s) }))
		return
	}
	e.assign(s, how, part.last(), whole.get(key.text))
}

// assignMember turns a.b = v into a = a with b replaced, so that a later setting overrides an earlier one.
func (e *evaluator) assignMember(s *scope, target *expression, v *value) {
	if !e.enter(0) {
		return
	}
	defer e.leave()
	owner, line := target.parts[0], target.parts[1].line
	for owner.form == callForm {
		owner = owner.parts[0]
	}
	if isExports(owner, target.parts[1]) {
		e.assign(s, "", &expression{form: nameForm, text: exportsName, line: line}, v)
		return
	}
	changed := collection(e.fieldsUnder(e.evaluate(target.parts[1], s), v, line)...)
	e.assign(s, "", owner, e.merged(false, e.evaluate(owner, s), changed))
}

// fieldsUnder returns a field for each text that a key can be. Under an unknown key, the value is an item.
func (e *evaluator) fieldsUnder(key, v *value, line int) []field {
	if len(key.texts) == 0 {
		return []field{{"", v, line}}
	}
	var fields []field
	for _, t := range key.texts {
		fields = append(fields, field{t.text, e.guarded(v, t.when...), line})
	}
	return fields
}

// leaveBlock reports the variables that end with a block, and returns the others: its changes to the scope around it.
func (e *evaluator) leaveBlock(s *scope) (changes []*variable) {
	var own []*variable
	for _, v := range s.order {
		if v.how == "" {
			changes = append(changes, v)
		} else {
			own = append(own, v)
		}
	}
	e.emit(own)
	return changes
}

func isExports(owner, key *expression) bool {
	return owner.form == nameForm && owner.text == "module" && key.text == exportsName
}

package settings

import "strings"

// valueType is a type of JSON value.
type valueType struct {
	kinds string // as settings.Document.Value gives them
	name  string
}

var (
	aString  = valueType{`"`, "a string"}
	aNumber  = valueType{"0", "a number"}
	aBoolean = valueType{"tf", "true or false"}
	aList    = valueType{"[", "a list"}
	anObject = valueType{"{", "an object"}
)

// otherTypes are those of the settings that people edit most. Only the client knows the whole schema.
var otherTypes = []struct {
	path string
	want valueType
}{
	{"model", aString},
	{"outputStyle", aString},
	{"apiKeyHelper", aString},
	{"cleanupPeriodDays", aNumber},
	{"includeCoAuthoredBy", aBoolean},
	{"env", anObject},
	{"enabledPlugins", anObject},
	{"statusLine", anObject},
	{"sandbox", anObject},
	{"sandbox.enabled", aBoolean},
	{"permissions", anObject},
	{"permissions.allow", aList},
	{"permissions.ask", aList},
	{"permissions.deny", aList},
	{"permissions.additionalDirectories", aList},
	{"permissions.defaultMode", aString},
}

// WrongType is a setting outside the block whose type makes Claude Code ignore the whole file.
type WrongType struct{ Path, Want string }

func (w WrongType) String() string { return w.Path + " is not " + w.Want }

// WrongTypes returns those that trustmap knows of.
func (d *Document) WrongTypes() []WrongType {
	var wrong []WrongType
	for _, setting := range otherTypes {
		kind, _ := d.Value(strings.Split(setting.path, ".")...)
		if kind != 0 && strings.IndexByte(setting.want.kinds, kind) < 0 {
			wrong = append(wrong, WrongType{setting.path, setting.want.name})
		}
	}
	return wrong
}

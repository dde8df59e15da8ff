package doctor

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/writer/settings"
)

// otherTypes are the kinds, as settings.Document.Value gives them, of the settings that people edit most. Only the
// client knows the whole schema.
var otherTypes = []struct {
	path []string
	kind byte
}{
	{[]string{"model"}, '"'}, {[]string{"env"}, '{'}, {[]string{"permissions"}, '{'},
}

func checkOtherTypes(d *settings.Document) (findings []Finding) {
	for _, setting := range otherTypes {
		if kind, _ := d.Value(setting.path...); kind != 0 && kind != setting.kind {
			name, want := strings.Join(setting.path, "."), map[byte]string{'"': "a string", '{': "an object"}[setting.kind]
			findings = append(findings, Finding{Level: Problem, Check: "wrong-type",
				Message: name + " is not " + want + "; Claude Code ignores the whole file", Fix: "make " + name + " " + want + ", or remove it"})
		}
	}
	return findings
}

// otherNames are what people call the block's keys, beyond another spelling of the same words.
var otherNames = map[string]string{
	"env": settings.Environment, "trust": settings.Environment, "trusted": settings.Environment, "entorno": settings.Environment,
	"deny": settings.SoftDeny, "block": settings.SoftDeny, "ask": settings.SoftDeny, "allowed": settings.Allow, "allowlist": settings.Allow,
}

func squeezed(key string) string { return strings.Join(table.Split(key), "") }

func meant(key string, known []string) string {
	for _, name := range known {
		if settings.IsNear(squeezed(key), squeezed(name)) {
			return name
		}
	}
	return ""
}

func checkKeys(d *settings.Document) (findings []Finding) {
	unknown := func(key, fix string) {
		findings = append(findings, Finding{Level: Problem, Check: "unknown-key", Message: fmt.Sprintf("Claude Code ignores the key %.60q", key), Fix: fix})
	}
	known := append(slices.Clone(settings.Lists), settings.Switch)
	for _, key := range d.Keys(settings.Block) {
		switch right := meant(key, known); {
		case slices.Contains(known, key):
		case right != "":
			unknown(settings.Block+"."+key, "rename it to "+right)
		case otherNames[squeezed(key)] != "":
			unknown(settings.Block+"."+key, "rename it to "+otherNames[squeezed(key)])
		default:
			unknown(settings.Block+"."+key, "use one of "+strings.Join(known, ", "))
		}
	}
	for _, key := range d.Keys() {
		if key != settings.Block && meant(key, []string{settings.Block}) != "" {
			unknown(key, "rename it to "+settings.Block)
		} else if kind, _ := d.Value(key); kind == '[' && slices.Contains(settings.Lists, key) && key != settings.Allow {
			unknown(key, "move it into "+settings.Block)
		} else if list, ok := strings.CutPrefix(key, settings.Block+"."); ok {
			unknown(key, "write it as "+list+" inside an "+settings.Block+" object")
		}
	}
	if d.Has("permissions", settings.Block) {
		unknown("permissions."+settings.Block, "move "+settings.Block+" to the top level")
	}
	return findings
}

func checkFileHabits(content []byte, d *settings.Document) (findings []Finding) {
	advise := func(check, message, fix string) {
		findings = append(findings, Finding{Level: Advice, Check: check, Message: message, Fix: fix})
	}
	for _, path := range [][]string{{"disableAutoMode"}, {"permissions", "disableAutoMode"}} {
		if _, value := d.Value(path...); value == "disable" {
			advise("switched-off", strings.Join(path, ".")+" switches auto mode off", "remove it if you want auto mode")
		}
	}
	keys := slices.Concat(d.Keys(), d.Keys(settings.Block))
	for _, name := range append([]string{settings.Block}, settings.Lists...) {
		if first := slices.Index(keys, name); first >= 0 && slices.Contains(keys[first+1:], name) {
			advise("repeated-key", name+" is given twice, and only the last counts", "merge the two")
		}
	}
	if len(bytes.TrimSpace(content)) > 0 && !bytes.Equal(content, d.Bytes()) {
		advise("byte-order-mark", "the file starts with a byte-order mark, which the desktop app is reported to reject", "save it as plain UTF-8")
	}
	return findings
}

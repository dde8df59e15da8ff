package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/writer/settings"
)

func checkOtherTypes(d *settings.Document) []Finding {
	var findings []Finding
	for _, wrong := range d.WrongTypes() {
		fix := "make " + wrong.Path + " " + wrong.Want + ", or remove it"
		findings = append(findings, problem("wrong-type", wrong.String()+"; Claude Code ignores the whole file", fix))
	}
	return findings
}

// otherNames are what people call the block's keys, beyond another spelling of the same words.
var otherNames = map[string]string{
	"env": settings.Environment, "trust": settings.Environment, "trusted": settings.Environment, "entorno": settings.Environment,
	"deny": settings.SoftDeny, "block": settings.SoftDeny, "ask": settings.SoftDeny,
	"allowed": settings.Allow, "allowlist": settings.Allow,
}

func squeezed(key string) string { return strings.Join(table.Split(key), "") }

// meant returns the known key that a key is a misspelling of, or "".
func meant(key string, known ...string) string {
	for _, name := range known {
		if settings.IsNear(squeezed(key), squeezed(name)) {
			return name
		}
	}
	return ""
}

func checkKeys(d *settings.Document) []Finding {
	var findings []Finding
	unknown := func(key, fix string) {
		findings = append(findings, problem("unknown-key", fmt.Sprintf("Claude Code ignores the key %.60q", key), fix))
	}
	known := append(slices.Clone(settings.Lists), settings.Switch)
	for _, key := range d.Keys(settings.Block) {
		right := cmp.Or(meant(key, known...), otherNames[squeezed(key)])
		switch {
		case slices.Contains(known, key):
		case right != "":
			unknown(settings.Block+"."+key, "rename it to "+right)
		default:
			unknown(settings.Block+"."+key, "use one of "+strings.Join(known, ", "))
		}
	}
	for _, key := range d.Keys() {
		inner, isDotted := strings.CutPrefix(key, settings.Block+".")
		switch {
		case key != settings.Block && meant(key, settings.Block) != "":
			unknown(key, "rename it to "+settings.Block)
		case isMisplacedList(d, key):
			unknown(key, "move it into "+settings.Block)
		case isDotted:
			unknown(key, "write it as "+inner+" inside an "+settings.Block+" object")
		}
	}
	if d.Has("permissions", settings.Block) {
		unknown("permissions."+settings.Block, "move "+settings.Block+" to the top level")
	}
	return findings
}

// isMisplacedList passes over allow, which is as likely to be meant for permissions.
func isMisplacedList(d *settings.Document, key string) bool {
	if key == settings.Allow || !slices.Contains(settings.Lists, key) {
		return false
	}
	kind, _ := d.Value(key)
	return kind == '['
}

func checkFileHabits(content []byte, d *settings.Document) []Finding {
	var findings []Finding
	for _, path := range []string{"disableAutoMode", "permissions.disableAutoMode"} {
		_, value := d.Value(strings.Split(path, ".")...)
		if value == "disable" {
			findings = append(findings, advice("switched-off", path+" switches auto mode off", "remove it if you want auto mode"))
		}
	}
	keys := slices.Concat(d.Keys(), d.Keys(settings.Block))
	for _, name := range append([]string{settings.Block}, settings.Lists...) {
		first := slices.Index(keys, name)
		if first >= 0 && slices.Contains(keys[first+1:], name) {
			findings = append(findings, advice("repeated-key", name+" is given twice, and only the last counts", "merge the two"))
		}
	}
	if len(bytes.TrimSpace(content)) > 0 && !bytes.Equal(content, d.Bytes()) {
		findings = append(findings, advice("byte-order-mark",
			"the file starts with a byte-order mark, which the desktop app is reported to reject", "save it as plain UTF-8"))
	}
	return findings
}

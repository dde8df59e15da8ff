package screen

import (
	"errors"
	"strings"
	"testing"
)

func TestAFormKeepsWhatWasEnteredAndRefusesWhatFailsItsCheck(t *testing.T) {
	check := func(answer string) error {
		if strings.Contains(answer, "hunter2") {
			return errors.New("it holds a credential")
		}
		return nil
	}
	for keys, want := range map[string]string{
		"enter enter":                   "|",
		"esc":                           "|",
		"Aq enter data enter":           "Aq|data",
		"Acme enter half esc":           "Acme|",
		"down data up Acme enter enter": "Acme|data",
		"hunter2 enter enter esc":       "|",
	} {
		fields := []*Field{{Check: check}, {Check: check}}
		f := newForm("About you", fields)
		typeKeys(f, keys)
		if got := fields[0].Answer + "|" + fields[1].Answer; got != want || !f.accepted {
			t.Errorf("%q gives %q, accepted: %t", keys, got, f.accepted)
		}
	}
}

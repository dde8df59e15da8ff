package scanners

import (
	"fmt"
	"strings"
	"testing"
)

func TestASearchOfAnsiblesVariablesIsBounded(t *testing.T) {
	const template = "roles/a/templates/site.conf.j2"
	for name, files := range map[string]map[string]string{
		"many calls": {
			"site.yml": "- hosts: a\n  roles:\n" + strings.Repeat("    - a\n", 5000),
			template:   lines(1000, "server { server_name {{ v%[1]d }}{{ v%[2]d }}; }\n"),
		},
		"many items": {
			"group_vars/all.yml": "a0: &a0 [x]\n" + lines(8, "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n"),
			template:             lines(1000, "server { server_name {{ a8"+strings.Repeat("._each", 9)+".v%[1]d%[2]d }}; }\n"),
		},
	} {
		skipped := fmt.Sprint(scanFiles(t, files).Skipped)
		if !strings.Contains(skipped, template+" its variables expand to too much") {
			t.Errorf("%s: skipped %s", name, skipped)
		}
	}
}

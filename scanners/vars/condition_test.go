package vars

import "testing"

func TestAConditionGivesTheCasesThatCanBeTaken(t *testing.T) {
	const prod, stage = "${{ ref == 'main' && 'p' || 'd' }}", "${{ ref == 'next' && 's' || 'x' }}"
	for text, want := range map[string]string{
		prod:         "p d",
		prod + prod:  "pp dd",
		prod + stage: "px ds dx",
		prod + "${{ ref != 'main' && 'D' || 'P' }}":                    "pP dD",
		"${{ A == 'A' && 'p' || 'd' }}":                                "p",
		"${{ (A != 'a') && 'p' || B }}":                                "a-b",
		"${{ LEFT == 'l1' && 'p' || 'd' }}$RIGHT":                      "pr1 dr2",
		"${{ ref == 'main' && 'p' || (ref == 'next' && 's' || 'd') }}": "p s d",
		"${{ github.repository_owner == 'globex' && 'p' || 'd' }}":     "?",
		"${{ ref == 'main' && other && 'p' || 'd' }}":                  "?",
	} {
		if got := expanded(testScope(), text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

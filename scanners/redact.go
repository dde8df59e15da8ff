package scanners

import (
	"trustmap/internal/secret"
	"trustmap/scanners/finding"
)

// redactNames takes tokens out of a scan's paths, which go into reports and the state as they are.
func redactNames(scan *finding.Scan) {
	redacted := map[string]string{} // a file has many findings
	redact := func(name *string) {
		if _, ok := redacted[*name]; !ok {
			redacted[*name] = secret.RedactPath(*name)
		}
		*name = redacted[*name]
	}
	redact(&scan.Path)
	for i := range scan.Findings {
		redact(&scan.Findings[i].File)
	}
	for i := range scan.Spaces {
		redact(&scan.Spaces[i].File)
	}
	for i := range scan.Skipped {
		redact(&scan.Skipped[i].File)
		redact(&scan.Skipped[i].Reason) // it may name an included file
	}
	for i := range scan.Inputs {
		redact(&scan.Inputs[i])
	}
}

package scanners

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/scanners/vars"
)

func scanWith(t *testing.T, add func(files map[string]string)) *finding.Scan {
	t.Helper()
	scratch.Home(t)
	files := scratch.Git(scratch.Origin)
	add(files)
	return Scan(git.CurrentUser().Open(scratch.Repository(t, files)))
}

func TestAMakefileWhoseVariablesDoubleEachOtherIsListedAsSkipped(t *testing.T) {
	scan := scanWith(t, func(files map[string]string) {
		for i := range 30 {
			files["Makefile"] += fmt.Sprintf("A%d = $(A%d)$(A%d)\n", i, i+1, i+1)
		}
		files["Makefile"] += "all:\n" + strings.Repeat("\tcurl $(A0)\n", 2000)
	})
	if !slices.Equal(scan.Skipped, []finding.Skipped{{File: "Makefile", Reason: vars.ErrSpent.Error()}}) {
		t.Errorf("skipped %v", scan.Skipped)
	}
}

func TestAFolderOfExportsIsReadOnlyWhereItMayNameATarget(t *testing.T) {
	scan := scanWith(t, func(files map[string]string) {
		for i := range 101 {
			files[fmt.Sprintf("config/sync/field.%d.yml", i)] = "label: [never parsed\n"
		}
		files["config/sync/mail.yml"] = "host: mail.acme.com\n"
		files["config/sync/files.yml"] = "S3_BUCKET: acme-files\n"
		files["config/sync/worker.yml"] = "image: acme/worker\n"
	})
	got := describe(scan)
	found := slices.Sorted(slices.Values(append(got["uses"], got["fetches"]...)))
	if !slices.Equal(found, []string{"docker.io/acme", "mail.acme.com", "s3://acme-files"}) || len(scan.Skipped) > 0 {
		t.Errorf("found %v, skipped %v", found, scan.Skipped)
	}
}

func TestALargeJSONFileInAnEnvironmentsFolderIsData(t *testing.T) {
	padding := strings.Repeat(" ", 101<<10)
	scan := scanWith(t, func(files map[string]string) {
		files["dev/sites.json"] = `{"url": "https://www.globex.com"}` + padding
		files["dev/small.json"] = `{"url": "https://a.acme.com"}`
		files["app/dev.json"] = `{"url": "https://b.acme.com"}` + padding
	})
	if got := slices.Sorted(slices.Values(describe(scan)["uses"])); !slices.Equal(got, []string{"a.acme.com", "b.acme.com"}) {
		t.Errorf("found %v", got)
	}
}

package scanners

import (
	"maps"
	"slices"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

func planOf(files []string) []job {
	p := newPlanner()
	return p.plan(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !p.wants(file) }))
}

func TestAFolderIsReadOnItsOwnOnlyIfNoEarlierOneCallsIt(t *testing.T) {
	call := func(source string) string { return `module "m" { source = "` + source + `" }` }
	texts := map[string]string{
		"modules/jobs/main.tf":   scratch.Buckets("acme-jobs"),
		"modules/lonely/main.tf": scratch.Buckets("acme-lonely"),
		"prod/app/main.tf":       scratch.Buckets("acme-app"),
		"prod/jobs/main.tf":      call("../../modules/jobs"),
		"prod/main.tf":           call("./app"),
	}
	scratch.Home(t)
	files := slices.Sorted(maps.Keys(texts))
	jobs := planOf(files)
	run(reader.NewRepo(scratch.Repository(t, texts), target.Address{}, files), jobs, scanLimit)
	var read []string
	for _, j := range jobs {
		if len(j.out.Findings) > 0 {
			read = append(read, j.file)
		}
	}
	if want := []string{"prod/main.tf", "prod/jobs/main.tf", "modules/lonely/main.tf"}; !slices.Equal(read, want) {
		t.Errorf("read %q, want %q", read, want)
	}
}

package scanners

import (
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/git"
)

func TestALargeLibraryIsNotFollowedFromTheScriptsThatSourceIt(t *testing.T) {
	scratch.Home(t)
	dir := scratch.Repository(t, map[string]string{
		"small.sh":  "A=small\n",
		"large.sh":  "B=large\n" + strings.Repeat("# padding\n", 7000),
		"deploy.sh": ". ./small.sh\n. ./large.sh\naws s3 sync . s3://till-$A\naws s3 sync . s3://till-$B\n",
	})
	if got := describe(Scan(git.CurrentUser().Open(dir)))["publishes"]; !slices.Equal(got, []string{"s3://till-small"}) {
		t.Errorf("it publishes to %v", got)
	}
}

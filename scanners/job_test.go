package scanners

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"trustmap/internal/scratch"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

// reasonsUnder scans six files of two hosts each, and returns why each was skipped.
func reasonsUnder(t *testing.T, most limit) (reasons []string) {
	files, names := map[string]string{}, []string{}
	for i := range 6 {
		names = append(names, fmt.Sprintf("%d.yml", i))
		files[names[i]] = fmt.Sprintf("urls: [https://a%d.acme.com, https://b%[1]d.acme.com]\n", i)
	}
	jobs := planOf(names)
	run(reader.NewRepo(scratch.Repository(t, files), target.Address{}, names), jobs, most)
	for _, j := range jobs {
		reason := fmt.Sprint(len(j.out.Findings), " findings")
		if len(j.out.Skipped) > 0 {
			reason += ", " + j.out.Skipped[0].Reason
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

func TestTheFilesPastAScansRoomAreSkipped(t *testing.T) {
	want := append(slices.Repeat([]string{"2 findings"}, 2), slices.Repeat([]string{"0 findings, " + errScanFull.Error()}, 4)...)
	for _, most := range []limit{{findings: 5, targets: 100, time: time.Hour}, {findings: 100, targets: 5, time: time.Hour}} {
		if got := reasonsUnder(t, most); !slices.Equal(got, want) {
			t.Errorf("%v gives %q", most, got)
		}
	}
}

func TestTheFilesPastAScansTimeAreSkipped(t *testing.T) {
	want := slices.Repeat([]string{"0 findings, " + errScanSlow.Error()}, 6)
	if got := reasonsUnder(t, limit{findings: 100, targets: 100, time: -time.Second}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

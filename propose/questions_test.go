package propose

import (
	"fmt"
	"slices"
	"testing"
)

func TestEachHoldingIsOneQuestionAndTheLikeliestComesFirst(t *testing.T) {
	given := "uses a.globex.com b.globex.com a.initech.com a.tillworks.io s3://k7x-a s3://k7x-b 10.0.0.7 10.0.0.9; contact tillworks.io; " +
		"uses a.acme.com b.acme.com c.acme.com; uses d.acme.com +sample; fetches get.stranger.org"
	var got []string
	for _, q := range teamOf(t, given).Judge().Questions {
		got = append(got, fmt.Sprint(q.About, q.Targets))
	}
	want := []string{
		"k7x[s3://k7x-a s3://k7x-b]",
		"tillworks.io[a.tillworks.io]",
		"globex.com[a.globex.com b.globex.com]",
		"initech.com[a.initech.com]",
		"10.0.0.0/24[10.0.0.7 10.0.0.9]",
		"acme.com[d.acme.com]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("it asks %q", got)
	}
}

func TestAQuestionGivesItsBestReason(t *testing.T) {
	questions := teamOf(t, "uses a.globex.com +partner; publishes b.globex.com; fetches k7x-dev.azurecr.io +partner").Judge().Questions
	if q := questions[0]; q.About != "globex.com" || q.Reason != "the repository sends to it, but others may too" {
		t.Errorf("it asks %+v", q)
	}
	if q := questions[1]; q.About != "k7x-dev.azurecr.io" {
		t.Errorf("a single tenant is asked about as %s", q.About)
	}
}

func TestAQuestionHoldsAllThatAYesWouldTick(t *testing.T) {
	tell(t, []story{
		{"a download beside a setting", "uses api.tillworks.io; fetches dl.tillworks.io", "unsure api.tillworks.io dl.tillworks.io"},
		{"a download beside a registry", "fetches images.tillworks.io +registry; fetches dl.tillworks.io", "unsure dl.tillworks.io"},
		{"downloads alone", "fetches dl.tillworks.io cdn.tillworks.io", "theirs dl.tillworks.io"},
	})
}

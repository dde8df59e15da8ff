package cli

import (
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/entry"
)

var kindTitles = map[target.Kind]string{
	target.SourceControl: "Source control", target.Cloud: "Cloud accounts", target.Domain: "Domains",
	target.Bucket: "Buckets", target.Registry: "Registries",
}

var kindNouns = map[target.Kind]string{
	target.SourceControl: "org", target.Cloud: "account", target.Domain: "host",
	target.Bucket: "bucket", target.Registry: "registry",
}

// nounFor returns what candidates are called together.
func nounFor(candidates []writer.Candidate) string {
	first := candidates[0]
	switch {
	case first.Holding.Kind == propose.DomainHolding:
		return kindNouns[target.Domain]
	case slices.ContainsFunc(candidates, func(c writer.Candidate) bool { return c.Kind != first.Kind }):
		return "target"
	}
	return kindNouns[first.Kind]
}

// commonReason returns the reason that most of the candidates have.
func commonReason(candidates []writer.Candidate) string {
	counts, best := map[string]int{}, ""
	for _, c := range candidates {
		counts[c.Reason]++
		if counts[c.Reason] > counts[best] {
			best = c.Reason
		}
	}
	return best
}

func label(t *propose.Target) string {
	if t.Endpoint != "" {
		return t.Name + " at " + t.Endpoint
	}
	return t.Name
}

func reason(t *propose.Target) string {
	const named = 3
	hosts := t.Replaces
	switch {
	case len(hosts) > named+1:
		return fmt.Sprintf("%s; replaces %s and %d more", t.Reason, strings.Join(hosts[:named], ", "), len(hosts)-named)
	case len(hosts) > 0:
		return t.Reason + "; replaces " + entry.List(hosts)
	}
	return t.Reason
}

func place(e propose.Evidence) string { return fmt.Sprintf("%s:%d", e.Place(), e.Line) }

func firstPlace(t *propose.Target) string {
	if len(t.Evidence) == 0 {
		return ""
	}
	return place(t.Evidence[0])
}

// places returns the strongest few of the places, as far as a screen has room for them.
func places(evidence []propose.Evidence) []string {
	const most = 5
	var texts []string
	for _, e := range evidence[:min(len(evidence), most)] {
		texts = append(texts, screen.Safe(place(e)))
	}
	return texts
}

package cli

import (
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
)

// trust goes on from targets that the user vouches for to the preview, the question and the write. They become the org's
// that --org gives. The session comes from c.openForWriting(ctx, nil, false).
func (s *session) trust(targets []propose.Target) error {
	orgs, err := parseAll(s.ctx, "org", target.ParseOrg)
	if err != nil {
		return err
	}
	var org target.Target
	if len(orgs) > 0 {
		org = orgs[0]
	}
	_, err = s.write(writer.Trust(targets, org), func(*writer.Change) []string { return nil })
	return err
}

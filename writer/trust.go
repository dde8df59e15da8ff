package writer

import (
	"trustmap/propose"
	"trustmap/scanners/target"
)

// Trust trusts targets on the user's word, and records no repository. org says whose they are, and may be the zero
// Target. Of a propose.Target, only the embedded target.Target must be set.
func Trust(targets []propose.Target, org target.Target) Operation {
	return func(d *Draft) error {
		proposal := &propose.Proposal{}
		if org.Valid() {
			proposal.Targets = []propose.Target{{Target: org, Owner: propose.OwnerOf(org), Home: true}}
		}
		var choice Choice
		for _, t := range targets {
			choice.Trust = append(choice.Trust, t.Target)
		}
		d.choose(proposal, choice)
		return nil
	}
}

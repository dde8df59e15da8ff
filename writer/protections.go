package writer

import (
	"trustmap/propose"
	"trustmap/writer/entry"
)

// Protection is something that an entry would put on the guarded side of the boundary. It is written unless
// Choice.Review[Key] is false, and one of a target only once that target is trusted.
type Protection struct {
	Key      string             `json:"-"`
	Name     string             `json:"name"` // a target, or "namespace shop" or "cluster blue"
	Slot     entry.Slot         `json:"slot"`
	Reason   string             `json:"reason"`
	Evidence []propose.Evidence `json:"evidence"`
	// Declined says that the user declined or deleted it before, so that it is written only if it is ticked.
	Declined bool `json:"-"`
}

// Protections returns the protections of a proposal that are not written yet.
func (d *Draft) Protections(proposal *propose.Proposal) []Protection {
	var protections []Protection
	for _, c := range d.Candidates(proposal) {
		for _, claim := range entry.Of(c.Target) {
			if claim.Slot == entry.Sensitive {
				protections = append(protections, Protection{
					Key: "sensitive " + c.Name, Name: c.Name, Slot: claim.Slot, Reason: "only production names it", Evidence: c.Evidence,
				})
			}
		}
	}
	return protections
}

package writer

// ScopedOrg is an org whose entries stay out of the settings, and that trustmap run hands to Claude Code.
type ScopedOrg struct {
	Org     string   `json:"org"`
	Entries []string `json:"entries"` // of the environment list, without "$defaults"
}

// ScopedOrgs lists the orgs with scope = "project", by name. doctor uses it to check their entries like any others:
// writer.Open, Store.Load, and then this.
func (d *Draft) ScopedOrgs() []ScopedOrg { return nil }

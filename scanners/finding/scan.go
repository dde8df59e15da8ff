package finding

import "trustmap/scanners/target"

// Scan is the result of scanning one repository.
type Scan struct {
	Path      string
	Branch    string
	Remotes   []Remote
	Manifests []target.Address // where the root manifests and the workflows say that the code lives
	Contacts  []string         // the domains of the addresses that its own metadata gives; never printed or stored
	Links     []target.Target  // what the top of its README links to
	Findings  []Finding
	Spaces    []Space
	Facts     []Fact
	Skipped   []Skipped
	Inputs    []string // files that give values to other files' variables
}

// Origin returns the remote named origin, or else the only one. Its org is not valid if there is neither.
func (s *Scan) Origin() target.Address {
	for _, remote := range s.Remotes {
		if remote.Name == "origin" {
			return remote.Address
		}
	}
	if len(s.Remotes) == 1 {
		return s.Remotes[0].Address
	}
	return target.Address{}
}

// Remote is a git remote.
type Remote struct {
	Name string
	Line int // of its section in the configuration
	target.Address
}

// Skipped is a file that could not be read or parsed.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

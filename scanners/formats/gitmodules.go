package formats

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

func readGitmodules(r reader.Reader) error {
	submodules, err := git.Submodules(r.Text)
	for _, submodule := range submodules {
		if !strings.HasPrefix(submodule.URL, ".") { // a relative one is beside the origin
			r.Found(target.SplitGitURL(submodule.URL).Address().Org, finding.Uses, submodule.Line)
		}
	}
	return err
}

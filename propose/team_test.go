package propose

import (
	"fmt"
	"slices"
	"testing"

	"trustmap/scanners/target"
)

const folder = "repository github.com/globex/a +in-folder; repository github.com/acme/b +in-folder; repository github.com/acme/c +in-folder"

func TestOnlyThePickedOrgsOfAFolderAreKept(t *testing.T) {
	team := teamOf(t, folder+"; declares s3://k7-c; repository github.com/initech/d")
	orgs := team.FolderOrgs()
	if len(orgs) != 2 || orgs[0].Org.Name != "github.com/acme" {
		t.Fatalf("the folder has %v", orgs)
	}
	team.Pick([]target.Target{orgs[0].Org})
	proposal := team.Judge()
	checkVerdicts(t, proposal, "ours github.com/acme github.com/initech s3://k7-c")
	if proposal.Find("github.com/globex") != nil {
		t.Error("a stranger's clone was judged")
	}
}

func TestEachOrgIsConfirmedOnce(t *testing.T) {
	team := teamOf(t, "repository github.com/acme/a; uses a.initech.com; repository github.com/globex/b; "+
		"repository github.com/acme/w; remote upstream github.com/initech/w; declares s3://k7-w")
	var asked []string
	team.Confirm(func(org target.Target, fork *Clone) bool {
		asked = append(asked, fmt.Sprint(org.Name, " ", fork != nil))
		return org.Name != "github.com/globex"
	})
	if want := []string{"github.com/acme false", "github.com/globex false", "github.com/initech true"}; !slices.Equal(asked, want) {
		t.Errorf("it asked %q", asked)
	}
	if len(team.Clones) != 2 {
		t.Errorf("%d repositories are left", len(team.Clones))
	}
	checkVerdicts(t, team.Judge(), "ours s3://k7-w github.com/initech; unsure a.initech.com")
}

func TestARepositoryThatIsAlsoNamedStaysNamed(t *testing.T) {
	team := teamOf(t, "repository github.com/acme/a +in-folder")
	team.Add(&Clone{Scan: team.Clones[0].Scan, Named: true})
	if len(team.Clones) != 1 || team.HasFolders() {
		t.Errorf("the clones are %v", team.Clones)
	}
}

func TestEachRepositoryKeepsTheOrgsThatBearOnIt(t *testing.T) {
	judged := teamOf(t, "repository github.com/acme/a +in-folder; claimed github.com/acme; repository none; declares s3://k7-a").Judge()
	if also := judged.Repositories[0].Also; also != nil {
		t.Errorf("a clone in a folder is recorded with %v", also)
	}
	if owner := judged.Find("s3://k7-a").Owner; owner != "acme" {
		t.Errorf("a project without a remote is %q's", owner)
	}
}

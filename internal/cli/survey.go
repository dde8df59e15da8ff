package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// survey is the repositories of one run, with what the user has said of them.
type survey struct {
	propose.Team
	opened      map[string]*git.Repository // by path; also those that were not picked
	choice      writer.Choice
	transcripts bool
}

func (s *survey) roots() []string { return slices.Sorted(maps.Keys(s.opened)) }

// newSurvey reads the flags and finds the repositories. A refused value fails the whole run.
func newSurvey(ctx *cli.Context, paths []string) (*survey, error) {
	s := &survey{transcripts: ctx.Bool("transcripts")}
	var err error
	if s.Claimed, err = parseAll(ctx, "org", target.ParseOrg); err != nil {
		return nil, err
	}
	if s.choice.Trust, err = parseAll(ctx, "trust", target.ParseTrusted); err != nil {
		return nil, err
	}
	if s.choice.Skip, err = parseAll(ctx, "skip", target.Parse); err != nil {
		return nil, err
	}
	for _, t := range s.choice.Skip {
		if slices.ContainsFunc(s.choice.Trust, func(other target.Target) bool { return other.Name == t.Name || target.Covers(other.Name, t.Name) }) {
			return nil, usageError("%s is both trusted and skipped", t.Name)
		}
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	user := git.CurrentUser()
	for _, path := range paths {
		place, err := scanners.Locate(path)
		if err != nil {
			return nil, err
		}
		for _, root := range place.Roots {
			s.add(user, root, propose.Clone{Named: !place.IsFolder})
		}
	}
	return s, nil
}

func (s *survey) add(user *git.User, root string, clone propose.Clone) *propose.Clone {
	if s.opened == nil {
		s.opened = map[string]*git.Repository{}
	}
	s.opened[root] = user.Open(root)
	clone.Scan = scanners.Identify(s.opened[root])
	s.Add(&clone)
	return &clone
}

func parseAll(ctx *cli.Context, flag string, parse func(string) (target.Target, error)) ([]target.Target, error) {
	var targets []target.Target
	for i, value := range ctx.StringSlice(flag) {
		t, err := parse(value)
		if err != nil { // the value is not repeated, since it may hold a credential
			return nil, &failure{fmt.Errorf("--%s, value %d: %w", flag, i+1, err), exitUsage, "targets look like api.acme.com, *.acme.internal, s3://name, ghcr.io/acme or aws:ID"}
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// scan reads the repositories, and shows progress on a terminal if that takes a while.
func (s *survey) scan() {
	var done atomic.Int64
	defer screen.Progress(func() string {
		if len(s.Clones) == 1 {
			return "scanning " + filepath.Base(s.Clones[0].Scan.Path)
		}
		return fmt.Sprintf("scanned %d of %d repositories", done.Load(), len(s.Clones))
	})()
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for _, clone := range s.Clones {
		group.Go(func() error {
			clone.Scan = scanners.Scan(s.opened[clone.Scan.Path])
			if dir, err := settings.ConfigDir(); s.transcripts && err == nil {
				scanners.AddTranscripts(clone.Scan, dir)
			}
			done.Add(1)
			return nil
		})
	}
	_ = group.Wait() // a scan reports its faults as skipped files
}

// judge turns the findings into a proposal.
func (s *survey) judge() *propose.Proposal {
	proposal := s.Judge()
	s.choice.Orgs = map[string][]target.Target{}
	for _, judged := range proposal.Repositories {
		s.choice.Orgs[judged.Path] = judged.Also
	}
	return proposal
}

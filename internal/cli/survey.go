package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners"
	"trustmap/scanners/git"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// survey is the repositories of one run, with what the user has said of them.
type survey struct {
	propose.Team
	opened      map[string]*git.Repository // by path; also those that were not picked
	authors     map[string]func() []string // by path; each reads a repository's history once
	choice      writer.Choice
	memory      *state.State    // nil where the run must not depend on this machine
	listed      []target.Target // the orgs of the config file
	hasOrgFlag  bool
	transcripts bool
}

func emptySurvey() *survey {
	return &survey{
		opened: map[string]*git.Repository{}, authors: map[string]func() []string{},
		choice: writer.Choice{Checkouts: map[string]writer.Checkout{}},
	}
}

func (s *survey) roots() []string { return slices.Sorted(maps.Keys(s.opened)) }

// newSurvey reads the flags, finds the repositories and takes in the config file. A refused value fails the whole run.
func newSurvey(ctx *cli.Context, paths []string, file config.File) (*survey, error) {
	s := emptySurvey()
	if err := s.readFlags(ctx); err != nil {
		return nil, err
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
			s.add(user.Open(root), propose.Clone{Named: !place.IsFolder})
		}
		if dir, err := scanners.Resolve(path); err == nil && place.IsFolder {
			s.choice.Folders = append(s.choice.Folders, dir)
		}
	}
	if err := refuseSkipped(s.choice.Trust, file); err != nil {
		return nil, err
	}
	s.obey(file)
	return s, nil
}

func (s *survey) readFlags(ctx *cli.Context) error {
	var domains []target.Target
	for _, flag := range []struct {
		name  string
		parse parser
		into  *[]target.Target
	}{
		{"org", target.ParseOrg, &s.Claimed},
		{"domain", target.ParseDomain, &domains},
		{"trust", orSSHHost(config.ParseTrusted), &s.choice.Trust},
		{"skip", orSSHHost(target.Parse), &s.choice.Skip},
	} {
		targets, err := parseAll(ctx, flag.name, flag.parse)
		if err != nil {
			return err
		}
		*flag.into = targets
	}
	if t, ok := config.Contradiction(s.choice.Trust, s.choice.Skip); ok {
		return usageError("%s is both trusted and skipped", t.Name)
	}
	for _, domain := range domains {
		s.answer("", domain.Name)
	}
	s.hasOrgFlag, s.transcripts = len(s.Claimed) > 0, ctx.Bool("transcripts")
	return nil
}

func (s *survey) answer(org, domain string) {
	holding := propose.Holding{Org: org, Kind: propose.DomainHolding, Name: domain}
	s.Answers = append(s.Answers, holding)
	s.choice.Answers = append(s.choice.Answers, holding)
}

// refuseSkipped keeps a flag from trusting what the next refresh would take out again.
func refuseSkipped(trust []target.Target, file config.File) error {
	for _, org := range file.Orgs {
		if t, ok := config.Contradiction(trust, org.Skip); ok {
			return withHint(fmt.Errorf("%s skips %s", settings.Short(file.Path), t.Name), "take it out of skip there first")
		}
	}
	return nil
}

// obey does for the config file what the flags do. A --skip wins over the file's trust.
func (s *survey) obey(file config.File) {
	c := &s.choice
	c.Whose, c.Names, c.Scoped = map[string]target.Target{}, map[string]string{}, map[string]bool{}
	c.Sentences = file.Sentences
	skippedByFlag := c.Skip
	for _, org := range file.Orgs {
		s.listed = append(s.listed, org.Org)
		if org.IsScoped { // not even --org makes a client's names count in others' repositories
			s.Claimed = slices.DeleteFunc(s.Claimed, func(claimed target.Target) bool { return claimed == org.Org })
		}
		c.Names[org.Org.Name], c.Scoped[org.Org.Name] = org.Name, org.IsScoped
		for _, domain := range org.Domains {
			s.answer(org.Org.Name, domain)
		}
		for _, t := range org.Trust {
			if !slices.Contains(skippedByFlag, t) {
				c.Trust, c.Whose[t.Name] = append(c.Trust, t), org.Org
			}
		}
		c.Skip = slices.Concat(c.Skip, org.Skip)
	}
}

// listedFor returns the config file's org that a clone describes though it is not its origin's: that of a fork's
// upstream, or the only one for a project without a remote. The file may list several clients, so no other bears on it.
func (s *survey) listedFor(clone *propose.Clone) (org target.Target, ok bool) {
	if len(clone.Scan.Remotes) == 0 && len(s.listed) == 1 && !s.hasOrgFlag {
		return s.listed[0], clone.Named && !s.choice.Scoped[s.listed[0].Name]
	}
	return clone.Upstream(), slices.Contains(s.listed, clone.Upstream())
}

// ownOrgs returns the orgs that the user has named, with --org or in the config file.
func (s *survey) ownOrgs() []target.Target { return slices.Concat(s.Claimed, s.listed) }

func (s *survey) hasCloneOf(org target.Target) bool {
	return slices.ContainsFunc(s.Clones, func(clone *propose.Clone) bool { return clone.Org() == org || clone.Upstream() == org })
}

func (s *survey) add(repository *git.Repository, clone propose.Clone) {
	clone.Scan = scanners.Identify(repository)
	s.opened[clone.Scan.Path] = repository
	s.authors[clone.Scan.Path] = sync.OnceValue(repository.AuthorDomains)
	s.Add(&clone)
}

const longScan = 5 * time.Millisecond

// scan reads the repositories, and shows progress on a terminal if that takes a while.
func (s *survey) scan() {
	var done atomic.Int64
	total, only := len(s.Clones), ""
	if total == 1 {
		only = filepath.Base(s.Clones[0].Scan.Path)
	}
	stop := screen.Progress(func() string {
		if only != "" {
			return "scanning " + only
		}
		return fmt.Sprintf("scanned %d of %d repositories", done.Load(), total)
	})
	defer stop()
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for _, clone := range s.Clones {
		group.Go(func() error {
			path := clone.Scan.Path
			if s.memory != nil {
				// The judge asks for the authors more often than not. They are read beside a long scan, or after a short one.
				history := time.AfterFunc(longScan, func() { s.authorsOf(path) })
				defer history.Reset(0)
			}
			clone.Scan = scanners.Scan(s.opened[path])
			if dir, err := settings.ConfigDir(); s.transcripts && err == nil {
				scanners.AddTranscripts(clone.Scan, dir)
			}
			done.Add(1)
			return nil
		})
	}
	_ = group.Wait() // a scan reports its faults as skipped files
	for _, clone := range s.Clones {
		org, ok := s.listedFor(clone)
		if ok && !slices.Contains(clone.Also, org) {
			clone.Also = append(clone.Also, org)
		}
	}
}

// authorsOf gives none for a path out of which the scan has taken a token.
func (s *survey) authorsOf(path string) []string {
	if read, ok := s.authors[path]; ok {
		return read()
	}
	return nil
}

// judge turns the findings into a proposal, with what this machine remembers and what its clones' histories show.
func (s *survey) judge() *propose.Proposal {
	team := s.Team
	if s.memory != nil {
		team.Answers = slices.Clip(team.Answers)
		writer.Recall(s.memory, &team)
		team.Authors = s.authorsOf
	}
	proposal := team.Judge()
	for _, org := range s.listed {
		// A client's org is not the user's while they work on another's repositories.
		if !s.choice.Scoped[org.Name] || s.hasCloneOf(org) {
			proposal.AddOrg(org)
		}
	}
	return proposal
}

// noteCheckouts is for a run that records the repositories.
func (s *survey) noteCheckouts() {
	for path, repository := range s.opened {
		checkout := writer.Checkout{IsSparse: repository.IsSparse()}
		if repository.Detached {
			checkout.Commit = repository.Commit
		}
		s.choice.Checkouts[path] = checkout
	}
}

// whatIsKnownOf judges the applied repositories that name some targets.
func whatIsKnownOf(draft *writer.Draft, targets []target.Target) *propose.Proposal {
	s, user := emptySurvey(), git.CurrentUser()
	s.memory = draft.State
	for _, path := range slices.DeleteFunc(draft.Naming(targets), writer.IsMissing) {
		s.add(user.Open(path), recordedClone(draft.State.Repositories[path]))
	}
	s.scan()
	return s.judge()
}

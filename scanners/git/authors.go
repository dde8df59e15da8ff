package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

const (
	recentCommits = 300
	maxParents    = 8
	// historyDeadline is for a disk that is very slow. The bounds on work come first, since they give the same answer
	// every time.
	historyDeadline = time.Second
)

// AuthorDomains returns, sorted, the mail domain of each person among the authors of the last 300 commits. History
// that is not all there, or that cannot be read, gives none.
func (r *Repository) AuthorDomains() []string {
	if !plumbing.IsHash(r.Commit) || r.isIncomplete() {
		return nil
	}
	var domains []string
	seen := map[string]bool{}
	for _, author := range r.recentAuthors() {
		_, domain, _ := strings.Cut(author.address, "@")
		isNew := !seen[author.address] && !seen[author.name+" "+domain] // one person may have two addresses
		seen[author.address], seen[author.name+" "+domain] = true, true
		if isNew && !author.isBot() && domain != "" && target.CleanHost(domain) == domain {
			domains = append(domains, domain)
		}
	}
	slices.Sort(domains)
	return domains
}

// isIncomplete reports whether this is a shallow or a partial clone.
func (r *Repository) isIncomplete() bool {
	_, err := os.Lstat(filepath.Join(r.commonDir, "shallow"))
	_, isPartial := r.last("extensions", "partialclone")
	return err == nil || isPartial || r.isTrue("remote", "promisor")
}

// recentAuthors goes through the commits as git log does: always on from the newest that is still to be shown.
func (r *Repository) recentAuthors() []author {
	store := openObjects(filepath.Join(r.commonDir, "objects"))
	defer store.close()
	deadline := time.Now().Add(historyDeadline)
	var authors []author
	var waiting []*commit
	seen := map[plumbing.Hash]bool{}
	next := []plumbing.Hash{plumbing.NewHash(r.Commit)}
	for len(authors) < recentCommits {
		for _, id := range next {
			if seen[id] {
				continue
			}
			seen[id] = true
			text, err := store.commit(id)
			if err != nil || time.Now().After(deadline) {
				return nil
			}
			waiting = append(waiting, parseCommit(text))
		}
		if len(waiting) == 0 {
			break
		}
		newest := slices.MaxFunc(waiting, func(a, b *commit) int { return cmp.Compare(a.time, b.time) })
		waiting = slices.DeleteFunc(waiting, func(c *commit) bool { return c == newest })
		authors = append(authors, newest.author)
		next = newest.parents
	}
	return authors
}

type commit struct {
	parents []plumbing.Hash
	author  author
	time    int64
}

func parseCommit(text []byte) *commit {
	var c commit
	for line := range bytes.Lines(text) {
		field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		switch string(field) {
		case "parent":
			if len(c.parents) < maxParents {
				c.parents = append(c.parents, plumbing.NewHash(string(value)))
			}
		case "author":
			c.author, _ = parseSignature(string(value))
		case "committer":
			_, c.time = parseSignature(string(value))
			return &c
		}
	}
	return &c
}

// author is in lower case.
type author struct{ name, address string }

// parseSignature reads "Name <address> seconds zone".
func parseSignature(text string) (who author, seconds int64) {
	name, rest, _ := strings.Cut(strings.ToLower(text), "<")
	address, rest, _ := strings.Cut(rest, "> ")
	date, _, _ := strings.Cut(rest, " ")
	seconds, _ = strconv.ParseInt(date, 10, 64) // a commit without a date counts as old
	return author{strings.TrimSpace(name), address}, seconds
}

// botWords mark the name or the mailbox of a program. Its domain is a vendor's as often as the team's.
const botWords = "bot bots robot dependabot renovate renovatebot greenkeeper snyk weblate crowdin transifex copilot " +
	"cursoragent jenkins travis circleci ci action actions automation automated noreply reply"

func (a author) isBot() bool {
	mailbox, _, _ := strings.Cut(a.address, "@")
	return slices.ContainsFunc(table.Split(a.name+" "+mailbox), func(word string) bool { return table.MatchAny(botWords, word) })
}

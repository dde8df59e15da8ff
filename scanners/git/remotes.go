package git

import (
	"fmt"
	"slices"
	"strings"

	"trustmap/internal/secret"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// remoteURL is one address of a remote.
type remoteURL struct {
	target.GitURL
	remote string
	line   int
}

// Remotes returns the remotes that name an org, with git's shorthands and the user's ssh aliases spelt out. Further
// URLs of a remote, and a push URL that leads elsewhere, are remotes of their own.
func (r *Repository) Remotes() []finding.Remote {
	var remotes []finding.Remote
	orgsOf := map[string][]target.Target{}
	for _, url := range r.remoteURLs() {
		address, earlier := url.Address(), orgsOf[url.remote]
		if slices.Contains(earlier, address.Org) {
			continue
		}
		orgsOf[url.remote] = append(earlier, address.Org)
		name := secret.RedactPath(url.remote)
		if len(earlier) > 0 {
			name += " (push)"
		}
		if address.Org.Valid() {
			remotes = append(remotes, finding.Remote{Name: name, Line: url.line, Address: address})
		}
	}
	return remotes
}

// checkAliases says why a remote gives no org, where the user can mend it.
func (r *Repository) checkAliases() error {
	for _, url := range r.remoteURLs() {
		if url.SSH && target.FromSSHAlias(url.Host).Valid() {
			return fmt.Errorf("line %d: ~/.ssh/config gives no host for the remote's ssh alias, so its org is unknown", url.line)
		}
	}
	return nil
}

// remoteURLs returns the addresses that git fetches from, and then those that it pushes to.
func (r *Repository) remoteURLs() []remoteURL {
	var urls []remoteURL
	add := func(o option, url string) { urls = append(urls, remoteURL{r.split(url), o.subsection, o.line}) }
	fetches, pushes := r.remoteList("url"), r.remoteList("pushurl")
	for _, o := range fetches {
		add(o, r.speltOut(o.value))
	}
	for _, o := range fetches {
		hasPushURL := slices.ContainsFunc(pushes, o.sharesSubsection)
		if rule, ok := r.ruleFor(o.value, "pushinsteadof"); ok && !hasPushURL {
			add(o, rule.rewrite(o.value))
		}
	}
	for _, o := range pushes {
		add(o, r.speltOut(o.value))
	}
	return urls
}

// maxRemoteURLs keeps the comparisons among them quick.
const maxRemoteURLs = 1000

// remoteList returns the values of a remote's list. An empty one clears those before it.
func (r *Repository) remoteList(key string) []option {
	var list []option
	for _, o := range r.named("remote", key) {
		if o.value == "" {
			list = slices.DeleteFunc(list, o.sharesSubsection)
		} else if len(list) < maxRemoteURLs {
			list = append(list, o)
		}
	}
	return list
}

func (r *Repository) split(url string) target.GitURL {
	return r.user.throughSSH(target.SplitGitURL(url))
}

// speltOut applies insteadOf to a shorthand. A real address stays: its rule only names a mirror, a proxy or another
// protocol, and the repository belongs where the address says.
func (r *Repository) speltOut(url string) string {
	rule, ok := r.ruleFor(url, "insteadof")
	if !ok {
		return url
	}
	org := r.split(url).Address().Org
	looksReal := strings.Contains(url, "://") || strings.Contains(url, "@") // unlike work.dev:shop
	if org.Valid() && (looksReal || org.Identity().Platform != nil) {
		return url
	}
	return rule.rewrite(url)
}

// rewriting is an insteadOf or pushInsteadOf rule.
type rewriting struct{ prefix, replacement string }

func (rule rewriting) rewrite(url string) string {
	return rule.replacement + strings.TrimPrefix(url, rule.prefix)
}

// ruleFor returns the rule with the longest prefix that fits.
func (r *Repository) ruleFor(url, key string) (rewriting, bool) {
	var best rewriting
	for _, o := range r.named("url", key) {
		if strings.HasPrefix(url, o.value) && len(o.value) > len(best.prefix) {
			best = rewriting{o.value, o.subsection}
		}
	}
	return best, best.prefix != ""
}

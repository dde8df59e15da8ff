package propose

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// A rule gives a verdict and its reason, or no reason where it does not apply.
type rule struct {
	name  string
	judge func(*team, *subject) (Verdict, string)
}

// rules are tried in order, and the first that applies decides.
var rules = []rule{
	{"never trusted", neverTrusted},         // some targets let anyone in, whoever names them
	{"own org", ownOrg},                     // the org of origin is the user's own word
	{"not a place", notAPlace},              // placeholders and local names are nobody's
	{"declared", declared},                  // nobody can create, serve or publish to what is not theirs
	{"vendor", vendor},                      // a vendor stays one, even for an org of the same name
	{"private", private},                    // nobody is configured with another's database or key vault
	{"same account", sameAccount},           // an account and its registry vouch for each other
	{"own domain", ownDomain},               // a team's domain vouches for the hosts under it
	{"one per environment", perEnvironment}, // teams run dev, staging and production; vendors have a sandbox
	{"org's name", orgsName},                // the whole label, never a part of one
	{"named like ours", namedLikeOurs},      // teams start their buckets' names alike
	{"used by Claude Code", usedInCommands}, // the block may have been right, so a person decides
	{"could be", couldBe},                   // configured, or named alike, with nothing to show whose it is
	{"third party", thirdParty},             // everyone downloads from strangers
}

// perRule is the support that one step up in the rules is worth.
const perRule = 1000

const namedByUser = "named with --org"

func neverTrusted(_ *team, s *subject) (Verdict, string) { return Theirs, string(s.Refusal()) }

func ownOrg(t *team, s *subject) (Verdict, string) {
	if reason := t.orgs[s.Name]; reason != "" {
		return Ours, reason
	}
	if t.remotes.Has(s.Name) {
		return Unsure, "the org of a git remote that may be someone else's"
	}
	return Theirs, ""
}

func notAPlace(t *team, s *subject) (Verdict, string) {
	switch {
	case s.IsLocal() && strings.HasSuffix(s.Host(), ".local") && t.isNamed(s.identity.Label) && s.any(finding.Uses, isReal):
		return Unsure, "a .local name under the org's name"
	case s.IsLocal():
		return Theirs, "local to one machine or cluster"
	case !s.vendor && t.isPlaceholder(s):
		return Theirs, "a placeholder"
	}
	return Theirs, ""
}

func declared(t *team, s *subject) (Verdict, string) {
	switch format := s.findings[0].Format; {
	case !s.any(finding.Publishes, isReal):
		return Theirs, ""
	case s.vendor && s.isPlainHost() && s.role == finding.Publishes:
		return Theirs, "a public service that anyone can publish to"
	case s.vendor && s.isPlainHost() && !s.any(finding.Declares, func(f *finding.Finding) bool { return f.Setting == 0 }):
		return Unsure, "under a key for the project's own host, but on a vendor's domain"
	case s.role == finding.Publishes:
		return Ours, "published to from " + format
	case s.Kind == target.Domain && s.identity.Platform == nil:
		return Ours, "served by the project, according to " + format
	default:
		return Ours, "declared in " + format
	}
}

func vendor(t *team, s *subject) (Verdict, string) {
	if s.vendor && s.isPlainHost() && s.has(finding.Uses) && t.vendorSites.Has(s.identity.Domain) {
		return Unsure, "under a vendor's domain that the repository declares; its customers may share this host"
	}
	if s.vendor {
		return Theirs, "a public service, or a vendor's"
	}
	return Theirs, ""
}

func private(t *team, s *subject) (Verdict, string) {
	switch platform := s.identity.Platform; {
	case s.Kind == target.Cloud && s.any(finding.Uses, isReal):
		return Ours, "a cloud account that the project is configured with"
	case s.IsInternal() && s.has(finding.Uses), s.IsInternal() && s.Kind == target.Registry && s.has(finding.Fetches):
		return Ours, "a name that only a private network resolves"
	case platform != nil && platform.Openable && !s.has(finding.Uses) && !t.runsOnFromName(s.identity.Label) && !s.any(finding.Fetches, t.namesImage):
	case platform != nil && platform.Private && s.Kind == target.Registry && s.has(finding.Fetches):
		return Ours, "a private registry that the project uses"
	case platform != nil && platform.Private && s.has(finding.Uses):
		return Ours, "a private endpoint that the project is configured with"
	}
	return Theirs, ""
}

func sameAccount(t *team, s *subject) (Verdict, string) {
	if account := s.Account(); t.vouched[account.Name] != "" {
		return Ours, "part of the team's account " + account.Name
	}
	if by := t.vouched[s.Name]; by != "" {
		return Ours, "the same account as " + by
	}
	return Theirs, ""
}

func ownDomain(t *team, s *subject) (Verdict, string) {
	host := s.Host()
	if s.Kind == target.Bucket && s.has(finding.Fetches) {
		host = s.ID()
	} else if !s.isPlainHost() {
		return Theirs, ""
	}
	switch domain, why := t.domainOf(host); {
	case domain == "":
		return Theirs, ""
	case s.Kind == target.Bucket:
		return Ours, "named after a host under " + domain + ", " + why
	case domain == host:
		return Ours, "the team's domain, " + why
	default:
		return Ours, "under " + domain + ", " + why
	}
}

func perEnvironment(t *team, s *subject) (Verdict, string) {
	switch {
	case !s.isPlainHost() && t.staged.Has(s.family()) && s.any(finding.Uses, isReal):
		return Ours, "one of a set with a value for each environment"
	case s.Kind == target.Bucket && s.any(finding.Uses, s.isDeployedSetting):
		return Ours, "the bucket of a deployed environment"
	case s.identity.Platform != nil && s.identity.Platform.OfCloud && s.any(finding.Uses, s.isDeployedSetting):
		return Ours, "a cloud application that a deployed environment is configured with"
	case s.Scheme() == "az" && s.any(finding.Uses, func(f *finding.Finding) bool { return isDeployed(f) || isReal(f) && f.Named }):
		return Ours, "a storage account that the project is configured with"
	}
	return Theirs, ""
}

func orgsName(t *team, s *subject) (Verdict, string) {
	switch label := s.identity.Label; {
	case s.isForgeAccount() && !t.owners.Has(label): // there, acme-inc and acme are two parties
	case s.identity.Platform != nil && s.has(finding.Fetches) && t.isNamed(strings.Join(withoutStage(label), "")):
		return Ours, "its tenant is the org's name"
	case s.Kind == target.Bucket && s.any(finding.Uses, func(f *finding.Finding) bool { return !f.Guessed }) && t.startsWithName(label):
		return Ours, "configured, and its name starts with the org's"
	}
	return Theirs, ""
}

func namedLikeOurs(t *team, s *subject) (Verdict, string) {
	isUsed, isPulled := s.any(finding.Uses, isReal), s.Kind == target.Registry && !s.isForgeAccount() && s.any(finding.Fetches, isReal)
	if domain := t.prefixes[s.identity.Label]; s.identity.Platform != nil && t.domains[domain] != "" && (isUsed && s.Kind == target.Domain || isPulled) {
		return Ours, "its tenant is named like the team's domain " + domain
	}
	if !isUsed {
		return Theirs, ""
	}
	if first, _, _ := strings.Cut(s.Host(), "."); s.Kind == target.Domain && strings.Contains(first, "-") && strings.HasSuffix(t.prefixes[first], "/"+first) {
		return Ours, "named after the team's bucket " + t.prefixes[first]
	}
	switch like, platform := t.prefixOf(s.ID()), s.identity.Platform; {
	case platform != nil && s.Kind == target.Registry && !platform.Images && s.identity.Label == t.project:
		return Ours, "a package feed that is named after the repository"
	case s.isPlainHost() && s.stage() != "" && s.stage() != finding.Sandbox && t.startsWithProject(s.Host()) && s.any(finding.Uses, s.isDeployedSetting):
		return Ours, "named after the repository and an environment"
	case s.Kind != target.Bucket:
		return Theirs, ""
	case like != "":
		return Ours, "configured, and named like " + like
	case t.startsWithProject(s.ID()) || s.stage() != "" && t.startsLikeProject(s.ID()):
		return Ours, "configured, and named after the repository"
	}
	return Theirs, ""
}

func usedInCommands(_ *team, s *subject) (Verdict, string) {
	switch last := s.findings[len(s.findings)-1]; last.Purpose {
	case finding.Blocked:
		return Unsure, "auto mode blocked a command that names it"
	case finding.Transcript:
		return Unsure, "Claude Code ran a command that names it"
	}
	return Theirs, ""
}

func couldBe(t *team, s *subject) (Verdict, string) {
	platform, alike := s.identity.Platform, t.resembles(s.identity.Label)
	switch {
	case s.purpose == finding.Sample || s.role == finding.Mentions:
		if t.isNamed(s.identity.Label) && s.Kind != target.Bucket && s.purpose != finding.Sample {
			return Unsure, "bears the org's name, but is only mentioned"
		}
	case alike || s.isPlainHost() && t.resembles(strings.TrimSuffix(s.Host(), s.identity.Domain)) && s.role > finding.Fetches:
		return Unsure, "named like the org or the project, which anyone can do"
	case s.purpose == finding.Template:
	case t.served.Has(s.identity.Domain):
		return Unsure, "the project serves another host under " + s.identity.Domain
	case s.Kind == target.SourceControl && platform != nil:
	case s.role >= finding.Uses:
		return Unsure, "the project is configured with it, but nothing shows whose it is"
	case s.Kind == target.Cloud || s.IsInternal() || platform != nil && platform.Private:
		return Unsure, "private to someone, who may be a partner or a vendor"
	case s.Kind == target.Registry && (platform == nil || s.Account().Valid()):
		return Unsure, "a registry that is not known to be public"
	}
	return Theirs, ""
}

func thirdParty(_ *team, s *subject) (Verdict, string) {
	switch {
	case s.purpose != finding.Configuration:
		return Theirs, "only in examples or tests"
	case s.role == finding.Mentions:
		return Theirs, "only mentioned"
	}
	return Theirs, "only fetched from, and nothing ties it to the team"
}

// limit holds a verdict down to what the sort of target, and the sort of file that names it, allow.
func limit(s *subject) {
	reason := ""
	switch {
	case s.verdict != Ours:
	case s.IsAddress():
		reason = "an IP address, which can pass to someone else"
	case s.IsWildcard() && !s.IsInternal():
		reason = publicWildcard
	case rules[s.rule].name == "own org":
	case s.purpose == finding.Sample:
		reason = s.reason + "; but only examples or tests name it"
	case s.purpose >= finding.Transcript:
		reason = s.reason + "; but only Claude Code's commands name it"
	}
	if reason != "" {
		s.verdict, s.reason = Unsure, reason
	}
}

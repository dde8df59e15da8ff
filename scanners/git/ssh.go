package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kevinburke/ssh_config"

	"trustmap/internal/textfile"
	"trustmap/scanners/target"
)

// SSHHost returns the target for a Host of the user's ssh configuration: the alias itself, since that is what commands
// name. It is false for any other name, and for an alias of a host that cannot be trusted whole, such as github.com.
func (u *User) SSHHost(name string) (target.Target, bool) {
	alias := target.FromSSHAlias(name)
	isName := func(pattern *ssh_config.Pattern) bool { return pattern.String() == name }
	isNamed := func(host *ssh_config.Host) bool {
		return slices.ContainsFunc(host.Patterns, isName) && host.Matches(name)
	}
	if !alias.Valid() || !slices.ContainsFunc(u.ssh().Hosts, isNamed) {
		return target.Target{}, false
	}
	if target.FromHost(u.hostName(name), "").Refusal() != "" {
		return target.Target{}, false
	}
	return alias, true
}

// throughSSH replaces an ssh alias with the host that it stands for. A real name stays where the alias only gives
// the address or the tunnel by which to reach it.
func (u *User) throughSSH(url target.GitURL) target.GitURL {
	if !url.SSH {
		return url
	}
	name := u.hostName(url.Host)
	host := target.FromHost(name, "")
	isOnlyTheWay := host.IsAddress() && target.CleanHost(url.Host) != ""
	if host.Valid() && !isOnlyTheWay {
		url.Host = name
	}
	return url
}

// hostName returns what ssh connects to for an alias, or "" if its configuration does not say.
func (u *User) hostName(alias string) string {
	name, _ := u.ssh().Get(alias, "HostName") // it fails only on lines that it is not given
	return strings.ReplaceAll(strings.TrimSpace(name), "%h", alias)
}

// readSSH gives the library only Host and HostName lines: it rejects most Match blocks, and resolves Include against
// the account's home rather than $HOME.
func (u *User) readSSH() *ssh_config.Config {
	lines := &sshLines{user: u, budget: maxIncludes}
	if u.home != "" {
		lines.add(filepath.Join(u.home, ".ssh", "config"), "*")
	}
	config, err := ssh_config.Decode(strings.NewReader(lines.kept.String()))
	if err != nil {
		return &ssh_config.Config{}
	}
	return config
}

// sshLines gathers the lines of a configuration and of the files that it includes, in the order in which ssh reads them.
type sshLines struct {
	user   *User
	budget int
	kept   strings.Builder
}

// noHost is the pattern for a block that cannot be judged here.
const noHost = "!*"

// add reads a file, whose lines before its first Host apply to the given patterns.
func (s *sshLines) add(file, hosts string) {
	if s.budget == 0 {
		return
	}
	s.budget--
	text, _ := textfile.Read(file) // a file that cannot be read names no alias
	for line := range strings.Lines(text) {
		keyword, arguments := sshWords(line)
		switch keyword {
		case "host":
			hosts = strings.Join(arguments, " ")
			s.kept.WriteString("Host " + hosts + "\n")
		case "match":
			hosts = hostsOfMatch(arguments)
		case "hostname":
			s.kept.WriteString("Host " + hosts + "\nHostName " + arguments[0] + "\n")
		case "include":
			s.include(arguments, hosts)
		}
	}
}

func (s *sshLines) include(patterns []string, hosts string) {
	for _, pattern := range patterns {
		files, _ := filepath.Glob(relativeTo(filepath.Join(s.user.home, ".ssh"), s.user.expand(pattern)))
		for _, file := range files {
			s.add(file, hosts)
		}
	}
}

// sshWords returns a line's keyword in lower case, or "" unless it has arguments.
func sshWords(line string) (keyword string, arguments []string) {
	line, _, _ = strings.Cut(line, "#")
	words := strings.Fields(strings.ReplaceAll(strings.Replace(line, "=", " ", 1), `"`, ""))
	if len(words) < 2 {
		return "", nil
	}
	return strings.ToLower(words[0]), words[1:]
}

// hostsOfMatch returns the patterns of a Match that asks only for the host.
func hostsOfMatch(criteria []string) string {
	first := strings.ToLower(criteria[0])
	switch {
	case len(criteria) == 1 && first == "all":
		return "*"
	case len(criteria) == 2 && (first == "host" || first == "originalhost"):
		return strings.ReplaceAll(criteria[1], ",", " ")
	}
	return noHost
}

package target

import "strings"

// sshScheme starts the name of an ssh alias, which would otherwise be a bare word.
const sshScheme = "ssh://"

// FromSSHAlias returns the target ssh://name for a name that only an ssh configuration can give a meaning. It is not
// valid for the name of a real host.
func FromSSHAlias(name string) Target {
	name = lower(name)
	if !IsLabel(name) || CleanHost(name) != "" || name == "localhost" || isDigits(name) || strings.HasPrefix(name, "~") {
		return Target{}
	}
	return named(Domain, sshScheme+name)
}

// IsSSHAlias reports whether the target is a Host of the user's ssh configuration.
func (t Target) IsSSHAlias() bool { return strings.HasPrefix(t.Name, sshScheme) }

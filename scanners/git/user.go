package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kevinburke/ssh_config"
)

// User is the git and ssh configuration of the person who runs trustmap.
type User struct {
	home        string
	configDir   string
	configFiles []string
	ssh         func() *ssh_config.Config
}

// CurrentUser finds the configuration files as git does.
func CurrentUser() *User {
	home, _ := os.UserHomeDir() // without one there is no configuration of the user's
	u := &User{home: home, configDir: filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")}
	if !meansTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		u.configFiles = []string{cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")}
	}
	if file, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		u.configFiles = append(u.configFiles, file)
	} else if home != "" {
		u.configFiles = append(u.configFiles, filepath.Join(u.configDir, "config"), filepath.Join(home, ".gitconfig"))
	}
	u.ssh = sync.OnceValue(u.readSSH)
	return u
}

// expand spells out ~/ and ~name/. Another account's home is taken to lie beside this one.
func (u *User) expand(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok {
		return path
	}
	if strings.HasPrefix(rest, "/") {
		return filepath.Join(u.home, rest)
	}
	return filepath.Join(filepath.Dir(u.home), rest)
}

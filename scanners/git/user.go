package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kevinburke/ssh_config"

	"trustmap/internal/textfile"
	"trustmap/scanners/target"
)

// User is the git and ssh configuration of the person who runs trustmap.
type User struct {
	home        string
	configDir   string
	configFiles []string
	ssh         func() []*ssh_config.Config
}

// CurrentUser finds the configuration files as git does.
func CurrentUser() *User {
	home, _ := os.UserHomeDir()
	u := &User{home: home, configDir: filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")}
	if file := os.Getenv("GIT_CONFIG_GLOBAL"); file != "" {
		u.configFiles = []string{file}
	} else if home != "" {
		u.configFiles = []string{filepath.Join(u.configDir, "config"), filepath.Join(home, ".gitconfig")}
	}
	u.ssh = sync.OnceValue(func() []*ssh_config.Config {
		if home == "" {
			return nil
		}
		budget := maxIncludes
		return u.readSSH(filepath.Join(home, ".ssh", "config"), &budget)
	})
	return u
}

func (u *User) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(u.home, rest)
	}
	return path
}

// readSSH returns an ssh configuration and the files that it includes. The library is given only Host and HostName
// lines: it rejects most Match blocks, and resolves Include against the account's home rather than $HOME.
func (u *User) readSSH(file string, budget *int) []*ssh_config.Config {
	*budget--
	text, err := textfile.Read(file)
	if err != nil || *budget < 0 {
		return nil
	}
	var configs []*ssh_config.Config
	var kept strings.Builder
	inMatch := false
	for line := range strings.Lines(text) {
		words := append(strings.Fields(strings.NewReplacer("=", " ", `"`, "").Replace(line)), "")
		switch keyword := strings.ToLower(words[0]); {
		case keyword == "include":
			for _, pattern := range words[1 : len(words)-1] {
				files, _ := filepath.Glob(relativeTo(filepath.Join(u.home, ".ssh"), u.expand(pattern)))
				for _, included := range files {
					configs = append(configs, u.readSSH(included, budget)...)
				}
			}
		case keyword == "match":
			inMatch = true
		case keyword == "host" || keyword == "hostname" && !inMatch:
			inMatch = false
			kept.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	if config, err := ssh_config.Decode(strings.NewReader(kept.String())); err == nil {
		configs = append(configs, config)
	}
	return configs
}

// throughSSH replaces an ssh alias with the host that it stands for. A real name stays where the alias only gives
// the address or the tunnel by which to reach it.
func (u *User) throughSSH(url target.GitURL) target.GitURL {
	if !url.SSH {
		return url
	}
	for _, config := range u.ssh() {
		name, _ := config.Get(url.Host, "HostName")
		if name = strings.ReplaceAll(strings.TrimSpace(name), "%h", url.Host); name == "" {
			continue
		}
		if host := target.FromHost(name, ""); host.Valid() && (!host.IsAddress() || target.CleanHost(url.Host) == "") {
			url.Host = name
		}
		break
	}
	return url
}

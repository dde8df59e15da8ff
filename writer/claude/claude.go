// Package claude asks the installed Claude Code what it makes of the settings. Only the real client can tell whether a
// file is in effect: one wrong type anywhere in it, and it is ignored without a word.
package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"trustmap/internal/textfile"
	"trustmap/writer/settings"
)

// timeLimit is some ten times what the client needs.
const timeLimit = 6 * time.Second

// Client is an installed claude.
type Client struct {
	program string
	path    []string
}

// Find returns the claude on the PATH, or nil. It passes over all that lies in the given repositories, and keeps those
// folders from the client's own PATH, where its launcher looks for node.
func Find(repositories []string) *Client {
	untrusted := func(path string) bool {
		real, _ := filepath.EvalSymlinks(path)
		return !filepath.IsAbs(path) || settings.Inside(path, repositories) || settings.Inside(real, repositories)
	}
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), untrusted)
	for _, dir := range dirs {
		if program, err := exec.LookPath(filepath.Join(dir, "claude")); err == nil && !untrusted(program) {
			return &Client{program, dirs}
		}
	}
	return nil
}

// output runs the client in an empty folder. It writes to a file, since through a pipe its output is cut at 64 KiB.
func (c *Client) output(args ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "trustmap-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return nil, err
	}
	defer out.Close()
	limit, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	command := exec.CommandContext(limit, c.program, args...)
	command.Dir, command.Stdout = dir, out
	path := strings.Join(c.path, string(os.PathListSeparator))
	command.Env = append(os.Environ(), "PATH="+path, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	if config, err := settings.ConfigDir(); err == nil && os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		command.Env = append(command.Env, "CLAUDE_CONFIG_DIR="+config) // it may have been relative
	}
	err = command.Run()
	if limit.Err() != nil {
		err = fmt.Errorf("no answer in %s", timeLimit)
	}
	if err != nil {
		return nil, fmt.Errorf("claude %s: %w", strings.Join(args, " "), err)
	}
	return textfile.Bytes(out.Name())
}

// Version returns the client's version.
func (c *Client) Version() (string, error) {
	out, err := c.output("--version")
	return string(regexp.MustCompile(`\d+\.\d+\.\d+`).Find(out)), err
}

// Lists holds the entries of each list.
type Lists map[string][]string

// Config returns the lists that are in effect.
func (c *Client) Config() (Lists, error) { return c.lists("config") }

// Defaults returns the built-in lists.
func (c *Client) Defaults() (Lists, error) { return c.lists("defaults") }

func (c *Client) lists(command string) (Lists, error) {
	out, err := c.output("auto-mode", command)
	if err != nil {
		return nil, err
	}
	// The client breaks a line at 8,192 bytes, even inside a string. JSON needs no line ends.
	var lists Lists
	err = json.Unmarshal(bytes.ReplaceAll(out, []byte("\n"), nil), &lists)
	_, isOtherKey := errors.AsType[*json.UnmarshalTypeError](err)
	if err != nil && !isOtherKey || lists[settings.Environment] == nil {
		return nil, errors.New("claude auto-mode " + command + ": the answer is not the four lists")
	}
	return lists, nil
}

// Lacks reports whether any of a list's entries is not in effect. White space does not count, since a line that the
// client broke has lost a space.
func (l Lists) Lacks(list string, entries []string) bool {
	inEffect := map[string]bool{settings.Defaults: true, "": true}
	for _, text := range l[list] {
		inEffect[strings.Join(strings.Fields(text), "")] = true
	}
	return slices.ContainsFunc(entries, func(text string) bool { return !inEffect[strings.Join(strings.Fields(text), "")] })
}

package scratch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Session builds a transcript as Claude Code writes one.
type Session struct {
	Folder string    // the working directory of the lines that follow
	Time   time.Time // of the lines that follow; now, unless it is set

	text  strings.Builder
	lines int
}

// Line adds a line with the given members besides the usual ones.
func (s *Session) Line(members string) {
	s.lines++
	at := cmp.Or(s.Time, time.Now()).UTC().Format(time.RFC3339Nano)
	fmt.Fprintf(&s.text, `{"uuid": "%p-%d", "cwd": %q, "timestamp": %q, %s}`+"\n", s, s.lines, s.Folder, at, members)
}

// Call adds the use of a tool with one argument, and returns its id.
func (s *Session) Call(tool, argument, value string) string {
	id := fmt.Sprintf("toolu_%d", s.lines)
	s.Line(fmt.Sprintf(`"message": {"content": [{"type": "tool_use", "id": %q, "name": %q, "input": {%q: %q}}]}`,
		id, tool, argument, value))
	return id
}

// Denial adds the refusal of a call.
func (s *Session) Denial(id, kind string) {
	result := fmt.Sprintf(`{"type": "tool_result", "tool_use_id": %q, "is_error": true, "content": "https://output.io"}`, id)
	s.Line(fmt.Sprintf(`"toolDenialKind": %q, "message": {"content": [%s]}`, kind, result))
}

// Blocked adds a call and its block by auto mode.
func (s *Session) Blocked(tool, argument, value string) {
	s.Denial(s.Call(tool, argument, value), "automode-blocked")
}

// Save writes the transcript of a session that was started in a folder, and returns its path. Its last line is cut
// off, as that of a running session can be.
func (s *Session) Save(t testing.TB, configDir, startedIn, name string) string {
	t.Helper()
	path := filepath.Join("projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(startedIn, "-"), name)
	Write(t, configDir, map[string]string{path: s.text.String() + `{"cut of`})
	return filepath.Join(configDir, path)
}

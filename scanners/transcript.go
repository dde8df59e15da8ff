package scanners

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"trustmap/internal/textfile"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)

// Claude Code cuts long names of project folders, so only this much of a name is compared. Each line's cwd decides.
const projectNameLength = 100

// AddTranscripts adds the destinations of the shell commands that Claude Code ran, or was blocked on, in a repository.
// It reads commands only: not prompts, answers or output.
func AddTranscripts(result *finding.Scan, configDir string) {
	name := notAlphanumeric.ReplaceAllString(result.Path, "-")
	projects, _ := os.ReadDir(filepath.Join(configDir, "projects")) // without the folder there are no transcripts
	for _, project := range projects {
		if !strings.HasPrefix(project.Name(), name[:min(len(name), projectNameLength)]) {
			continue
		}
		dir := filepath.Join(configDir, "projects", project.Name())
		_ = filepath.WalkDir(dir, func(file string, entry os.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.HasSuffix(file, ".jsonl") {
				t := transcript{result: result, name: "transcript " + entry.Name(), byCall: map[string][2]int{}}
				if err := t.read(file); err != nil {
					result.Skipped = append(result.Skipped, finding.Skipped{File: t.name, Reason: textfile.Cause(err).Error()})
				}
			}
			return nil
		})
	}
}

type transcript struct {
	result *finding.Scan
	name   string
	byCall map[string][2]int // the range of findings that each tool call gave
}

// event has the only fields of a line that are decoded.
type event struct {
	Cwd            string `json:"cwd"`
	ToolDenialKind string `json:"toolDenialKind"`
	Message        struct {
		Content []struct {
			Type      string `json:"type"`
			ID        string `json:"id"`
			Name      string `json:"name"`
			ToolUseID string `json:"tool_use_id"`
			Input     struct {
				Command string `json:"command"`
			} `json:"input"`
		} `json:"content"`
	} `json:"message"`
}

const blocked = "automode-blocked"

func (t *transcript) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 0, 256<<10), math.MaxInt)
	for number := 1; lines.Scan(); number++ {
		line := lines.Bytes()
		if !bytes.Contains(line, []byte(`"command"`)) && !bytes.Contains(line, []byte(blocked)) {
			continue
		}
		// The format is internal, so a field of another type, or a line that was cut off, is passed over.
		var e event
		_ = json.Unmarshal(line, &e)
		if inside, err := filepath.Rel(t.result.Path, e.Cwd); err == nil && filepath.IsLocal(inside) {
			t.take(&e, number)
		}
	}
	return lines.Err()
}

func (t *transcript) take(e *event, line int) {
	findings := &t.result.Findings
	for _, part := range e.Message.Content {
		if span, ok := t.byCall[part.ToolUseID]; ok && e.ToolDenialKind == blocked {
			for i := span[0]; i < span[1]; i++ {
				(*findings)[i].Purpose = finding.Blocked
			}
		}
		if part.Type != "tool_use" || part.Name != "Bash" && part.Name != "PowerShell" {
			continue
		}
		start := len(*findings)
		for _, f := range destinations(t.name, part.Input.Command) {
			if f.Role > finding.Mentions && f.Scheme() != target.AnyScheme {
				f.Line, f.Purpose, f.Env = line, finding.Transcript, ""
				*findings = append(*findings, f)
			}
		}
		if len(*findings) > start {
			t.byCall[part.ID] = [2]int{start, len(*findings)}
		}
	}
}

func destinations(file, command string) []finding.Finding {
	j := job{file: file}
	j.guarded(reader.NewRepo("", target.Address{}, nil), "a transcript", func(r reader.Reader) { r.Shell(tree.Leaf("", command, 1)) })
	return j.out.Findings
}

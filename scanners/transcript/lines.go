package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"time"
)

const blockedKind = "automode-blocked"

const (
	// longestLine is far above any command that is parsed. A longer line is a tool's output, and is passed over.
	longestLine = 16 << 20
	// farthestCall is how many calls can stand between a call and its block.
	farthestCall = 200
)

// event has the only fields of a line that are decoded.
type event struct {
	UUID           string `json:"uuid"`
	Cwd            string `json:"cwd"`
	Timestamp      string `json:"timestamp"`
	ToolDenialKind string `json:"toolDenialKind"`
	Message        struct {
		Content []part `json:"content"`
	} `json:"message"`
}

// part is a call, or the result of one.
type part struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Name      string `json:"name"`
	ToolUseID string `json:"tool_use_id"`
	IsError   *bool  `json:"is_error"`
	Input     struct {
		Command string `json:"command"`
		URL     string `json:"url"`
	} `json:"input"`
}

func (p part) isShell() bool { return p.Name == "Bash" || p.Name == "PowerShell" }

// line is a place in a transcript.
type line struct {
	number, length int
	offset         int64
}

// index is an open transcript with the lines that may be calls and blocks. Nearly all of a transcript is output, so it is
// searched as bytes, and only the few lines that matter are read again and decoded.
type index struct {
	file
	content       io.ReaderAt
	calls, blocks []line
}

func (q Query) read(f file, yield func(Call)) error {
	content, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer content.Close()
	x := &index{file: f, content: content}
	var start int64
	if q.isQuick() {
		start = max(f.size-recentBytes, 0)
	}
	if err := x.search(start); err != nil {
		return err
	}
	if q.isQuick() {
		x.blocks = x.blocks[max(len(x.blocks)-recentBlocks, 0):]
	}
	blocked := x.readBlocks(q, yield)
	if q.Allowed {
		x.readAllowed(q, blocked, yield)
	}
	return nil
}

func (x *index) search(offset int64) error {
	lines := bufio.NewScanner(io.NewSectionReader(x.content, offset, x.size-offset))
	lines.Buffer(make([]byte, min(x.size+1, 256<<10)), longestLine)
	lines.Split(splitLines)
	for number := 1; lines.Scan(); {
		text := lines.Bytes()
		if bytes.Contains(text, []byte(`-blocked"`)) {
			x.blocks = append(x.blocks, line{number, len(text), offset})
		}
		if bytes.Contains(text, []byte(`_use"`)) {
			x.calls = append(x.calls, line{number, len(text), offset})
		}
		offset += int64(len(text))
		if bytes.HasSuffix(text, []byte("\n")) {
			number++
		}
	}
	return lines.Err()
}

// splitLines keeps each line's ending, so that lengths add up to offsets, and gives an overlong line in pieces.
func splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	if end >= 0 {
		return end + 1, data[:end+1], nil
	}
	if len(data) >= longestLine || atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (x *index) text(l line) []byte {
	text := make([]byte, l.length)
	n, _ := x.content.ReadAt(text, l.offset) // a line that was cut in the meantime does not decode
	return bytes.TrimPrefix(text[:n], []byte("\uFEFF"))
}

// decode passes over a field of another type, and a line that was cut off, since the format is internal.
func decode(text []byte) event {
	var e event
	_ = json.Unmarshal(text, &e)
	return e
}

// readBlocks yields the calls that were blocked, and returns their ids.
func (x *index) readBlocks(q Query, yield func(Call)) map[string]bool {
	blocked := map[string]bool{}
	for _, l := range x.blocks {
		block := decode(x.text(l))
		if block.ToolDenialKind != blockedKind {
			continue
		}
		for _, result := range block.Message.Content {
			succeeded := result.IsError != nil && !*result.IsError
			if result.ToolUseID == "" || succeeded {
				continue
			}
			blocked[result.ToolUseID] = true
			call := x.callBefore(l, result.ToolUseID)
			call.Blocked, call.Time, call.Folder = true, x.timeOf(block), cmp.Or(block.Cwd, call.Folder)
			if q.includes(call.Folder) && call.Time.After(q.Since) {
				yield(call)
			}
		}
	}
	return blocked
}

// callBefore returns the call that a block answers. Of one that is gone it gives only a place.
func (x *index) callBefore(block line, id string) Call {
	end, _ := slices.BinarySearchFunc(x.calls, block, func(a, b line) int { return cmp.Compare(a.offset, b.offset) })
	for _, l := range slices.Backward(x.calls[max(end-farthestCall, 0):end]) {
		text := x.text(l)
		if !bytes.Contains(text, []byte(id)) {
			continue
		}
		e := decode(text)
		i := slices.IndexFunc(e.Message.Content, func(p part) bool { return p.ID == id })
		if i >= 0 {
			return x.call(l, e, e.Message.Content[i])
		}
	}
	return Call{File: x.name(), Line: block.number}
}

func (x *index) readAllowed(q Query, blocked map[string]bool, yield func(Call)) {
	for _, l := range x.calls {
		text := x.text(l)
		if !bytes.Contains(text, []byte(`"command"`)) {
			continue
		}
		e := decode(text)
		for _, p := range e.Message.Content {
			if p.Type == "tool_use" && p.isShell() && !blocked[p.ID] && q.includes(e.Cwd) {
				yield(x.call(l, e, p))
			}
		}
	}
}

func (x *index) call(l line, e event, p part) Call {
	call := Call{File: x.name(), Line: l.number, Time: x.timeOf(e), Folder: e.Cwd, Tool: p.Name}
	if e.UUID != "" {
		call.id = e.UUID + " " + p.ID
	}
	if p.isShell() {
		call.Command = p.Input.Command
	} else if p.Name == "WebFetch" {
		call.URL = p.Input.URL
	}
	return call
}

// timeOf gives a line without a time that of its file.
func (x *index) timeOf(e event) time.Time {
	if at, err := time.Parse(time.RFC3339, e.Timestamp); err == nil {
		return at
	}
	return x.modified
}

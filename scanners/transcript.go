package scanners

import (
	"slices"
	"time"

	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/transcript"
	"trustmap/scanners/tree"
)

// Block is a call that auto mode blocked. It holds none of the call's own text.
type Block struct {
	transcript.Action
	Time         time.Time
	Folder       string
	Destinations []target.Target
}

// Blocks returns the calls that auto mode blocked, and the transcripts that could not be read.
func Blocks(query transcript.Query) ([]Block, []finding.Skipped) {
	user := git.CurrentUser()
	return transcript.Read(query, func(call transcript.Call) Block {
		block := Block{Action: call.Action(), Time: call.Time, Folder: call.Folder}
		for _, f := range destinations(call) {
			destination := f.Target
			if f.Endpoint != "" { // by its name alone, the bucket would be a stranger's on AWS
				destination = target.FromHost(f.Endpoint, "")
			}
			block.add(destination)
		}
		for _, name := range call.Logins() {
			if alias, ok := user.SSHHost(name); ok {
				block.add(alias)
			}
		}
		return block
	})
}

func (b *Block) add(destination target.Target) {
	isKnown := slices.ContainsFunc(b.Destinations, func(t target.Target) bool { return t.Name == destination.Name })
	if destination.Valid() && !isKnown {
		b.Destinations = append(b.Destinations, destination)
	}
}

// AddTranscripts adds the destinations of the shell commands that Claude Code ran in a repository, and of all the calls
// that it was blocked on there.
func AddTranscripts(result *finding.Scan, configDir string) {
	query := transcript.Query{ConfigDir: configDir, Roots: git.WorkTrees(result.Path), Allowed: true}
	found, skipped := transcript.Read(query, destinations)
	result.Findings = append(result.Findings, slices.Concat(found...)...)
	result.Skipped = append(result.Skipped, skipped...)
}

func destinations(call transcript.Call) []finding.Finding {
	purpose := finding.Transcript
	if call.Blocked {
		purpose = finding.Blocked
	}
	var found []finding.Finding
	for _, f := range namedBy(call) {
		if f.Valid() && f.Role > finding.Mentions && f.Scheme() != target.AnyScheme && !f.IsLocal() {
			f.File, f.Line, f.Purpose, f.Env = call.File, call.Line, purpose, ""
			found = append(found, f)
		}
	}
	return found
}

func namedBy(call transcript.Call) []finding.Finding {
	if call.URL != "" {
		fetched := finding.Finding{Target: target.FromURL(call.URL), Role: finding.Fetches}
		fetched.Basis = finding.ByCommand
		return []finding.Finding{fetched}
	}
	j := job{file: call.File}
	j.guarded(reader.NewRepo("", target.Address{}, nil), "a transcript", func(r reader.Reader) {
		r.Shell(tree.Leaf("", call.Command, 1))
	})
	return j.out.Findings
}

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

const org = " --org github.com/acme"

// command is a command line with what it needs.
type command struct {
	line         string
	isFirstRun   bool // otherwise the repositories have been applied
	inRepository bool // otherwise it runs in the folder of repositories
	isScoped     bool
}

var commands = []command{
	{line: "scan" + org, isFirstRun: true},
	{line: "scan --json" + org, isFirstRun: true},
	{line: "scan --transcripts" + org, isFirstRun: true},
	{line: "export" + org, isFirstRun: true},
	{line: "apply --yes" + org, isFirstRun: true},
	{line: "refresh --check"},
	{line: "refresh --yes"},
	{line: "status"},
	{line: "config"},
	{line: "blocked"},
	{line: "trust --yes wiki.acme.io"},
	{line: "forget --yes s3://acme-0-0"},
	{line: "add --yes soft_deny Never-drop-the-ledger"},
	{line: "undo --yes"},
	{line: "explain s3://acme-0-0", inRepository: true},
	{line: "doctor", inRepository: true},
	{line: "hook", inRepository: true},
	{line: "run", inRepository: true, isScoped: true},
}

// BenchmarkCommands times each command on a usual input, with ten times as much of each thing in turn, and on the
// repositories of a large organisation.
func BenchmarkCommands(b *testing.B) {
	in := built(b)
	for _, size := range append(usualAndTenfold(), organisation) {
		b.Run(size.String(), func(b *testing.B) {
			tree := generated(b, size)
			for _, c := range commands {
				b.Run(strings.TrimSuffix(c.line, org), func(sub *testing.B) {
					var total cost
					for sub.Loop() {
						in(sub).time(&total, c, tree, size)
					}
					in(sub).report(&total)
				})
			}
		})
	}
}

// time sets up the home that a command needs, and adds one run of it to a cost.
func (b bench) time(total *cost, c command, tree string, size sizes) {
	first := filepath.Join(tree, "shop0")
	scratch.Write(b, b.home, map[string]string{
		".claude/settings.json":      settingsOf(size),
		transcriptPath(first, "one"): transcriptOf(first, size.commands),
	})
	if c.isScoped {
		scratch.Write(b, b.home, map[string]string{
			".config/trustmap/config.toml": `org."github.com/acme".scope = "project"`,
			"bin/claude":                   "#!/bin/sh\n",
		})
		if err := os.Chmod(filepath.Join(b.home, "bin", "claude"), 0o700); err != nil {
			b.Fatal(err)
		}
	}
	if !c.isFirstRun {
		b.run(new(cost), tree, b.program, strings.Fields("apply --yes"+org)...)
	}
	dir := tree
	if c.inRepository {
		dir = first
	}
	b.run(total, dir, b.program, strings.Fields(c.line)...)
}

// BenchmarkTranscripts times the commands that read a month of transcripts, of 100 MB and of 1 GB.
func BenchmarkTranscripts(b *testing.B) {
	const commandsInSession = 2500 // some 10 MB
	in := built(b)
	repository := filepath.Join(generated(b, usual), "shop0")
	session := transcriptOf(repository, commandsInSession)
	for _, megabytes := range []int{100, 1000} {
		home := in(b)
		for i := range megabytes * 1e6 / len(session) {
			scratch.Write(b, home.home, map[string]string{transcriptPath(repository, fmt.Sprint(i)): session})
		}
		for _, line := range []string{"blocked", "hook", "scan --transcripts"} {
			b.Run(fmt.Sprintf("%dMB/%s", megabytes, line), func(sub *testing.B) {
				b := bench{sub, home.program, home.home}
				var total cost
				for b.Loop() {
					b.run(&total, repository, b.program, strings.Fields(line)...)
				}
				b.report(&total)
			})
		}
	}
}

package scanners

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
	"trustmap/scanners/transcript"
)

func TestTranscriptsGiveTheDestinationsOfCallsOnly(t *testing.T) {
	result, config := &finding.Scan{Path: scratch.Repository(t, nil)}, scratch.Dir(t)
	session := scratch.Session{Folder: result.Path}
	session.Line(fmt.Sprintf(`"message": {"content": "a \"command\" for https://prompt.io %s"}`, strings.Repeat("x", 3<<20)))
	session.Blocked("Bash", "command", "curl -u me:hunter2 -d @x https://blocked.io")
	session.Blocked("WebFetch", "url", "https://wiki.blocked.io/page")
	session.Blocked("Bash", "command", "curl http://localhost:3000; echo https://printed.io")
	session.Call("WebFetch", "url", "https://docs.read.io")
	session.Folder = filepath.Join(result.Path, "web")
	session.Denial(session.Call("Bash", "command", "aws s3 cp x s3://used-bucket"), "automode-unavailable")
	session.Folder = result.Path + "-other"
	session.Blocked("Bash", "command", "curl https://elsewhere.io")
	session.Save(t, config, result.Path, "s.jsonl")

	AddTranscripts(result, config)
	got := map[string]finding.Purpose{}
	for _, f := range result.Findings {
		got[f.Name] = f.Purpose
	}
	want := map[string]finding.Purpose{
		"blocked.io": finding.Blocked, "wiki.blocked.io": finding.Blocked, "s3://used-bucket": finding.Transcript,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestABlockInALinkedWorkTreeIsTheProjectsAndNamesTheBucketsService(t *testing.T) {
	config, linked := scratch.Dir(t), scratch.Dir(t)
	root := scratch.Repository(t, map[string]string{
		".git/worktrees/fix/gitdir": filepath.Join(linked, ".git") + "\n", ".git/worktrees/fix/commondir": "../..\n",
	})
	scratch.Write(t, linked, map[string]string{".git": "gitdir: " + filepath.Join(root, ".git", "worktrees", "fix")})
	for _, folder := range []string{root, linked} {
		session := &scratch.Session{Folder: folder}
		session.Blocked("Bash", "command", "aws s3 cp x s3://dumps/ --endpoint-url https://minio.tillworks.io")
		session.Save(t, config, folder, "s.jsonl")
	}
	for _, folder := range []string{root, linked} {
		blocks, _ := Blocks(transcript.Query{ConfigDir: config, Roots: git.WorkTrees(folder)})
		if len(blocks) != 2 || fmt.Sprint(blocks[0].Destinations) != "[{minio.tillworks.io domain}]" {
			t.Errorf("got %v", blocks)
		}
	}
}

func TestAHostOfTheSSHConfigurationIsADestination(t *testing.T) {
	home := scratch.Home(t)
	scratch.Write(t, home, map[string]string{".ssh/config": "Host bastion jump ls\n"})
	for command, want := range map[string]string{
		"ssh -p 22 -vi jump deploy@bastion ls": "[{ssh://bastion domain}]",
		"scp ls bastion:/srv":                  "[{ssh://bastion domain}]",
		"ssh hunter2 ls":                       "[]",
	} {
		config, session := scratch.Dir(t), &scratch.Session{Folder: home}
		session.Blocked("Bash", "command", command)
		session.Save(t, config, home, "s.jsonl")
		blocks, _ := Blocks(transcript.Query{ConfigDir: config})
		if len(blocks) != 1 || fmt.Sprint(blocks[0].Destinations) != want {
			t.Errorf("%s gives %v", command, blocks)
		}
	}
}

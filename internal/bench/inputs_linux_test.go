package bench

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"trustmap/internal/scratch"
)

// sizes describe a generated input: repositories, files and targets in each, the user's entries, and commands in a transcript.
type sizes struct{ repositories, files, targets, entries, commands int }

var (
	usual        = sizes{repositories: 1, files: 300, targets: 20, entries: 20, commands: 200}
	organisation = sizes{repositories: 200, files: 300, targets: 2, entries: 20, commands: 200}
)

// usualAndTenfold returns the usual input, and then one with ten times as much of each thing.
func usualAndTenfold() []sizes {
	repositories, files, targets, entries, commands := usual, usual, usual, usual, usual
	repositories.repositories *= 10
	files.files *= 10
	targets.targets *= 10
	entries.entries *= 10
	commands.commands *= 10
	return []sizes{usual, repositories, files, targets, entries, commands}
}

func (s sizes) String() string {
	return fmt.Sprintf("%dr-%df-%dt-%de-%dc", s.repositories, s.files, s.targets, s.entries, s.commands)
}

// generated returns a folder of repositories. As in real ones, about a tenth of the files are configuration.
func generated(b *testing.B, size sizes) string {
	tree := filepath.Join(scratch.Dir(b), size.String())
	source := strings.Repeat("export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n", 60)
	source += "// https://nodejs.org/api\n"
	for r := range size.repositories {
		files := scratch.Git(fmt.Sprintf("git@github.com:acme/shop%d.git", r))
		for f := range size.files {
			name := fmt.Sprintf("part%d/unit%d", f/20, f)
			switch f % 20 {
			case 0:
				files["deploy/"+name+".yaml"] = fmt.Sprintf(deployment, f)
			case 1:
				files["scripts/"+name+".sh"] = strings.Repeat("docker push ghcr.io/acme/shop:$TAG\necho done\n", 10)
			default:
				files["src/"+name+".js"] = source
			}
		}
		var buckets, hosts []string
		for t := range size.targets / 2 {
			buckets = append(buckets, fmt.Sprintf("acme-%d-%d", r, t))
			hosts = append(hosts, fmt.Sprintf("PEER%d_URL=https://peer%[1]d-%d.acme.com\n", t, r))
		}
		files["infra/main.tf"], files[".env.production"] = scratch.Buckets(buckets...), strings.Join(hosts, "")
		scratch.Write(b, filepath.Join(tree, fmt.Sprint("shop", r)), files)
	}
	return tree
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: unit%d, labels: {app.kubernetes.io/part-of: shop}}
spec:
  template:
    spec:
      containers:
        - name: web
          image: ghcr.io/acme/shop:1.2.3
          resources: {limits: {cpu: 500m, memory: 1Gi}}
          env:
            - {name: API_URL, value: "https://api.acme.com/v1"}
            - {name: PAYMENTS_URL, value: "https://api.stripe.com"}
`

func settingsOf(size sizes) string {
	entries := []string{"$defaults"}
	for e := range size.entries {
		entries = append(entries, fmt.Sprintf("Key internal services: the platform team runs tool%d.initech.com", e))
	}
	list, _ := json.MarshalIndent(entries, "", "  ")
	return `{"autoMode": {"environment": ` + string(list) + `}}`
}

func transcriptPath(repository, session string) string {
	return ".claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(repository, "-") + "/" + session + ".jsonl"
}

const (
	callLine = `{"cwd":%q,"message":{"content":[{"type":"tool_use","id":"t%d","name":"Bash",` +
		`"input":{"command":"curl https://ops%d.acme.io"}}]}}` + "\n"
	outputLine = `{"cwd":%q,"message":{"content":[{"type":"tool_result","tool_use_id":"t%d","content":%q}]}}` + "\n"
	blockLine  = `{"cwd":%q,"toolDenialKind":"automode-blocked",` +
		`"message":{"content":[{"type":"tool_result","tool_use_id":"t%d","is_error":true}]}}` + "\n"
)

// transcriptOf returns a session in a repository, in which one command in a hundred is blocked.
func transcriptOf(repository string, commands int) string {
	var transcript strings.Builder
	output := strings.Repeat("output ", 500)
	for c := range commands {
		fmt.Fprintf(&transcript, callLine, repository, c, c%23)
		if c%100 == 0 {
			fmt.Fprintf(&transcript, blockLine, repository, c)
		} else {
			fmt.Fprintf(&transcript, outputLine, repository, c, output)
		}
	}
	return transcript.String()
}

package formats

import (
	"fmt"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readInventory reads a file that lies where Ansible's inventories do, in either of their syntaxes.
func readInventory(r reader.Reader) error {
	groups, ok := parseInventory(r.Text)
	switch {
	case callsShell(r.Text):
		r.Format = "a script"
		return readScript(r)
	case ok && usesAnsible(r.Repo):
		readAnsible(r, groups)
	case ok && reader.Base(r.Path) == "inventory": // of playbooks that are not known for Ansible's
		readAnsible(r.AtMost(finding.Uses), groups)
	case strings.HasSuffix(r.Path, ".ini"):
		r.Format = "INI"
		return readINI(r)
	case strings.Contains(r.Text, "hosts:") && usesAnsible(r.Repo):
		return readAnsibleVariables(r)
	}
	return nil
}

// isMadeUp recognises the machines on a developer's computer.
func isMadeUp(file, group string) bool {
	env := finding.EnvironmentIn(file).Then(finding.EnvironmentIn(group))
	return env == finding.Local || strings.Contains(strings.ToLower(file+group), "vagrant")
}

// parseInventory gives an inventory in INI the shape of one in YAML. It fails on any other text, such as /etc/hosts.
func parseInventory(text string) (*tree.Node, bool) {
	section := mapNode("hosts")
	children, number := mapNode("children", mapNode("ungrouped")), 0
	children.Children[0].Children = []*tree.Node{section}
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case table.Match("[*]", line):
			name, sort, ok := strings.Cut(line[1:len(line)-1], ":")
			if !ok {
				sort = "hosts"
			}
			section = mapNode(sort)
			children.Children = append(children.Children, mapNode(name, section))
		case section.Key == "vars":
			section.Children = append(section.Children, inventoryVariable(line, number))
		default:
			host, ok := inventoryHost(line, number)
			if !ok {
				return nil, false
			}
			section.Children = append(section.Children, host)
		}
	}
	return mapNode("", mapNode("all", children)), true
}

func inventoryVariable(assignment string, line int) *tree.Node {
	name, value, _ := strings.Cut(assignment, "=")
	return tree.Leaf(strings.TrimSpace(name), strings.Trim(value, ` "'`), line)
}

func inventoryHost(text string, line int) (*tree.Node, bool) {
	words := strings.Fields(text)
	if strings.Contains(words[0], "=") || strings.HasSuffix(words[0], ":") || len(words) > 1 && strings.Index(words[1], "=") < 1 {
		return nil, false
	}
	host := &tree.Node{Key: words[0], Kind: tree.Map, Line: line}
	for _, word := range words[1:] {
		if strings.Contains(word, "=") {
			host.Children = append(host.Children, inventoryVariable(word, line))
		}
	}
	return host, true
}

// isYAMLInventory tells groups from variables that happen to be called hosts.
func isYAMLInventory(r reader.Reader, document *tree.Node) bool {
	if _, holdsVariables := placeOf(r.Path); holdsVariables {
		return false
	}
	isPlaced := table.MatchAny("*inventor* *hosts*", strings.ToLower(r.Path))
	for _, group := range document.Items() {
		if (group.Key == "all" || isPlaced) && (group.Get("hosts") != nil || group.Get("children") != nil) {
			return true
		}
	}
	return false
}

// readGroup reads the hosts that a team deploys to.
func readGroup(r reader.Reader, group *tree.Node) {
	r = r.In(group.Key)
	if r.Env == finding.Local || isMadeUp(r.Path, group.Key) {
		r = r.AtMost(finding.Uses)
	}
	if reader.PartyOf(group.Key) == finding.OtherParty {
		r = asOtherParty(r)
	}
	r = withVariables(r, group.Get("vars"))
	r.Walk(group.Get("vars"))
	for _, host := range group.Get("hosts").Items() {
		readHost(r, host)
	}
	for _, child := range group.Get("children").Items() {
		readGroup(r, child)
	}
}

func readHost(r reader.Reader, host *tree.Node) {
	named, address := r, host.Get("ansible_host")
	if address == nil {
		address = host.Get("ansible_ssh_host")
	}
	isLocal := table.MatchAny("local *docker *podman *kubectl", host.String("ansible_connection"))
	if isLocal || address != nil && !isMachineName(host.Key) {
		named = r.AtMost(finding.Uses)
	}
	for _, name := range expandRanges(host.Key) {
		takeServers(named, tree.Leaf("", name, host.Line))
	}
	takeServers(r, address)
	r.Walk(host.Under(""))
}

// isMachineName tells web1.acme.com from a mere label such as web.dev, where the address is given beside it.
func isMachineName(name string) bool {
	labels := strings.Split(name, ".")
	return len(labels) > 2 && table.MatchAny("com org net io edu gov", labels[len(labels)-1])
}

// maxRange is how many hosts one pattern may stand for. A larger one gives none.
const maxRange = 256

// expandRanges spells out web[01:03] and db-[a:c].
func expandRanges(pattern string) []string {
	names := []string{""}
	for {
		before, rest, _ := strings.Cut(pattern, "[")
		bounds, after, ok := strings.Cut(rest, "]")
		steps := []string{""}
		if ok {
			steps = rangeSteps(bounds)
		}
		if len(names)*len(steps) > maxRange || len(pattern) > maxRange {
			return nil
		}
		var longer []string
		for _, name := range names {
			for _, step := range steps {
				longer = append(longer, name+before+step)
			}
		}
		if !ok {
			return longer
		}
		names, pattern = longer, after
	}
}

func rangeSteps(bounds string) []string {
	from, rest, _ := strings.Cut(bounds, ":")
	to, strideText, _ := strings.Cut(rest, ":")
	stride, _ := strconv.Atoi(strideText)
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	spell := func(i int) string { return fmt.Sprintf("%0*d", len(from), i) }
	if firstErr != nil || lastErr != nil {
		if len(from) != 1 || len(to) != 1 {
			return nil
		}
		first, last, spell = int(from[0]), int(to[0]), func(i int) string { return string(rune(i)) }
	}
	var steps []string
	for i := first; i <= last && len(steps) <= maxRange; i += max(stride, 1) {
		steps = append(steps, spell(i))
	}
	return steps
}

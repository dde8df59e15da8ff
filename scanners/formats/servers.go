package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/directive"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readConf reads a file whose ending many programs use.
func readConf(r reader.Reader) error {
	if serverOf(r) != nil {
		return readServer(r)
	}
	r.Format = "HOCON"
	return readHOCON(r)
}

// readServer reads a file that lies among a server's, which may also be a script.
func readServer(r reader.Reader) error {
	if callsShell(r.Text) {
		r.Format = "a script"
		return readScript(r)
	}
	read := serverOf(r)
	if read != nil {
		r.Text = vars.Blank(r.Text)
		read(r)
	}
	return nil
}

// readServerFiles reads the entries of a ConfigMap that are a server's configuration.
func readServerFiles(r reader.Reader, data *tree.Node) {
	for _, entry := range upTo(maxAlternatives, data.Items()) {
		if !strings.Contains(entry.Key, ".conf") || len(entry.Text) > maxShort {
			continue
		}
		inEntry := r
		inEntry.File = &reader.File{Repo: r.Repo, Out: r.Out, Path: r.Path, Text: entry.Text}
		read := serverOf(inEntry)
		if read != nil {
			inEntry.Text = strings.Repeat("\n", max(entry.Line-1, 0)) + entry.Text
			read(inEntry)
			r.Mark(entry, reader.Ignored, 0)
		}
	}
}

// serverOf tells nginx and Apache by their directives, and returns nil for any other text.
func serverOf(r reader.Reader) func(reader.Reader) {
	if table.Match("*server {*server_name *;*", r.Text) { // also all on one line
		return readNginx
	}
	for line := range strings.Lines(r.Text) {
		line = strings.TrimSpace(line)
		name := table.Before(line, " \t")
		rest := strings.TrimSpace(line[len(name):])
		if table.MatchAny("=* :*", rest) {
			continue
		}
		switch strings.ToLower(name) {
		case "server_name", "proxy_pass", "fastcgi_pass", "worker_processes", "location", "upstream", "add_header":
			if strings.Contains(r.Text, ";") {
				return readNginx
			}
		case "<virtualhost", "proxypass", "serveralias", "documentroot", "rewriterule":
			return readApache
		}
	}
	return nil
}

// site is what one file of a server says.
type site struct {
	served    []*tree.Node
	upstreams []*tree.Node // what requests are passed on to
	used      []*tree.Node
	redirects []*tree.Node
	allowed   []*tree.Node
}

// take reports the site. A name that is served and also passed on to is a mirror of somebody's host.
func (s *site) take(r reader.Reader) {
	mirrored := table.Words{}
	for _, upstream := range s.upstreams {
		mirrored[target.SplitURL(upstream.Text).Hosts[0]] = ""
		r.Take(upstream, reader.Host, finding.Uses)
	}
	for _, name := range s.served {
		if mirrored.Has(name.Text) {
			continue
		}
		takeServed(r, name.Text, name.Line)
	}
	for _, host := range s.used {
		r.Take(host, reader.Host, finding.Uses)
	}
	for _, redirect := range s.redirects {
		r.Take(redirect, reader.HostURL, finding.Uses)
	}
	for _, source := range s.allowed {
		for word := range strings.FieldsSeq(strings.ReplaceAll(source.Text, ";", " ")) {
			asLetIn(r).Take(tree.Leaf("", word, source.Line), reader.Host, finding.Uses)
		}
	}
}

// header notes the values of a response header that lets other sites in.
func (s *site) header(words []*tree.Node) {
	for i, word := range words {
		if table.MatchAny("*content-security-policy* *access-control-allow-origin", strings.ToLower(word.Text)) {
			s.allowed = append(s.allowed, words[i+1:]...)
			return
		}
	}
}

// withoutRequest cuts an address where the request's own path is put after it, which leaves the host whole.
func withoutRequest(words []*tree.Node) []*tree.Node {
	for _, word := range words {
		for _, request := range []string{"$request_uri", "$uri", "%{REQUEST_URI}", "{uri}", "{path}"} {
			word.Text, _, _ = strings.Cut(word.Text, request)
		}
	}
	return words
}

func readNginx(r reader.Reader) {
	r.Format = "nginx"
	var s site
	directives, groups := directive.Parse(directive.Semicolons, r.Text), table.Words{}
	for _, d := range directives {
		if d.Name() == "upstream" {
			groups[d.Word(1).String()] = ""
		}
	}
	var block directive.Directive // the last that was opened
	for _, d := range directives {
		for len(d.Words) > 1 && vars.OnlyActions(d.Words[0].Text) { // as {% endif %} is, which no semicolon ends
			d.Words = d.Words[1:]
		}
		name := d.Name()
		switch {
		case d.OpensBlock:
			block = d
		case d.Depth > block.Depth && block.Word(0).String() == "map":
			s.mapping(block.Word(1).String(), d)
		case name == "proxy_ssl_name" || name == "proxy_set_header" && strings.EqualFold(d.Word(1).String(), "host"):
			s.used = append(s.used, d.Words[len(d.Words)-1])
		case name == "server_name":
			s.served = append(s.served, d.From(1)...)
		case name == "server" && len(d.Words) > 1:
			s.upstreams = append(s.upstreams, d.Word(1))
		case strings.HasSuffix(name, "_pass") && !groups.Has(target.SplitURL(d.Word(1).String()).Hosts[0]):
			s.upstreams = append(s.upstreams, withoutRequest(d.From(1))...)
		case name == "set" && strings.Contains(d.Word(2).String(), "://"), name == "rewrite", name == "return":
			s.redirects = append(s.redirects, withoutRequest(d.From(2))...)
		case name == "add_header" || name == "more_set_headers":
			s.header(d.Words)
		}
	}
	s.take(r)
}

// mapping notes a line of a map from a request's variable to a value.
func (s *site) mapping(variable string, line directive.Directive) {
	switch variable {
	case "$host", "$http_host", "$server_name", "$ssl_preread_server_name":
		s.used = append(s.used, line.Word(0))
	case "$http_origin":
		s.allowed = append(s.allowed, line.Word(0))
	}
	s.redirects = append(s.redirects, line.From(1)...)
}

func readApache(r reader.Reader) {
	r.Format = "Apache"
	var s site
	for _, d := range directive.Parse(directive.Lines, r.Text) {
		switch d.Name() {
		case "define":
			r.Vars.SetText(d.Word(1).String(), d.Word(2).String())
		case "servername", "serveralias", "mdomain":
			s.served = append(s.served, d.From(1)...)
		case "proxypass", "proxypassmatch", "balancermember":
			for _, word := range d.From(1) {
				if strings.Contains(word.Text, "://") && !strings.HasPrefix(word.Text, "balancer:") {
					s.upstreams = append(s.upstreams, word)
				}
			}
		case "redirect", "redirectmatch", "redirectpermanent", "rewriterule":
			s.redirects = append(s.redirects, withoutRequest(d.From(2))...)
		case "header":
			s.header(d.Words)
		}
	}
	s.take(r)
}

// readHAProxy takes the hosts that a rule routes as used only: the same words also block a host.
func readHAProxy(r reader.Reader) error {
	var s site
	for _, d := range directive.Parse(directive.Lines, vars.Blank(r.Text)) {
		criterion := strings.ToLower(d.Word(2).String())
		switch {
		case d.Name() == "server" && len(d.Words) > 2:
			s.upstreams = append(s.upstreams, d.Word(2))
		case d.Name() == "acl" && table.MatchAny("hdr(host) hdr_dom(host) req.hdr(host) *_sni", criterion):
			s.used = append(s.used, d.From(3)...)
		}
	}
	s.take(r)
	return nil
}

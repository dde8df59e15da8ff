package formats

import (
	"strings"

	"trustmap/scanners/directive"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/vars"
)

func readCaddy(r reader.Reader) error {
	var s site
	directives := directive.Parse(directive.Lines, vars.Blank(withCaddyDefaults(r.Text)))
	for i, d := range directives {
		// A file with one site needs no braces, and a list of addresses goes on after a comma.
		isAddress := d.OpensBlock || i == 0 || strings.HasSuffix(d.Words[len(d.Words)-1].Text, ",")
		name := d.Name()
		switch {
		case name == "reverse_proxy" || name == "to" || name == "php_fastcgi" || name == "forward_auth":
			s.upstreams = append(s.upstreams, d.From(1)...)
		case name == "redir":
			s.redirects = append(s.redirects, withoutRequest(d.From(1))...)
		case d.Depth == 0 && isAddress && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "": // and so no directive
			s.served = append(s.served, d.Words...)
		default:
			s.header(d.Words)
		}
	}
	s.take(r)
	return nil
}

// withCaddyDefaults fills {$NAME:default} with its default, and makes {$NAME} unknown.
func withCaddyDefaults(text string) string {
	var filled strings.Builder
	for i, part := range strings.Split(text, "{$") {
		variable, rest, isClosed := strings.Cut(part, "}")
		if i == 0 || !isClosed {
			filled.WriteString(part)
			continue
		}
		_, fallback, ok := strings.Cut(variable, ":")
		if !ok {
			fallback = target.Unknown
		}
		filled.WriteString(fallback + rest)
	}
	return filled.String()
}

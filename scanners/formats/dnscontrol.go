package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var dnscontrol = &framework{rules: []rule{ignores("*")}, more: readZones}

// readZoneFile reads a file beside dnsconfig.js, if that is one which it can include.
func readZoneFile(r reader.Reader) error {
	if !table.MatchAny("*DnsProvider(* *CNAME(* *D_EXTEND(*", r.Text) {
		return nil
	}
	return dnscontrol.read(r)
}

func readZones(r reader.Reader, program *code.Program) {
	for _, call := range program.Calls {
		name := call.Node.Get("0")
		if call.Name != "d" && call.Name != "d_extend" || name == nil {
			continue
		}
		// After the mark stands the view of a split-horizon zone. One for the inside may shadow anybody's domain.
		zone, view, _ := strings.Cut(name.Text, "!")
		inZone := r
		if table.MatchAny("in* private* lan*", view) {
			inZone = asLetIn(r)
		} else if call.Name == "d" {
			r.Take(tree.Leaf("", zone, name.Line), reader.Zone, finding.Declares)
		}
		for _, record := range call.Parts {
			isProof := strings.Contains(record.Node.String("0"), "_") // for some service, which it points to
			if table.MatchAny("a aaaa cname alias r53_alias azure_alias", record.Name) && zone != "" && !isProof {
				takeRecord(inZone, zone, record.Node.Get("0"))
				takeRecordTarget(r, record.Node.Get("1"))
			}
		}
	}
}

// takeRecord reads the host that a record's label makes in a zone.
func takeRecord(r reader.Reader, zone string, labels *tree.Node) {
	for label := range labels.Scalars() {
		host := label.Text + "." + zone
		switch {
		case label.Text == "@":
			host = zone
		case label.Text == zone || strings.HasSuffix(strings.TrimSuffix(label.Text, "."), "."+zone):
			host = label.Text
		}
		r.Take(tree.Leaf("", host, label.Line), reader.Host, finding.Declares)
	}
}

// takeRecordTarget reads where a record points. Without a dot at its end, that is a name in the same zone.
func takeRecordTarget(r reader.Reader, targets *tree.Node) {
	for pointed := range targets.Scalars() {
		if strings.HasSuffix(pointed.Text, ".") {
			r.Take(pointed, reader.Host, finding.Uses)
		}
	}
}

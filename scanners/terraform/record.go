package terraform

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// mailAndProofs are what the records point to that only set up a vendor's mail, or prove that a domain is held.
const mailAndProofs = "*.outlook.com *.lync.com *.microsoftonline-p.net *.manage.microsoft.com enterpriseregistration.windows.net " +
	"*sendgrid.net *mailgun.org *.amazonses.com *dkim* *domainkey* *.dv.googlehosted.com verify.bing.com *.acm-validations.aws"

// readRecord reads a DNS record. Its name is the team's; what it points to, for mail above all, is often a vendor's.
func readRecord(r reader.Reader, record *tree.Node) {
	zone := ""
	for node := range record.All("zone_id", "zone", "zone_name", "managed_zone", "domain") {
		zone = max(zone, target.CleanHost(node.Text))
	}
	isService := slices.Contains([]string{"A", "AAAA", "CNAME", "ALIAS", ""}, record.String("type"))
	for value := range record.All("records", "record", "rrdatas", "value", "content") {
		isService = isService && !table.MatchAny(mailAndProofs, strings.TrimSuffix(value.Text, "."))
	}
	if name := record.Get("name"); name != nil && isService {
		host := strings.TrimSuffix(name.Text, ".")
		switch {
		case zone != "" && (host == "@" || host == ""):
			host = zone
		case zone != "" && !strings.HasSuffix("."+host, "."+zone) && host == name.Text:
			host += "." + zone
		case zone == "" && strings.Count(host, ".") < 2 && !table.MatchAny("*.com *.org *.net *.io *.gov *.edu", host):
			host = "" // relative to a zone that is not known, as api.dev is
		}
		r.Take(tree.Leaf("", host, name.Line), reader.Host, finding.Declares)
	}
	record.Children = nil
}

package terraform

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// What the providers call the parts of a DNS record.
const (
	recordNames      = "name subdomain subname hostname fqdn"
	recordTypes      = "type fieldtype record_type"
	recordZones      = "zone_id zone zone_name managed_zone domain domain_id dns_zone"
	recordValues     = "records record rrdatas value values content data target address"
	recordAttributes = recordNames + " " + recordTypes + " " + recordZones + " " + recordValues
)

// mailAndProofs are what the records point to that only set up a vendor's mail, or prove that a domain is held.
const mailAndProofs = "*.outlook.com *.lync.com *.microsoftonline-p.net *.manage.microsoft.com " +
	"enterpriseregistration.windows.net *sendgrid.net *mailgun.org " +
	"*.amazonses.com *dkim* *domainkey* *.dv.googlehosted.com verify.bing.com *.acm-validations.aws"

func isRecordType(blockType string) bool {
	isResource := !strings.Contains(blockType, ".")
	return isResource && table.MatchAny("*_record *_domain_records *_record_set *_recordset* *_rrset", blockType)
}

// readRecord reads a DNS record. Its name is the team's; what it points to, for mail above all, is often a vendor's.
func readRecord(r reader.Reader, record view, blockType string) {
	name, zone := record.first(recordNames), record.first(recordZones)
	if name == nil && zone != nil {
		readRecordsIn(r, record, zone, blockType)
	}
	if name == nil || !isService(record, blockType) {
		return
	}
	party := max(record.parties[name], record.parties[zone])
	host := tree.Leaf("", recordHost(name.Text, zone.String()), name.Line)
	withParty(r, party).Take(host, reader.Host, finding.Declares)

	// A tenant of a known platform may be where the team runs the service.
	for value := range record.All(strings.Fields(recordValues)...) {
		tenant := target.FromHost(value.Text, "")
		if !tenant.Valid() || tenant.Identity().Platform == nil || tenant.Refusal() != "" {
			continue
		}
		role := finding.Fetches
		if tenant.Identity().Platform.Hosting {
			role = finding.Uses
		}
		withParty(r, record.parties[value]).Found(tenant, role, value.Line)
	}
}

// readRecordsIn reads a resource that holds all the records of a zone, each in a block.
func readRecordsIn(r reader.Reader, all view, zone *tree.Node, blockType string) {
	for record := range all.All("record", "records") {
		if record.Get("name") != nil || record.Get("hostname") != nil {
			record.Children = append(record.Children, zone)
			readRecord(r, view{record, all.parties}, blockType)
		}
	}
}

// isService reports whether a record leads to something that can be connected to.
func isService(record view, blockType string) bool {
	if table.MatchAny("*_txt_record* *_mx_record* *_ns_record* *_caa_record *_srv_record* *_ptr_record", blockType) {
		return false
	}
	kind := record.first(recordTypes)
	if kind != nil && !table.MatchAny("A AAAA CNAME ALIAS", strings.ToUpper(kind.Text)) {
		return false
	}
	for value := range record.All(strings.Fields(recordValues)...) {
		if table.MatchAny(mailAndProofs, strings.TrimSuffix(value.Text, ".")) {
			return false
		}
	}
	return true
}

// recordHost completes a record's name with its zone. It returns "" where the name may be relative to an unknown one.
func recordHost(name, zone string) string {
	host, isAbsolute := strings.CutSuffix(name, ".")
	zone = target.CleanHost(zone)
	switch {
	case isAbsolute:
		return host
	case zone == "" && looksComplete(host):
		return host
	case zone == "":
		return ""
	case host == "@" || host == "":
		return zone
	case strings.HasSuffix("."+strings.ToLower(host), "."+zone):
		return host
	}
	return host + "." + zone
}

// looksComplete tells api.acme.com from api.dev, whose last label is a top-level domain too.
func looksComplete(host string) bool {
	if table.MatchAny("*.com *.org *.net *.io *.gov *.edu", host) {
		return true
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return strings.Count(host, ".") >= 2 && finding.EnvironmentNamed(last) == ""
}

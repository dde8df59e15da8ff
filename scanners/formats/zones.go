package formats

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// readZone reads the hosts in a zone file of BIND, NSD or CoreDNS. The file does not say whether its zone is public, and
// one for the inside may shadow anybody's domain. So only a record with a public address declares its host.
func readZone(r reader.Reader) error {
	zone := strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(reader.Base(r.Path), ".zone"), ".db"), "db.")
	for i, line := range strings.Split(r.Text, "\n") {
		fields := strings.Fields(table.Before(line, ";"))
		if len(fields) < 2 || line[0] == ' ' || line[0] == '\t' { // such a record has the name of the one before it
			continue
		}
		if fields[0] == "$ORIGIN" {
			zone = originOf(fields[1], zone)
		} else if strings.HasSuffix(fields[0], ".") && slices.Contains(fields, "SOA") {
			zone = originOf(fields[0], zone)
		}
		isAddress := slices.ContainsFunc(fields[1:len(fields)-1], isAddressType)
		isForeign := strings.HasSuffix(fields[0], ".") && !strings.HasSuffix("."+fields[0], "."+zone+".")
		if isAddress && !isForeign && strings.Contains(zone, ".") && !strings.Contains(line, `"`) {
			takeZoneRecord(r, zone, tree.Leaf("", fields[0], i+1), fields[len(fields)-1])
		}
	}
	return nil
}

// mayBeZone recognises a file that has only its zone's name, in a name server's folder.
func mayBeZone(folders, name string) bool {
	return table.MatchAny("*/zones/ */zone/ */zonefiles/ */dns/ */bind/ */coredns/ */nsd/ */knot/", folders) &&
		target.FromHost(strings.TrimSuffix(name, ".db"), "").Valid()
}

// readNamedZone reads such a file if it starts a zone.
func readNamedZone(r reader.Reader) error {
	if !strings.Contains(r.Text, "SOA") {
		return nil
	}
	return readZone(r)
}

func originOf(name, earlier string) string {
	if absolute, ok := strings.CutSuffix(name, "."); ok {
		return absolute
	}
	return name + "." + earlier
}

func isAddressType(kind string) bool {
	return table.MatchAny("A AAAA CNAME ALIAS", strings.ToUpper(kind))
}

func takeZoneRecord(r reader.Reader, zone string, label *tree.Node, value string) {
	isProof := strings.Contains(label.Text, "_") // for some service
	isBlocked := value == "*." || table.MatchAny(". rpz-* 0.0.0.0 127.0.0.* :: ::1", value)
	if isProof || isBlocked {
		return
	}
	address, err := netip.ParseAddr(value)
	if err != nil || !address.IsGlobalUnicast() || address.IsPrivate() {
		r = r.AtMost(finding.Uses)
	}
	takeRecord(r, zone, label)

	// A tenant of a hosting platform is where the service runs. Without a dot at its end, a name lies in the same zone.
	if strings.HasSuffix(value, ".") && isHosted(target.FromHost(value, "")) {
		r.Take(tree.Leaf("", value, label.Line), reader.Host, finding.Uses)
	}
}

func isHosted(host target.Target) bool {
	return host.Valid() && host.Identity().Platform != nil && host.Identity().Platform.Hosting
}

// octoDNSZone returns the zone after which a file of octoDNS is named, or "" for another document.
func octoDNSZone(r reader.Reader, document *tree.Node) string {
	zone := strings.TrimSuffix(strings.TrimSuffix(path.Base(r.Path), path.Ext(r.Path)), ".")
	if !strings.Contains(zone, ".") {
		return ""
	}
	for record := range document.All("*") {
		if isAddressType(record.String("type")) && (record.Get("value") != nil || record.Get("values") != nil) {
			return zone
		}
	}
	return ""
}

// readOctoDNS reads the records under each label. The zone's own has an empty one.
func readOctoDNS(r reader.Reader, document *tree.Node) {
	zone := octoDNSZone(r, document)
	for _, label := range document.Children {
		records := []*tree.Node{label}
		if label.Kind == tree.List {
			records = label.Children
		}
		name := tree.Leaf("", cmp.Or(label.Key, "@"), label.Line)
		for _, record := range records {
			for value := range record.All("value", "values") {
				if isAddressType(record.String("type")) {
					takeZoneRecord(r, zone, name, value.Text)
				}
			}
		}
	}
}

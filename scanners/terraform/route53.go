package terraform

import (
	"cmp"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// route53Modules make a resource of each entry of their zones and their records.
const route53Modules = "module.terraform-aws-modules/route53/aws* module.*/terraform-aws-route53.git*"

// readRoute53Module reads those entries as the resources that they become.
func (s *scope) readRoute53Module(r reader.Reader, b *block, v view) {
	for zone := range v.All("zones/*") {
		name := cmp.Or(zone.Get("domain_name"), tree.Leaf("", zone.Key, zone.Line))
		zone.Remove("domain_name")
		add(zone, "name", name)
		s.readView(r, b, "aws_route53_zone", view{zone, v.parties})
	}
	zoneName := v.first("zone_name name")
	for _, record := range v.Get("records").Items() {
		if zoneName == nil || record.Kind != tree.Map {
			continue
		}
		full := record.Get("full_name")
		if full != nil || record.String("full_name_override") == "true" {
			name := cmp.Or(full, record.Get("name"))
			record.Children = append([]*tree.Node{tree.Leaf("name", name.String()+".", record.Line)}, record.Children...)
		}
		if record.Get("name") == nil {
			add(record, "name", tree.Leaf("", record.Key, record.Line))
		}
		zone := zoneName.Under("zone_id")
		v.setParty(zone, v.parties[zoneName])
		record.Children = append(record.Children, zone)
		readRecord(r, view{record, v.parties}, "aws_route53_record")
	}
	v.Remove("zones", "records")
}

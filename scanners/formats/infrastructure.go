package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/terraform"
	"trustmap/scanners/tree"
)

// infrastructure is CDK, CDK for Terraform, Pulumi, SST and troposphere, in any of their languages.
var infrastructure = &framework{
	rules: []rule{
		declares("**/env/account **/Environment/account **/providers/aws/allowedAccountIds", reader.AWSAccount),
		declares("**/transform/bucket/bucket", s3),
	},
	silent:  graphs,
	setting: projectSetting,
	more: func(r reader.Reader, program *code.Program) {
		takeGrantees(r, program)
		for _, call := range program.Calls {
			inStage := r.In(string(call.Environment)).In(call.Node.String("stage"))
			readAliasRecord(inStage, call)
			readConstruct(inStage, call.Name, call.Node)
		}
	},
}

// graphs are the constructs of monitoring, which are the bulk of many programs and are made in loops.
const graphs = "metric metric_* mathexpression alarm *widget cfndashboard"

// readInfrastructure reads the source files of such a project that use its library or hold its constants.
func readInfrastructure(r reader.Reader) error {
	if usesInfrastructure(r.Text) {
		return infrastructure.read(r)
	}
	stem := strings.TrimSuffix(reader.Base(r.Path), path.Ext(r.Path))
	isConstants := table.MatchAny("*config *constants *accounts *environments *stages dns domain domains", stem)
	if isConstants && !strings.Contains("/"+r.Path, "/src/") {
		return infrastructure.read(r)
	}
	return nil
}

func usesInfrastructure(text string) bool {
	return containsAny(text, "cdk", "CDK", "ulumi", "sst.", "sst/", "$app.", "troposphere")
}

// construct says what some options of a constructor or a function are.
type construct struct {
	names string // patterns for the call's name, with a dot before it, no underscores, and no New of Go
	rule  rule
}

// constructs are tried in order, and the first that fits a call reads it.
var constructs = []construct{
	{"*.frombucketname *.frombucketarn", uses("2 bucket_name", s3)},
	{"*.r2bucket", declares("name", reader.Bucket("r2"))},
	{"*gcp.storage.bucket .storage.bucket *.storagebucket", declares("name", reader.Bucket("gs"))},
	{"*s3.bucket *s3.bucketv2 .bucket .bucketv2 *.cfnbucket *.s3bucket", declares("bucketName bucket_name bucket", s3)},
	{"*.s3backend", declares("bucket", s3)},
	{"*.gcsbackend", declares("bucket", reader.Bucket("gs"))},
	{"*.storageaccount *storage.account", declares("accountName account_name name", reader.Bucket("az"))},
	{"*containerregistry.registry", declares("registryName registry_name name", reader.NameOn("azurecr.io"))},
	{"*keyvault.vault *keyvault.keyvault", declares("vaultName vault_name name", reader.NameOn("vault.azure.net"))},
	{"*.privatehostedzone *.privatednsnamespace", uses("zoneName zone_name name", reader.Host)},
	{"*.hostedzone *.publichostedzone", declares("zoneName zone_name name", reader.Zone)},
	{"*route53.zone *.route53zone *cloudflare.zone", declares("name zone", reader.Zone)},
	{"*dns.managedzone", declares("dnsName dns_name", reader.Zone)},
	// A zone can be looked up only in the account that the program deploys with.
	{"*hostedzone.fromlookup *hostedzone.from*attributes", declares("domainName domain_name zoneName zone_name", reader.Host)},
	{"*route53.getzone* *cloudflare.getzone*", declares("name", reader.Host)},
	{"*cloudfront.distribution", declares("aliases "+servedOptions, reader.Host)},
	{"*.managedsslcertificate", declares("managed/domains", reader.Host)},
	{"*cloudrun.domainmapping", declares("name", reader.Host)},
	{"*aws.provider *.awsprovider", declares("allowedAccountIds allowed_account_ids assumeRole/roleArn", reader.AWSAccount)},
	{"*gcp.provider *.googleprovider", declares("project", reader.GCPProject)},
	{"*.accountprincipal *.arnprincipal", uses("0", reader.AWSAccount)},
	{"*.fromrolearn *.fromcertificatearn *.fromsecretcompletearn *.fromkeyarn", uses("2", reader.AWSAccount)},
	{"*.fromregistry", fetches("0", reader.Image)},
	{"*.httporigin", uses("0", reader.Host)},
	{"*docker.image", publishes("imageName image_name", reader.QualifiedImage)},
}

// The options that name what a construct serves, and the constructs in which they name something else.
const (
	servedOptions = "domainName domainNames domain_name domain_names domainName/domainName subjectAlternativeNames " +
		"subject_alternative_names customDomain customDomain/domainName customDomain/domainAlias"
	servedBySST = "domain domain/name domain/aliases domain/redirects"
	notServing  = "*origin* *.from* *.get* *lookup* *record *resolver* *dhcp* *firewall* *target *directory* *.import*"
)

var constructSpelling = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("_", "", ".new", ".") })

func readConstruct(r reader.Reader, name string, options *tree.Node) {
	name = constructSpelling().Replace("." + name)
	for _, c := range constructs {
		if table.MatchAny(c.names, name) {
			withTraits(r, name, options).Walk(options, c.rule)
			r.Mark(options, reader.Ignored, 0)
			return
		}
	}
	switch {
	case table.MatchAny("*route53.record *.route53record *cloudflare.record *cloudflare.dnsrecord *dns.recordset", name):
		readRecords(r, options.Get("name"), options)
		r.Mark(options, reader.Anything, finding.Uses)
	case table.MatchAny(notServing, name):
		r.Mark(options, reader.Anything, finding.Uses)
	case strings.HasPrefix(name, ".sst."):
		markServed(r, options, servedBySST+" "+servedOptions)
	case strings.HasPrefix(name, ".gcp.") && !strings.Contains(name, "iam"):
		r.Apply(options, declares("project", reader.GCPProject))
	default:
		markServed(r, options, servedOptions)
	}
}

// readAliasRecord reads CDK's records, whose names lie in the zone that they are given.
func readAliasRecord(r reader.Reader, call *code.Call) {
	if !table.MatchAny("*.arecord *.aaaarecord *.cnamerecord", "."+call.Name) {
		return
	}
	record := mapNode("", tree.Leaf("value", call.Node.String("domainName")+call.Node.String("domain_name"), 0))
	for _, zone := range call.Parts {
		if !strings.Contains(strings.ReplaceAll(zone.Name, "_", ""), "hostedzone") {
			continue
		}
		r = withTraits(r, "."+zone.Name, zone.Node)
		names := slices.Collect(zone.Node.All("zoneName", "zone_name", "domainName", "domain_name"))
		if len(names) == 1 { // with more, it is not known which goes with which label
			record.Children = append(record.Children, names[0].Under("zone"))
		}
	}
	readRecords(r, cmp.Or(call.Node.Get("recordName"), call.Node.Get("record_name")), record)
}

// readRecords reads a record with each name that it can have.
func readRecords(r reader.Reader, names, options *tree.Node) {
	for name := range names.Scalars() {
		terraform.ReadRecord(r.In(name.Key), overlaid(options, mapNode("", name.Under("name"))))
	}
}

// withTraits returns the reader for what a construct's name and its other options say of it.
func withTraits(r reader.Reader, name string, options *tree.Node) reader.Reader {
	said := func(keys string) string {
		for option := range options.All(strings.Fields(keys)...) {
			return strings.ToLower(option.Text) + " "
		}
		return ""
	}
	isPrivateZone := said("vpcs vpc") != "" || said("privateZone private_zone") == "true " || said("visibility") == "private "
	isWebsite := said("websiteIndexDocument website_index_document website") != ""
	switch {
	case isPrivateZone || table.MatchAny("*.private* *principal", name):
		return asLetIn(r)
	case said("skipPush skip_push") == "true ":
		return r.AtMost(finding.Mentions)
	case isWebsite || said("publicReadAccess public_read_access") == "true " || strings.HasPrefix(said("acl"), "public"):
		return asPublic(r)
	}
	return r.With(func(d *finding.Detail) { d.State = strings.HasSuffix(name, "backend") })
}

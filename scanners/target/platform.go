package target

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

//go:embed platforms.txt
var platformTable string

var (
	sharedHosts      = table.Section(platformTable, "shared")
	reservedLabels   = table.Section(platformTable, "reserved")
	reservedPaths    = table.Section(platformTable, "reserved path")
	sharedFolders    = table.Section(platformTable, "shared folder")
	blanks           = table.Section(platformTable, "blank")
	dropSites        = table.Section(platformTable, "drop")
	metadataHosts    = table.Section(platformTable, "metadata")
	internalSuffixes = table.Section(platformTable, "internal")
	umbrellas        = table.Section(platformTable, "umbrella")
	localSuffixes    = table.Section(platformTable, "local")
)

// Platform is a service with many tenants.
type Platform struct {
	Kind     Kind
	Private  bool   // a tenant's endpoint needs an account
	Openable bool   // a tenant can let anyone fetch from it all the same
	Images   bool   // a registry of container images
	Hosting  bool   // anyone can run an application on it
	OfCloud  bool   // its hosts are the addresses that a cloud gives out
	Product  string // the product's name, where an entry gives it

	labels  []string // the pattern's host, without the tenant
	inPath  bool     // the tenant is the first part of the path
	folders []string // one of these stands in the path before the tenant
	ending  string   // the labels after the last * or @
	knownAs string   // the host by which it is named, if it has several
	scheme  string   // of its buckets
	otherS3 bool     // its buckets have S3's syntax and are not on AWS
}

var sections = map[string]Platform{
	"forge":            {Kind: SourceControl},
	"images":           {Kind: Registry, Images: true},
	"private images":   {Kind: Registry, Images: true, Private: true},
	"openable images":  {Kind: Registry, Images: true, Private: true, Openable: true},
	"packages":         {Kind: Registry},
	"private packages": {Kind: Registry, Private: true},
	"private":          {Kind: Domain, Private: true},
	"hosting":          {Kind: Domain, Hosting: true},
	"cloud hosting":    {Kind: Domain, Hosting: true, OfCloud: true},
	"service":          {Kind: Domain},
	"bucket":           {Kind: Bucket},
	"other s3":         {Kind: Bucket, scheme: "s3", otherS3: true},
}

// platforms holds the patterns by their last two labels.
var platforms = sync.OnceValue(func() map[string][]*Platform {
	index := map[string][]*Platform{}
	for row := range table.Rows(platformTable) {
		platform, ok := sections[row.Section]
		if !ok {
			continue
		}
		platform.readRow(row)
		key := lastTwoLabels(platform.ending)
		index[key] = append(index[key], &platform)
	}
	return index
})

func (p *Platform) readRow(row table.Row) {
	host, path, inPath := strings.Cut(strings.TrimPrefix(row.Word, "@."), "/")
	p.labels = strings.Split(host, ".")
	p.inPath = inPath
	if folders, ok := strings.CutSuffix(path, "/@"); ok {
		p.folders = strings.Split(strings.Trim(folders, "{}"), ",")
	}
	p.ending = host
	star := strings.LastIndexByte(host, '*')
	if star >= 0 {
		_, p.ending, _ = strings.Cut(host[star:], ".")
	}
	switch row.Section {
	case "forge", "images":
		p.knownAs = row.Value
	case "bucket":
		p.scheme = row.Value
	default:
		p.Product = row.Value
	}
}

func lastTwoLabels(host string) string {
	last := max(strings.LastIndexByte(host, '.'), 0)
	return host[strings.LastIndexByte(host[:last], '.')+1:]
}

// lookup finds the platform that a host belongs to. The tenant is empty where it stands in the path, or is missing.
func lookup(host string) (platform *Platform, tenant string) {
	candidates := platforms()[lastTwoLabels(host)]
	if candidates == nil {
		return nil, ""
	}
	labels := strings.Split(host, ".")
	for _, candidate := range candidates {
		extra := len(labels) - len(candidate.labels)
		if !candidate.allowsInFront(extra) || !slices.EqualFunc(candidate.labels, labels[extra:], table.Match) {
			continue
		}
		if extra == 1 && candidate.Kind != Bucket && isReserved(labels[0]) {
			return candidate, ""
		}
		return candidate, strings.Join(labels[:extra], ".")
	}
	return nil, ""
}

// allowsInFront reports whether a host of the platform can have so many labels in front of its pattern.
func (p *Platform) allowsInFront(labels int) bool {
	switch {
	case p.inPath:
		return labels == 0
	case p.Kind == Bucket:
		return labels > 0 // another pattern may have the same host with the bucket in its path
	}
	return labels >= 0
}

// tenantInPath returns the tenant that a path starts with, or else the shared host.
func (p *Platform) tenantInPath(host, path string) Target {
	written, folder := p.cutTenant(host, path)
	tenant := lower(written)
	if p.Kind == Bucket {
		return p.bucketInPath(host, tenant)
	}
	host = cmp.Or(p.knownAs, host)
	tenant = strings.TrimPrefix(tenant, "@")
	if !IsLabel(tenant) || reservedPaths().Has(tenant) || secret.InName(host+"/"+written) {
		return named(Domain, host)
	}
	return named(p.Kind, host+"/"+folder+tenant)
}

// cutTenant returns the tenant as it is written, and the folder before it, with its slash.
func (p *Platform) cutTenant(host, path string) (tenant, folder string) {
	path = strings.TrimLeft(table.Before(path, "?#:"), "/")
	if strings.Contains(host, "ssh.") {
		path = strings.TrimPrefix(path, "v3/")
	}
	if p.Images {
		path = strings.TrimPrefix(path, "v2/")
	}
	first, rest, _ := strings.Cut(path, "/")
	switch {
	case slices.Contains(p.folders, first):
		return table.Before(rest, "/"), first + "/"
	case p.folders != nil:
		return "", ""
	case secret.IsFeedToken(host, first):
		return table.Before(rest, "/"), ""
	}
	return first, ""
}

func (p *Platform) bucketInPath(host, name string) Target {
	bucket := NewBucket(p.scheme, name)
	isAPI := name == "storage" || name == "upload" || name == "download"
	if isAPI || !bucket.Valid() {
		return named(Domain, host)
	}
	return bucket
}

func isReserved(label string) bool {
	for pattern := range reservedLabels() {
		if table.Match(pattern, label) {
			return true
		}
	}
	return false
}

// isShared reports whether a host, taken without a path, serves all of a platform's tenants.
func isShared(host string) bool {
	platform, tenant := lookup(host)
	if platform != nil {
		return tenant == ""
	}
	return sharedHosts().HasDomain(host) || slices.ContainsFunc(platforms()[lastTwoLabels(host)], func(p *Platform) bool {
		return !p.inPath && (host == p.ending || strings.HasSuffix(host, "."+p.ending))
	})
}

// hasTenantsBelow reports whether a platform's tenants lie under the domain, as they do under amazonaws.com.
func hasTenantsBelow(domain string) bool {
	return slices.ContainsFunc(platforms()[lastTwoLabels(domain)], func(p *Platform) bool {
		return p.ending == domain || !p.inPath && strings.HasSuffix(p.ending, "."+domain)
	})
}

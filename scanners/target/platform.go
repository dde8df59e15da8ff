package target

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
)

//go:embed platforms.txt
var platformTable string

var (
	sharedHosts      = table.Section(platformTable, "shared")
	reservedLabels   = table.Section(platformTable, "reserved")
	reservedPaths    = table.Section(platformTable, "reserved path")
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
		host, inPath := strings.CutSuffix(strings.TrimPrefix(row.Word, "@."), "/@")
		platform.labels, platform.inPath, platform.ending = strings.Split(host, "."), inPath, host
		if star := strings.LastIndexByte(host, '*'); star >= 0 {
			_, platform.ending, _ = strings.Cut(host[star:], ".")
		}
		switch row.Section {
		case "forge", "images":
			platform.knownAs = row.Value
		case "bucket":
			platform.scheme = row.Value
		default:
			platform.Product = row.Value
		}
		index[lastTwoLabels(host)] = append(index[lastTwoLabels(host)], &platform)
	}
	return index
})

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
		if extra < 0 || (extra > 0 && candidate.inPath) || !slices.EqualFunc(candidate.labels, labels[extra:], table.Match) {
			continue
		}
		if extra == 0 && !candidate.inPath && candidate.Kind == Bucket {
			continue // the same host may take the bucket in its path
		}
		if extra == 1 && candidate.Kind != Bucket && isReserved(labels[0]) {
			return candidate, ""
		}
		return candidate, strings.Join(labels[:extra], ".")
	}
	return nil, ""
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
	if platform, tenant := lookup(host); platform != nil {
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

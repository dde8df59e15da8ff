package reader

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// WithEndpoint returns a reader whose S3 buckets are on the service at an address. An address that is local, or
// cannot be resolved, makes them mere mentions: on AWS their names may be a stranger's.
func (r Reader) WithEndpoint(address string) Reader {
	if address == "" {
		return r
	}
	address, _ = r.Vars.One(address)
	host := target.SplitURL(address).Hosts[0]
	switch {
	case strings.HasSuffix(host, ".amazonaws.com"):
		r.endpoint = ""
	case strings.HasSuffix(host, r2Host):
		r.endpoint = r2Host
	case isService(target.FromHost(host, "")):
		r.endpoint = target.CleanHost(host)
	default:
		r.endpoint = target.Unknown
	}
	return r
}

func isService(t target.Target) bool {
	if !t.Valid() || t.IsLocal() || t.IsWildcard() {
		return false
	}
	return t.Refusal() == "" || t.Refusal() == target.SharedHost
}

// moveToEndpoint puts the bucket of a finding on the S3 service that is in use.
func (r *Reader) moveToEndpoint(f *finding.Finding) {
	if r.endpoint == "" || f.Scheme() != "s3" && f.Scheme() != target.AnyScheme {
		return
	}
	scheme := "s3"
	switch r.endpoint {
	case r2Host:
		scheme = "r2"
	case "storage.googleapis.com":
		scheme = "gs"
	case target.Unknown:
		scheme, f.Role = f.Scheme(), finding.Mentions
	default:
		f.Endpoint = r.endpoint
	}
	f.Target = target.NewBucket(scheme, f.ID())
}

const r2Host = ".r2.cloudflarestorage.com"

func (r Reader) withEndpointIn(entries []Entry) Reader {
	for _, entry := range entries {
		if entry.Kind == tree.List || !keys.IsEndpoint(entry.Name) {
			continue
		}
		if entry.Kind == tree.Map {
			entry.Node = entry.Get("s3")
		}
		r = r.WithEndpoint(entry.String())
	}
	return r
}

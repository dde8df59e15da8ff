package reader

import (
	"strings"

	"trustmap/internal/table"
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
	switch endpoint := target.FromHost(host, ""); {
	case strings.HasSuffix(host, ".amazonaws.com") || address == "":
		r.endpoint = ""
	case strings.HasSuffix(host, r2Host):
		r.endpoint = r2Host
	case !endpoint.Valid() || endpoint.IsLocal() || endpoint.IsWildcard() || endpoint.Refusal() != "" && endpoint.Refusal() != target.SharedHost:
		r.endpoint = target.Unknown
	default:
		r.endpoint = target.CleanHost(host)
	}
	return r
}

const r2Host = ".r2.cloudflarestorage.com"

func (r Reader) withEndpointIn(entries []Entry) Reader {
	for _, entry := range entries {
		if len(entry.Name) < 5 || entry.Kind == tree.List {
			continue
		}
		if name := strings.ToLower(entry.Name); (strings.Contains(name, "endpoint") || strings.Contains(name, "s3") || strings.Contains(name, "object")) && isEndpointKey(name) {
			if entry.Kind == tree.Map {
				entry.Node = entry.Get("s3")
			}
			r = r.WithEndpoint(entry.String())
		}
	}
	return r
}

func isEndpointKey(name string) bool {
	name = strings.Join(table.Split(name), "")
	return table.MatchAny("endpoint endpoints endpointurl regionendpoint s3url awsendpoint awsendpointurl awsendpointurls3 "+
		"*s3*endpoint *s3*endpointurl *storageendpoint *storageendpointurl *bucketendpoint minioendpoint *r2endpoint *spacesendpoint "+
		"*objectstoreserver *objectstorehost *objectstoreurl *objectstoreendpoint", name)
}

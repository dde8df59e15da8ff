package formats

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readDVC reads the remotes in which DVC keeps a project's data. One that is read over HTTP or without credentials may be
// anybody's.
func readDVC(r reader.Reader) error {
	return each(r, tree.INI, func(config *tree.Node) {
		for _, remote := range config.Items() {
			url, role := remote.Get("url"), finding.Declares
			if strings.EqualFold(remote.String("allow_anonymous_login"), "true") {
				role = finding.Fetches
			}
			inRemote := r.WithEndpoint(remote.String("endpointurl"))
			if reader.PartyOf(remote.Key) == finding.OtherParty {
				inRemote = asOtherParty(inRemote)
			}
			switch scheme, _, _ := strings.Cut(url.String(), "://"); scheme {
			case "s3", "gs":
				inRemote.Take(url, reader.BucketURL, role)
			case "azure": // the URL names only a container
				inRemote.Take(remote.Get("account_name"), reader.Bucket("az"), role)
			case "ssh":
				inRemote.Take(url, reader.Host, role)
			case "http", "https", "webdav", "webdavs", "hdfs":
				inRemote.Take(url, reader.Host, finding.Uses)
			}
			r.Take(remote.Get("endpointurl"), reader.HostURL, finding.Uses)
		}
	})
}

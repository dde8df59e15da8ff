package target

import (
	"strings"

	"trustmap/internal/table"
)

// URL is an address without its credentials.
type URL struct {
	Scheme string
	Hosts  []string // a connection string may list several; each may have a port
	Path   string
}

// SplitURL takes scheme://user:password@host,host/path apart. It is more lenient than net/url, which rejects host
// lists, unresolved variables and the unescaped passwords that people write.
func SplitURL(text string) URL {
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok {
		scheme, rest = "", text
	}
	scheme = lower(scheme[strings.LastIndexAny(scheme, "+:")+1:])
	rest = withoutCredentials(rest)
	hosts := table.Before(rest, hostEnds)
	return URL{scheme, strings.Split(hosts, ","), strings.TrimPrefix(rest[len(hosts):], "/")}
}

// hostEnds are the marks that end the hosts of a URL.
const hostEnds = `/?#;\`

// withoutCredentials also allows for a password that holds a separator, as in user:pass/word@host. An @ after a
// sound host ends no password if it is in a query, or if no host follows it, as in host:5000/image@sha256:...
func withoutCredentials(rest string) string {
	end := len(table.Before(rest, hostEnds))
	at := strings.LastIndexByte(rest, '@')
	plain := rest[strings.LastIndexByte(rest[:end], '@')+1:]
	switch {
	case at < end || !strings.Contains(rest[:end], ":"):
		return plain
	case !startsWithHost(plain):
		return rest[at+1:]
	case !startsWithHost(rest[at+1:]):
		return plain
	case !strings.Contains(rest[end:at], "="):
		return rest[at+1:]
	case plain != rest || strings.Contains(rest[at:], "/"):
		return "" // either the first host is part of the password, or the second is part of a query
	}
	return plain
}

func startsWithHost(text string) bool {
	return CleanHost(table.Before(text, hostEnds+",")) != ""
}

var bucketSchemes = map[string]string{"s3": "s3", "s3a": "s3", "s3n": "s3", "gs": "gs", "gcs": "gs", "r2": "r2", "az": "az"}

// Targets returns what each of the URL's hosts stands for.
func (u URL) Targets() []Target {
	var targets []Target
	for _, host := range u.Hosts {
		t := FromHost(host, u.Path)
		if scheme, ok := bucketSchemes[u.Scheme]; ok && t.Kind != Bucket {
			t = NewBucket(scheme, host)
		}
		switch u.Scheme {
		case "oci", "docker":
			t = t.AsRegistry()
		case "file", "fileb", "classpath", "unix", "op", "vault", "secret", "android-app", "chrome-extension", "spiffe":
			continue
		}
		if t.Valid() {
			targets = append(targets, t)
		}
	}
	return targets
}

// FromURL returns the first target in a URL, or in a host and path without a scheme.
func FromURL(text string) Target {
	targets := SplitURL(text).Targets()
	if len(targets) > 0 {
		return targets[0]
	}
	return Target{}
}

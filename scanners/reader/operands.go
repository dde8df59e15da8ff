package reader

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// The shapes that only the operands of commands have.
var (
	// gitURL leaves out the names of remotes and folders.
	gitURL = Git.onlyWith(":")
	// sshHost is [user@]host, with or without a path.
	sshHost = Shape{single: true, parse: parseSSHHost}
	// sshPath is [user@]host:path. The other operands of a copy are local.
	sshPath = sshHost.onlyWith(":")
	// sshTunnel is [address:]port:host:port.
	sshTunnel = Shape{single: true, parse: func(text string) target.Target {
		fields := strings.Split(text, ":")
		return target.FromHost(fields[max(len(fields)-2, 0)], "")
	}}
	// mavenRepository is id::url or id::layout::url.
	mavenRepository = Shape{parse: func(text string) target.Target {
		fields := strings.Split(text, "::")
		return Packages.parse(fields[len(fields)-1])
	}}
	// hostWithoutScheme is a URL as curl and wget also take it: api.acme.com/health.
	hostWithoutScheme = Shape{parse: func(text string) target.Target {
		host := table.Before(text, "/:?")
		if address := target.FromHost(host, ""); address.IsAddress() {
			return address
		}
		if strings.Contains(text, "://") || !endsLikeHost(host) {
			return target.Target{}
		}
		return parseHost(text)
	}}
	// cdkEnvironment is aws://ACCOUNT/REGION.
	cdkEnvironment = Shape{parse: func(text string) target.Target {
		return target.AWSAccount(table.Before(strings.TrimPrefix(text, "aws://"), "/"))
	}}
	// rcloneRemote is REMOTE:bucket/path.
	rcloneRemote = bucketAfterAlias(":")
	// minioAlias is ALIAS/bucket/path.
	minioAlias = bucketAfterAlias("/")
	// githubAPIPath is repos/owner/... or orgs/owner/....
	githubAPIPath = Shape{single: true, parse: func(text string) target.Target {
		collection, rest, _ := strings.Cut(strings.TrimPrefix(text, "/"), "/")
		if collection != "repos" && collection != "orgs" {
			return target.Target{}
		}
		return repositoryOn("github.com").parse(table.Before(rest, "/?") + "/" + target.Unknown)
	}}
)

func parseSSHHost(text string) target.Target {
	if strings.Contains(text, "://") {
		return target.FromURL(text)
	}
	login := table.Before(text, ":")
	if strings.Contains(login, "/") { // a local file with a colon in its name
		return target.Target{}
	}
	return target.FromHost(login[strings.LastIndexByte(login, '@')+1:], "")
}

// bucketAfterAlias reads a bucket on a service that the user's own configuration names. Only an alias that is the name
// of a cloud says where the bucket is.
func bucketAfterAlias(separator string) Shape {
	return Shape{single: true, parse: func(text string) target.Target {
		alias, path, _ := strings.Cut(strings.TrimPrefix(text, ":"), separator)
		switch strings.ToLower(alias) {
		case "s3", "aws":
			return Bucket("s3").parse(path)
		case "gs", "gcs":
			return Bucket("gs").parse(path)
		case "r2":
			return Bucket("r2").parse(path)
		}
		return target.Target{}
	}}
}

// repositoryOn is a repository as the command of a forge takes it: a URL, HOST/OWNER/NAME, or OWNER/NAME on that forge.
func repositoryOn(forge string) Shape {
	return Shape{single: true, parse: func(text string) target.Target {
		owner, _, hasName := strings.Cut(text, "/")
		switch {
		case !hasName:
			return target.Target{}
		case strings.Contains(owner, ":"):
			return target.FromGit(text).Org
		case strings.Contains(owner, "."):
			return target.FromGit("https://" + text).Org
		case !target.IsLabel(strings.ToLower(owner)):
			return target.Target{}
		}
		return target.FromHost(forge, owner)
	}}
}

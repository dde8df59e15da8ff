package formats

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// Hosting platforms whose files need nothing but rules.
var (
	fly = []rule{declares("app", reader.NameOn("fly.dev"))}

	vercel = []rule{declares("alias", reader.Host), mentions("redirects"), ignores("headers")}

	netlify = []rule{declares("redirects/from", reader.HostURL), fetches("redirects/to", reader.Anything), ignores("headers")}

	heroku = []rule{mentions("repository website success_url"), fetches("buildpacks", reader.Anything)}

	firebase = []rule{
		declares("projects/*", reader.GCPProject),
		declares("hosting/site targets/*/hosting/*", reader.NameOn("web.app")),
		declares("storage/bucket targets/*/storage/*", reader.Bucket("gs")),
		mentions("hosting/redirects"),
		ignores("emulators hosting/headers"),
	}

	// A Cloud Foundry manifest can have any name.
	cloudFoundry = []rule{declares("applications/routes/route", reader.Host)}

	appEngine = []rule{declares("dispatch/url", reader.Host)}

	// The top-level project_id names the local stack, and Supabase's buckets are not a cloud's.
	supabase = []rule{declares("remotes/*/project_id", reader.NameOn("supabase.co")), ignores("project_id storage")}

	// A service's name is not its host, to which Render may add.
	renderBlueprint = []rule{declares("**/services/domains", reader.Host), ignores("**/services/headers")}

	digitalOceanApp = []rule{declares("domains/domain", reader.Host)}

	amplify = []rule{
		declares("*/awscloudformation/DeploymentBucketName", reader.Bucket("s3")),
		declares("*/awscloudformation/AuthRoleArn", reader.AWSAccount),
	}

	ecsTaskDefinition = []rule{declares("**/executionRoleArn **/taskRoleArn", reader.AWSAccount)}

	copilot = []rule{declares("**/http/alias", reader.Host)}
)

// readCNAME reads the custom domain of a GitHub Pages site, which often lies among the documentation.
func readCNAME(r reader.Reader) error {
	if r.Path == "docs/CNAME" {
		r.Purpose = finding.Configuration
	}
	asPublic(r).Take(tree.Leaf("", r.Text, 1), reader.Host, finding.Declares)
	return nil
}

// readLines reads a list of rules by the shapes of its words.
func readLines(r reader.Reader) error {
	r.AtMost(finding.Fetches).Walk(tree.Leaf("", r.Text+"\n", 1))
	return nil
}

// readUpsun reads Upsun and Platform.sh, whose routes are keys. One with {default} or {all} is for a domain set elsewhere.
func readUpsun(r reader.Reader) error {
	return each(r, parseYAML, func(config *tree.Node) {
		for route := range config.All("*", "routes/*") {
			if strings.HasPrefix(route.Key, "http") && !strings.Contains(route.Key, "{") {
				r.Take(tree.Leaf("", route.Key, route.Line), reader.HostURL, finding.Declares)
			}
		}
		r.Walk(config)
	})
}

package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// These are the settings of web frameworks. A bucket is published to where the framework's manual says that uploads go there.

var rails = &framework{
	runsLocally: true,
	// Any gem's block may have config.hosts, so only the application's counts.
	served: "**/application/config/hosts **/application/configure/config/hosts **/default_url_options/host " +
		"**/config/asset_host **/action_controller/asset_host **/action_mailer/asset_host **/Sitemap/default_host",
	allowed:  "**/content_security_policy **/csp **/origins **/allowed_request_origins",
	endpoint: "**/fog_credentials/endpoint **/fog_credentials/host **/aws_credentials/endpoint **/s3_options/endpoint",
	rules: []rule{
		publishes("**/fog_directory **/aws_bucket **/s3_credentials/bucket", s3),
		uses("**/Redis/new/0 **/Elasticsearch/Client/new/0", reader.HostURL),
	},
	more: func(r reader.Reader, program *code.Program) {
		if strings.Contains(r.Text, "Google") { // Fog serves several clouds with the same setting
			r.Apply(program.Tree, uses("**/fog_directory", reader.Bucket("gs")))
		}
	},
}

// django also serves Flask and the other Python applications whose settings are a module or a class.
var django = &framework{
	runsLocally: true,
	served:      "WAGTAILADMIN_BASE_URL SITEURL",
	allowed: "**/CSRF_TRUSTED_ORIGINS **/CORS_ALLOWED_ORIGINS **/CORS_ORIGIN_WHITELIST **/CORS_ORIGINS " +
		"**/CONTENT_SECURITY_POLICY **/SECURE_CSP",
	rules: []rule{
		publishes("**/AWS_STORAGE_BUCKET_NAME", s3),
		publishes("**/GS_BUCKET_NAME", reader.Bucket("gs")),
		uses("**/AZURE_ACCOUNT_NAME", reader.Bucket("az")),
		uses("**/dj_database_url/parse/0", reader.HostURL),
		mentions("SPECTACULAR_SETTINGS SWAGGER_SETTINGS LINKS SOCIAL"),
		ignores("**/INSTALLED_APPS **/MIDDLEWARE **/LOGGING/loggers **/LANGUAGES"),
		ignores("**/AUTHENTICATION_BACKENDS **/BACKEND **/ENGINE"),
	},
	more: func(r reader.Reader, program *code.Program) {
		// Outside Django, these are as often the hosts that an application may call, and a database's server.
		if strings.Contains(r.Path, "settings") {
			markServed(r, program.Tree, "ALLOWED_HOSTS */ALLOWED_HOSTS")
		} else {
			takeAll(asLetIn(r), program.Tree, uses("**/ALLOWED_HOSTS", reader.Host))
		}
		if table.MatchAny("*Config* *SECRET_KEY* *lask*", r.Text) {
			markServed(r, program.Tree, "SERVER_NAME */SERVER_NAME")
		}
		for storage := range program.Tree.All("**/STORAGES/*") {
			backend := strings.ToLower(storage.String("BACKEND"))
			switch {
			case strings.Contains(backend, "s3"):
				r.Apply(storage, publishes("OPTIONS/bucket_name", s3))
			case strings.Contains(backend, "gcloud"):
				r.Apply(storage, publishes("OPTIONS/bucket_name", reader.Bucket("gs")))
			}
		}
	},
}

var phoenix = &framework{
	runsLocally: true,
	served:      "config/*/Endpoint/url/host config/*/Endpoint/static_url/host",
	allowed:     "**/check_origin config/cors_plug/origin",
	endpoint:    exAWSEndpoint,
	rules:       []rule{uses("config/waffle/bucket config/arc/bucket", s3)},
}

const exAWSEndpoint = "config/ex_aws/s3/host config/ex_aws/host"

// readPhoenix puts a file's buckets on the S3 service that the files for every environment give to ExAws.
func readPhoenix(r reader.Reader) error {
	if !strings.Contains(r.Text, "bucket") {
		return phoenix.read(r)
	}
	for _, name := range []string{"config.exs", "runtime.exs"} {
		file := path.Join(path.Dir(r.Path), name)
		if program, err := code.Read(code.Source{Language: code.Elixir, Path: file, Text: r.Include(file)}); err == nil {
			r = withEndpointAt(r, program.Tree, exAWSEndpoint)
		}
	}
	return phoenix.read(r)
}

var mix = &framework{
	rules: []rule{mentions("*")},
	more: func(r reader.Reader, program *code.Program) {
		takeAll(r, program.Tree, fetches("**/git", reader.Git))
		for repository := range program.Tree.All("**/github") {
			address := "https://github.com/" + strings.TrimPrefix(repository.Text, "https://github.com/")
			r.Take(tree.Leaf("", address, repository.Line), reader.Git, finding.Fetches)
		}
	},
}

// php serves Laravel, Symfony, Drupal, WordPress, MediaWiki and whatever else returns an array or defines constants.
var php = &framework{
	runsLocally: true,
	served:      "WP_HOME WP_SITEURL DOMAIN_CURRENT_SITE $wgServer $wgCanonicalServer $CFG/wwwroot",
	allowed:     "**/allowed_origins **/allowedOrigins **/allow_origin",
	rules: []rule{
		publishes("exports/disks/s3/bucket $config/s3fs.settings/bucket S3_UPLOADS_BUCKET", s3),
		publishes("exports/disks/gcs/bucket", reader.Bucket("gs")),
		ignores("**/trusted_host_patterns"),
	},
	more: func(r reader.Reader, program *code.Program) {
		if strings.Contains("/"+r.Path, "/sites/") { // Drupal's
			markServed(r, program.Tree, "$base_url")
		}
	},
}

var laravelApp = &framework{served: "exports/url exports/asset_url", rules: []rule{ignores("exports/providers exports/aliases")}}

// javaScript returns the reader of a tool's settings in JavaScript, given where that tool has the site's own address.
func javaScript(served string) func(reader.Reader) error {
	settings := &framework{
		runsLocally: true,
		served:      served,
		allowed:     "**/remotePatterns/hostname **/images/domains **/image/domains **/allowedOrigins **/allowedHosts",
		rules: []rule{
			mentions("**/themeConfig **/head **/navbar **/nav **/footer **/sidebar **/socialLinks **/editLink **/editUrl"),
		},
	}
	return settings.read
}

package formats

import "trustmap/scanners/reader"

// programFormats are the configuration of servers and of deployment tools, and code that is known by its name alone.
var programFormats = []Format{
	{Name: "Kamal", Paths: "config/deploy.yml config/deploy.*.yml", Read: readKamal},
	{Name: "Active Storage", Paths: "config/storage.yml config/storage.*.yml", Read: readActiveStorage},
	{Name: "DVC", Paths: ".dvc/config", Read: readDVC},
	{Name: "Vagrant", Paths: "vagrantfile", Read: vagrant.read},
	{Name: "fastlane", Paths: "fastfile appfile matchfile", Read: fastlane.read},
	{Name: "Rake", Paths: "rakefile *.rake *.cap", Read: readRake},
	{Name: "dbt", Paths: "profiles.yml profiles.yaml", Read: readDBTProfiles},
	{Name: "Dataform", Paths: "workflow_settings.yaml", Read: yaml(declares("defaultProject", reader.GCPProject))},
	{Name: "Tilt", Paths: "tiltfile tiltfile.*", Read: tilt.read},
	{Name: "Hiera", Paths: "data/*.yaml hieradata/*.yaml hiera/*.yaml", Read: readHiera},
	{Name: "Salt", Paths: "top.sls", Read: func(reader.Reader) error { return nil }}, // names of states look like hosts
	{Name: "Bazel", Paths: "*.bazelrc", Read: short(readLooseScript)},
	{Name: "a DNS zone", Paths: "*.zone zones/db.* bind/db.*", Read: short(readZone)},
	{Name: "a gemspec", Paths: "*.gemspec", Read: gemspec.read},
	{Name: "Caddy", Paths: "caddyfile caddyfile.* caddyfile-* *.caddy *.caddyfile", Read: short(readCaddy)},
	{Name: "HAProxy", Paths: "haproxy*.cfg haproxy*.conf haproxy/*.cfg", Read: short(readHAProxy)},
	{Name: "a server's configuration", Paths: "*.conf *.vhost *.nginx *.nginxconf", Read: short(readConf)},
}

// codeFormats are configuration in programming languages, by the file's ending. Their paths are the name of the folder
// right above a file ("." for the root), a slash, and the file's name. Letter case counts, since a folder Config holds
// classes. A sub-folder of settings counts as the folder above it.
// The first that fits reads a file; any other source code is left unread.
var codeFormats = map[string][]Format{
	".rb": {
		{Name: "Capistrano", Paths: "config/deploy.rb deploy/*.rb", Read: capistrano.read},
		{Name: "Rails", Paths: "environments/*.rb initializers/*.rb config/application.rb config/sitemap.rb", Read: rails.read},
		{Name: "Ruby settings", Paths: "config/config.rb config/settings.rb ./config.rb", Read: new(framework).read},
		{Name: "Chef", Paths: "attributes/*.rb", Read: new(framework).read},
	},
	".py": {
		{Name: "Fabric", Paths: "*/fabfile.py fabfile/*.py", Read: fabric.read},
		{Name: "Python settings", Paths: pythonSettings, Read: django.read},
		{Name: "manifests in Python", Paths: pythonManifests, Read: readPythonManifests},
		{Name: "a build script", Paths: buildScripts + " ./tasks.py", Read: buildScript.read},
		{Name: infrastructureCode.Name, Paths: "*/*stack*.py cloudformation/*.py troposphere/*.py", Read: readInfrastructure},
	},
	".exs": {
		{Name: "Mix", Paths: "*/mix.exs", Read: mix.read},
		{Name: "Phoenix", Paths: "config/*.exs", Read: readPhoenix},
	},
	".php": {
		{Name: "Deployer", Paths: "*/deploy.php deploy/*.php", Read: deployer.read},
		{Name: "Laravel", Paths: "config/app.php", Read: laravelApp.read},
		{Name: "PHP settings", Paths: phpSettings, Read: php.read},
	},
	".nix": {{Name: "Nix", Paths: "*", Read: readNix}},
	".js":  javaScriptFormats, ".mjs": javaScriptFormats, ".cjs": javaScriptFormats,
	".ts": javaScriptFormats, ".mts": javaScriptFormats, ".cts": javaScriptFormats,
}

const (
	pythonSettings = "*/settings.py */settings_*.py */*_settings.py settings/*.py */config.py config/*.py */config_*.py " +
		"*/configuration.py */*.conf.py */jupyterhub_config.py */superset_config.py */webserver_config.py " +
		"conf/*.py */app_config.py */pelicanconf.py */publishconf.py"
	phpSettings = "config/*.php autoload/*.global.php autoload/global.php environments/*.php packages/*.php */wp-config*.php " +
		"*/settings.php */settings.*.php */*.settings.php */LocalSettings*.php */config.php */config.*.php Config/App.php"
	javaScriptSettings = "*/*.config.* */config.* config/* configs/* environments/* */environment.* " +
		"*/env.* */environment-variables.* */configs.* ./settings.* */.releaserc.* " +
		"*/configuration.* configuration/* */app-config.* */appConfig.* " +
		"*/proxy.conf.* ./serverless.* settings/prod* settings/staging.* settings/*Settings.ts"
	pythonManifests = "k8s/*.py kubernetes/*.py manifests/*.py charts/*.py apps/*.py"
	buildScripts    = "bin/*build* bin/*deploy* scripts/*build* scripts/*deploy* scripts/*publish* scripts/*release* " +
		"scripts/*upload* scripts/*-env.* ./deploy.* deploy/*"
)

var javaScriptFormats = []Format{
	{Name: "dnscontrol", Paths: "*/dnsconfig.*", Read: dnscontrol.read},
	{Name: "SST", Paths: "*/sst.config.*", Read: infrastructure.read},
	{Name: "Next.js", Paths: "*/next.config.* */next-sitemap.config.*", Read: javaScript("exports/assetPrefix exports/siteUrl")},
	{Name: "Nuxt", Paths: "*/nuxt.config.*", Read: javaScript("exports/site/url exports/app/cdnURL")},
	{Name: "Astro", Paths: "*/astro.config.*", Read: javaScript("exports/site exports/build/assetsPrefix")},
	{Name: "Gatsby", Paths: "*/gatsby-config.*", Read: javaScript("exports/siteMetadata/siteUrl exports/assetPrefix")},
	{Name: "Docusaurus", Paths: "*/docusaurus.config.*", Read: javaScript("exports/url")},
	{Name: "VitePress", Paths: ".vitepress/config.*", Read: javaScript("exports/sitemap/hostname")},
	{Name: "PM2", Paths: "*/ecosystem*.config.* */pm2.config.*", Read: javaScript("exports/deploy/*/host")},
	{Name: "JavaScript settings", Paths: javaScriptSettings, Read: javaScript("")},
	{Name: "a build script", Paths: buildScripts + " */gulpfile.* */Gruntfile.*", Read: buildScript.read},
}

// These are known by what lies around them, which locate.go finds out.
var (
	infrastructureCode = Format{Name: "a CDK, Pulumi or SST program", Read: readInfrastructure, Unless: isSampleCode}
	ansibleVariables   = Format{Name: "Ansible", Read: readAnsibleVariables}
	ansibleInventory   = Format{Name: "an Ansible inventory", Read: short(readInventory)}
	serverSite         = Format{Name: "a server's configuration", Read: short(readServer)}
	namedZone          = Format{Name: "a DNS zone", Read: short(readNamedZone)}
)

package formats

// anyFile is the pattern of a file without an ending.
const anyFile = "*"

// generalFormats are scripts, and the syntaxes that any tool may use.
var generalFormats = []Format{
	{Name: "a Makefile", Paths: "makefile gnumakefile *.mk *.make justfile .justfile *.just", Read: short(readMakefile)},
	{Name: "a script", Paths: "*.sh *.bash *.ksh .envrc", Read: readScript},
	{Name: "a script", Paths: "*.ps1 *.psm1 *.zsh", Read: short(readLooseScript)},
	{Name: "a Procfile", Paths: "procfile procfile.*", Read: short(readProcfile)},
	{Name: "a crontab", Paths: "crontab *.cron *.crontab cron.d/*", Read: short(readCrontab)},
	{Name: "a systemd unit", Paths: "*.service", Read: readUnit},
	{Name: "YAML", Paths: "*.yml *.yaml pillar/*.sls .condarc .ebextensions/*.config", Read: readYAML},
	{Name: "JSON", Paths: "*.json *.jsonc .graphqlconfig", Read: readJSON, Unless: isTestData},
	{Name: "TOML", Paths: "*.toml", Read: toml()},
	{Name: "a template", Paths: templatePaths, Read: readTemplate, Unless: isOtherTemplate},
	{Name: "a Makefile", Paths: "makefile.*", Read: short(readMakefile)},
	{Name: "a .env file", Paths: dotEnvPaths, Read: short(readDotEnv)},
	{Name: "properties", Paths: "*.properties", Read: readProperties, Unless: isData},
	{Name: "INI", Paths: "*.ini *.cfg *.cnf *.container .lfsconfig .gitreview .sentryclirc", Read: readINI},
	{Name: "XML", Paths: "*.config *.pubxml *.cscfg", Read: readXML},
	{Name: "XML", Paths: xmlPaths, Read: readXML, Unless: isTestData},
	{Name: "a script", Paths: anyFile, Read: readScript, Unless: isNoScript},
}

const dotEnvPaths = ".env .env.* .env-* .env_* *.env *.env.* env env.dev* env.prod* env.stag* .flaskenv .dev.vars " +
	"env_template env_example env_sample .renviron"

// xmlPaths are the XML files that are configuration. Most others are data, layouts and reports.
const xmlPaths = "*config*.xml *settings*.xml *context*.xml *-site.xml application*.xml persistence.xml server.xml web.xml " +
	"standalone*.xml log4j*.xml logback*.xml jetty*.xml build.xml conf/*.xml config/*.xml"

package formats

// generalFormats are scripts, and the syntaxes that any tool may use.
var generalFormats = []Format{
	{Name: "a Makefile", Paths: "makefile gnumakefile makefile.* *.mk justfile .justfile", Read: short(readMakefile)},
	{Name: "a script", Paths: "*.sh *.bash .envrc", Read: readScript},
	{Name: "a script", Paths: "*.ps1 procfile", Read: short(readLooseScript)},
	{Name: "YAML", Paths: "*.yml *.yaml *.y*ml.j2 *.y*ml.jinja *.y*ml.erb *.y*ml.tpl *.y*ml.tmpl *.y*ml.gotmpl *.y*ml.template *.y*ml.dist *.y*ml.example", Read: readYAML},
	{Name: "JSON", Paths: "*.json *.jsonc *.template", Read: readJSON, Unless: isTestData},
	{Name: "TOML", Paths: "*.toml", Read: toml()},
	{Name: "a .env file", Paths: ".env .env.* .env-* .env_* *.env *.env.* env.example env.sample .flaskenv", Read: readDotEnv},
	{Name: "YAML", Paths: "*.tmpl *.tpl *.j2", Read: readIfManifest},
	{Name: "properties", Paths: "*.properties", Read: readProperties, Unless: isData},
	{Name: "INI", Paths: "*.ini *.cfg", Read: ini()},
	{Name: "HOCON", Paths: "*.conf", Read: readHOCON},
	{Name: "XML", Paths: "web.config app.config web.*.config app.*.config *.pubxml *.cscfg", Read: readXML},
	{Name: "a script", Paths: "bin/* script/* scripts/* ci/* deploy/* .buildkite/hooks/*", Read: readIfScript},
}

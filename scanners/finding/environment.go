package finding

import (
	"strings"

	"trustmap/internal/table"
)

// Environment is a stage of deployment.
type Environment string

// The environments that rules tell apart. The others are known by their usual name.
const (
	Production  Environment = "production"
	Staging     Environment = "staging"
	Development Environment = "development"
	Test        Environment = "test"
	Sandbox     Environment = "sandbox"
	Local       Environment = "local"
)

var environments = map[string]Environment{
	"prod": Production, "production": Production, "prd": Production,
	"staging": Staging, "stage": Staging, "stg": Staging, "stag": Staging,
	"dev": Development, "development": Development, "develop": Development, "devel": Development,
	"test": Test, "testing": Test, "tst": Test,
	"sandbox": Sandbox, "sbx": Sandbox, "sbox": Sandbox,
	"local": Local, "localhost": Local, "localstack": Local, "emulator": Local, "minikube": Local, "localdev": Local,
	"preprod": "preprod", "preproduction": "preprod", "nonprod": "nonprod", "uat": "uat", "qa": "qa", "demo": "demo",
	"review": "review", "preview": "preview", "integration": "integration",
	"intg": "integration", "acceptance": "acceptance", "perf": "perf",
}

// Then returns the environment of something that names one, or none, inside this one. Test and development settings
// inside a developer's own are still on that machine.
func (outer Environment) Then(inner Environment) Environment {
	if inner == "" || outer == Local && (inner == Test || inner == Development) {
		return outer
	}
	return inner
}

// EnvironmentNamed returns the environment that a single word stands for, as prod and prod01 do.
func EnvironmentNamed(word string) Environment {
	return environments[strings.TrimRightFunc(word, func(c rune) bool { return '0' <= c && c <= '9' })]
}

// EnvironmentIn returns the last environment that a name, key or path mentions.
func EnvironmentIn(name string) Environment {
	words := table.Split(name)
	for i := len(words) - 1; i >= 0; i-- {
		env := EnvironmentNamed(words[i])
		if env == Production && i > 0 && (words[i-1] == "pre" || words[i-1] == "non") {
			return environments[words[i-1]+"prod"]
		}
		if env != "" && i > 0 && words[i-1] == "local" {
			return Local
		}
		if env != "" {
			return env
		}
	}
	return ""
}

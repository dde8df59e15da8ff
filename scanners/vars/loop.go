package vars

import (
	"strings"

	"trustmap/internal/table"
)

// Each is the step in a variable's path that stands for every item of a collection, as in sites._each.name. The item of
// a map has a key and a value.
const Each = "_each"

// Loops returns the path that each variable of a Jinja template's loops stands for. It is "" if the collection is not
// known, or is not the same in every loop.
func Loops(text string) map[string]string {
	paths := map[string]string{}
	set := func(variable, collection, below string) {
		variable = strings.TrimSpace(variable)
		earlier, isUsed := paths[variable]
		paths[variable] = collection + below
		if collection == "" || isUsed && earlier != collection+below {
			paths[variable] = ""
		}
	}
	for action := range strings.SplitSeq(text, "{%") {
		header, isLoop := strings.CutPrefix(strings.TrimLeft(action, "-+ "), "for ")
		if !isLoop {
			continue
		}
		variables, collection, _ := strings.Cut(table.Before(header, "%"), " in ")
		key, value, isPair := strings.Cut(variables, ",")
		if !isPair {
			set(key, nameIn(collection), "."+Each)
			continue
		}
		collection, isMap := strings.CutSuffix(strings.Trim(collection, "- "), ".items()")
		if !isMap {
			collection = ""
		}
		set(key, nameIn(collection), "."+Each+".key")
		set(value, nameIn(collection), "."+Each+".value")
	}
	return paths
}

func nameIn(action string) string {
	name := variableIn(action)
	if !table.IsName(name) {
		return ""
	}
	return name
}

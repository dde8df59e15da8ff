package formats

import (
	"path"

	"trustmap/internal/table"
)

// programFormats are configuration in programming languages, and that of servers.
var programFormats = []Format{}

// Program is the format of CDK and Pulumi programs, which are known by the project file above them.
var Program = Format{Name: "a CDK or Pulumi program", Read: readProgram}

var programEndings = table.Set(".ts .js .mjs .py .go .cs .java")

// IsProgram reports whether a file is source code in one of the languages of Program.
func IsProgram(file string) bool { return programEndings.Has(path.Ext(file)) }

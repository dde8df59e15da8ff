package formats

import (
	"errors"
	"maps"
	"strings"

	dockerfile "github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// maxBuildValue bounds a value, against variables that double each other.
const maxBuildValue = 4096

// buildVariables are a Dockerfile's ARG and ENV values.
type buildVariables map[string]string

func (v buildVariables) Get(name string) (string, bool) {
	value, ok := v[name]
	return value, ok
}

func (v buildVariables) Keys() []string { return nil }

// expand uses buildkit's expansion, which makes an unset variable empty. So that no remainder of a name is left,
// one without a default is first set to unknown.
func (v buildVariables) expand(lex *shell.Lex, word string) string {
	known := buildVariables{}
	var bind func(text string)
	bind = func(text string) {
		for ref, ok := vars.Next(text, 0); ok; ref, ok = vars.Next(text, ref.End) {
			name := table.Before(ref.Inner, ":-+?#%/")
			hasDefault := table.MatchAny(":-* -*", ref.Inner[len(name):])
			if v[name] != "" {
				known[name] = v[name]
			} else if !hasDefault {
				known[name] = target.Unknown
			}
			bind(ref.Inner)
		}
	}
	if strings.Count(word, "$") > 50 {
		return target.Unknown
	}
	bind(word)
	result, _, err := lex.ProcessWord(word, known)
	if err != nil || len(result) > maxBuildValue {
		return target.Unknown
	}
	return result
}

func readDockerfile(r reader.Reader) error {
	parsed, err := dockerfile.Parse(strings.NewReader(vars.Blank(r.Text)))
	if err != nil {
		return tree.Invalid(lineOfDockerfileError(err), "Dockerfile syntax")
	}
	b := imageBuild{lex: shell.NewLex(parsed.EscapeToken), global: buildVariables{}, stages: map[string]buildStage{}}
	b.stage, b.foreign = buildStage{b.global, map[string]bool{}}, map[string]string{}
	r.Vars.Lookup = func(name string) []vars.Value {
		if value, ok := b.stage.variables[name]; ok {
			return []vars.Value{{Text: value, Foreign: b.foreign[name]}}
		}
		return nil
	}
	for _, step := range parsed.AST.Children {
		b.read(r, step)
	}
	return nil
}

func lineOfDockerfileError(err error) int {
	located, ok := errors.AsType[*dockerfile.LocationError](err)
	if !ok || len(located.Locations) == 0 || len(located.Locations[0]) == 0 {
		return 0
	}
	return located.Locations[0][0].Start.Line
}

// imageBuild is the state of a Dockerfile at one instruction.
type imageBuild struct {
	lex    *shell.Lex
	global buildVariables // the ARGs before the first FROM, which are all that a FROM sees
	stages map[string]buildStage
	stage  buildStage
	// foreign holds, by variable, the parts of its value that are another party's.
	foreign map[string]string
}

// buildStage has the variables that it sets, and those of the stage that it starts from.
type buildStage struct {
	variables buildVariables
	fromEnv   map[string]bool // an ARG does not change these
}

func (b *imageBuild) read(r reader.Reader, step *dockerfile.Node) {
	var words []string
	for word := step.Next; word != nil; word = word.Next {
		words = append(words, word.Value)
	}
	line := step.StartLine
	r.Foreign = b.foreignIn(step.Original)
	for _, flag := range step.Flags {
		if _, from, ok := strings.Cut(flag, "from="); ok {
			b.pull(r, table.Before(from, ","), b.stage.variables, line)
		}
	}
	if len(words) == 0 {
		return
	}
	switch strings.ToLower(step.Value) {
	case "from":
		b.startStage(b.pull(r, words[0], b.global, line), words[1:])
	case "arg":
		for _, word := range words {
			b.declareArgument(r, word, line)
		}
	case "env":
		b.setEnvironment(r, words, line)
	case "add":
		r.AtMost(finding.Fetches).Walk(tree.Leaf("", words[0], line))
	case "run", "cmd", "entrypoint":
		r.Shell(tree.Leaf("", strings.Join(words, " "), line))
		for _, heredoc := range step.Heredocs {
			r.Shell(tree.Leaf("", heredoc.Content, line+1))
		}
	}
}

func (b *imageBuild) pull(r reader.Reader, word string, variables buildVariables, line int) (image string) {
	image = variables.expand(b.lex, word)
	_, isStage := b.stages[strings.ToLower(image)]
	if !isStage {
		r.Take(tree.Leaf("", image, line), reader.Image, finding.Fetches)
	}
	return image
}

// maxStages bounds the stages that get a copy of their base's variables.
const maxStages = 200

func (b *imageBuild) startStage(base string, asName []string) {
	parent := b.stages[strings.ToLower(base)]
	b.stage = buildStage{buildVariables{}, map[string]bool{}}
	if len(parent.variables) <= maxVariables && len(b.stages) <= maxStages {
		maps.Copy(b.stage.variables, parent.variables)
		maps.Copy(b.stage.fromEnv, parent.fromEnv)
	}
	if len(asName) == 2 {
		b.stages[strings.ToLower(asName[1])] = b.stage
	}
}

// declareArgument takes NAME=default, or a NAME alone, which brings a global ARG into the stage.
func (b *imageBuild) declareArgument(r reader.Reader, word string, line int) {
	name, value, hasDefault := strings.Cut(word, "=")
	switch {
	case b.stage.fromEnv[name]:
	case hasDefault:
		b.set(r, name, b.stage.variables.expand(b.lex, value), line)
	case b.global[name] != "":
		b.stage.variables[name] = b.global[name]
	}
}

// setEnvironment takes words in threes: a name, a value and a separator. No value sees another of the same instruction.
func (b *imageBuild) setEnvironment(r reader.Reader, words []string, line int) {
	for i := 1; i < len(words); i += 3 {
		words[i] = b.stage.variables.expand(b.lex, words[i])
	}
	for i := 1; i < len(words); i += 3 {
		b.set(r, words[i-1], words[i], line)
		b.stage.fromEnv[words[i-1]] = true
	}
}

func (b *imageBuild) set(r reader.Reader, name, value string, line int) {
	b.stage.variables[name], b.foreign[name] = value, r.Foreign
	if reader.PartyOf(name) == finding.OtherParty {
		b.foreign[name] = " " + value
	}
	if !isImagePath(r, name, value) {
		r.Walk(tree.Leaf(name, value, line))
	}
}

// foreignIn returns the parts of an instruction that come through another party's variables.
func (b *imageBuild) foreignIn(text string) (parts string) {
	for ref, ok := vars.Next(text, 0); ok && len(parts) < maxBuildValue; ref, ok = vars.Next(text, ref.End) {
		parts += b.foreign[table.Before(ref.Inner, ":-+?#%/")]
	}
	return parts[:min(len(parts), maxBuildValue)]
}

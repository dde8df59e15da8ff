package reader

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Shell reads every scalar at or below a node as a part of one script.
func (r Reader) Shell(node *tree.Node) {
	r.Vars = r.Vars.Inner()
	for scalar := range node.Scalars() {
		r.Lines(scalar.Text, scalar.Line)
	}
}

// Lines is Script for one that may be in another shell's syntax. If it does not parse, as PowerShell seldom does, it is
// read a line at a time.
func (r Reader) Lines(text string, line int) {
	r.depth++
	if r.depth <= maxEmbedding {
		r.script().RunLoosely(text, line)
	}
}

// Script reads a shell script that starts on the given line, keeping its assignments in the reader's scope.
func (r Reader) Script(text string, line int) error { return r.script().Run(text, line) }

func (r Reader) script() shell.Script {
	r.inScript = true
	return shell.Script{Parser: &r.Out.shell, Listener: &listener{r}, Vars: r.Vars, Exports: r.Exports, ParenVars: r.ParenVars}
}

// listener reads what a script does.
type listener struct{ Reader }

func (l *listener) InBranch(label string, scope *vars.Scope) shell.Listener {
	r := l.In(label)
	r.Vars = scope
	return &listener{r}
}

func (l *listener) Setting(value *tree.Node) { l.Walk(value) }

func (l *listener) Text(text *tree.Node) { l.AtMost(finding.Fetches).Walk(text) }

// maxSourcedFile tells settings from a tool such as nvm.sh, which would be read again for each script that sources it.
const maxSourcedFile = 64 << 10

func (l *listener) Sourced(name string) (files []*tree.Node) {
	for _, file := range l.FilesNamed(name) {
		if l.Repo.Size(file) <= maxSourcedFile {
			files = append(files, tree.Leaf(Base(file), l.Include(file), 1))
		}
	}
	return files
}

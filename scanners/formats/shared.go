package formats

import (
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// parsedFile is a YAML file that several jobs read, so that none may change it.
type parsedFile struct {
	text      string
	documents []*tree.Node
	err       error
}

func parsedOnce(repo *reader.Repo, file string) *parsedFile {
	return reader.Once(repo, "YAML "+file, func() *parsedFile {
		var parsed parsedFile
		parsed.text, _ = repo.Read(file)
		parsed.documents, parsed.err = parseYAML(parsed.text)
		return &parsed
	})
}

// sharedYAML returns the documents of a file that other files refer to. A fault in it is reported where it is read for
// itself.
func sharedYAML(repo *reader.Repo, file string) []*tree.Node { return parsedOnce(repo, file).documents }

// sharedParser is parseYAML for a file that other files are likely to refer to. Its reader must leave the nodes as they are.
func sharedParser(r reader.Reader) parser {
	return func(text string) ([]*tree.Node, error) {
		parsed := parsedOnce(r.Repo, r.Path)
		if parsed.text != text { // a template, or the file less some parts
			return parseYAML(text)
		}
		return parsed.documents, parsed.err
	}
}

// indexOf is reader.Once for what is built from some YAML files. The jobs that need it parse the files together, and do
// not wait while one of them parses all.
func indexOf[T any](repo *reader.Repo, key string, isSource func(file string) bool, build func(sources []string) T) T {
	type work struct {
		sources  []string
		unparsed chan string
	}
	shared := reader.Once(repo, "sources of "+key, func() work {
		var w work
		for _, file := range repo.Below(".") {
			if isSource(file) {
				w.sources = append(w.sources, file)
			}
		}
		w.unparsed = make(chan string, len(w.sources))
		for _, file := range w.sources {
			w.unparsed <- file
		}
		close(w.unparsed)
		return w
	})
	for file := range shared.unparsed {
		parsedOnce(repo, file)
	}
	return reader.Once(repo, key, func() T { return build(shared.sources) })
}

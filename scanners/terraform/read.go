package terraform

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// read hands each block of the scope's module to the walk.
func (s *scope) read() {
	for _, a := range s.assignments {
		s.readDefinition(a, a.name, nil)
	}
	for _, b := range s.module.blocks {
		s.readTopBlock(b)
	}
	s.noteEnd()
}

// noteEnd records what is known once a scope has been read.
func (s *scope) noteEnd() {
	if s.budget <= 0 {
		s.Skip(errOverBudget)
		s.Input() // the module's other files are cut short too
	}
	r := s.in(&s.Reader)
	if r.Env == finding.Production {
		r.Sign("production:" + r.Format)
	}
}

func (s *scope) readTopBlock(b *block) {
	s.budget -= stepWeight * (1 + len(b.attributes))
	if s.budget <= 0 {
		return
	}
	switch b.kind {
	case "variable":
		if s.arguments[b.label(0)] == nil && s.arguments[anyArgument] == nil {
			s.readDefinition(b.attribute("default"), b.label(0), nil)
		}
	case "locals":
		for _, local := range b.attributes {
			if s.module.locals[local.name] == local {
				s.readDefinition(local, local.name, nil)
			}
		}
	case "module":
		s.readCall(b)
	case "terraform":
		s.readSettings(b)
	case "resource":
		s.readBlock(b, b.label(0))
	case "data":
		if b.label(0) == "terraform_remote_state" {
			s.readRemoteState(b)
			return
		}
		s.readBlock(b, "data."+b.label(0))
	case "provider":
		s.readBlock(b, "provider."+b.label(0))
	case "output", "moved", "import", "removed", "check":
	default:
		s.readBlock(b, b.kind)
	}
}

// readCall follows a local module with the call's arguments. The arguments of a remote one are read as they stand.
func (s *scope) readCall(b *block) {
	if s.calledFolder(b) == "" {
		s.readRemoteCall(b)
		return
	}
	// An example makes nothing the team's, whatever it passes.
	if s.in(b.file).Purpose != finding.Configuration {
		s.readBlock(b, "module.")
		return
	}
	b.file.Input()
	calls := s.calls(b)
	if len(calls) == 0 {
		off := s.newCall(b, nil)
		off.isOff = true
		calls = []*scope{off}
	}
	for _, called := range calls {
		called.readAsCalled()
		if called.isOff {
			continue
		}
		for _, a := range b.attributes {
			if a.name != "source" {
				s.readDefinition(a, a.name, called.instance)
			}
		}
	}
}

// readAsCalled reads a module with its caller's arguments, which replace its own defaults.
func (s *scope) readAsCalled() {
	if s.caller.isOff {
		s.isOff = true
	}
	if s.purpose == finding.Configuration && len(s.module.blocks) > 0 {
		s.called[s.module.dir] = true
		s.read()
	}
}

func (s *scope) readRemoteCall(b *block) {
	source, _, _ := strings.Cut(s.text(b.attribute("source")), "?")
	host, rest, _ := strings.Cut(source, "/")
	hasHost := strings.Contains(source, ":") || strings.Contains(rest, "/") && target.CleanHost(host) != ""
	if hasHost {
		shape := reader.Packages
		if strings.Contains(source, "git") || strings.Contains(source, "bitbucket") {
			shape = reader.Git
		}
		s.in(b.file).Take(tree.Leaf("", source, b.attribute("source").line), shape, finding.Fetches)
	}
	s.readBlock(b, "module."+strings.ToLower(source))
}

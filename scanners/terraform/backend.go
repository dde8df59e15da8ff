package terraform

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// readBackend reads the settings of a state backend, wherever they are written.
func (s *scope) readBackend(r reader.Reader, backend string, settings view) {
	if settings.Node == nil {
		return
	}
	endpoint := settings.first("endpoint endpoints/s3")
	if endpoint != nil {
		r = r.WithEndpoint(endpoint.Text)
	}
	s.applyRules(r, nil, settings, schemaOf("backend."+backend).rules, traits{})
	settings.walk(r)
}

// readSettings reads a terraform block.
func (s *scope) readSettings(b *block) {
	for _, inner := range b.blocks {
		switch inner.kind {
		case "backend":
			needed := schemaOf("backend." + inner.label(0)).needed
			s.readBackend(s.in(b.file), inner.label(0), s.render(inner, nil, needed))
		case "cloud":
			s.render(inner, nil, nil).walk(s.in(b.file))
		}
	}
}

// readRemoteState reads the state that a data source looks into, which may be another team's.
func (s *scope) readRemoteState(b *block) {
	for _, each := range s.instances(b) {
		v := s.render(b, each, table.Set("backend config bucket storage_account_name"))
		s.readBackend(s.in(b.file).AtMost(finding.Uses), v.String("backend"), v.below("config"))
	}
}

// isBackendFile recognises what terraform init is given with -backend-config.
func isBackendFile(file *block) bool {
	name := strings.ToLower(file.file.Path)
	isNamedSo := strings.Contains(path.Base(name), "backend") || table.MatchAny("backend*", path.Base(path.Dir(name)))
	hasStore := file.attribute("bucket") != nil || file.attribute("storage_account_name") != nil
	return isNamedSo && hasStore && len(file.blocks) == 0
}

func (j *job) readBackendFile(file *block) {
	backend := "unnamed"
	name := reader.Base(file.file.Path)
	switch {
	case strings.Contains(name, ".s3.") || file.attribute("dynamodb_table") != nil:
		backend = "s3"
	case strings.Contains(name, ".gcs."):
		backend = "gcs"
	}
	s := j.newScope(&module{dir: path.Dir(file.file.Path)}, nil)
	s.readBackend(s.in(file.file), backend, s.render(file, nil, schemaOf("backend."+backend).needed))
}

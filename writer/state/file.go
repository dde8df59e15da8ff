package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"trustmap/internal/textfile"
	"trustmap/writer/atomicfile"
	"trustmap/writer/settings"
)

// The ways in which a state file can be unfit.
var (
	ErrDamaged = errors.New("the state file is damaged")
	ErrNewer   = errors.New("the state file was written by a newer trustmap")
)

// File is the state file of one settings file.
type File struct {
	path     string
	settings settings.File
	// earlier is where the state lies if the settings have since been moved behind a link, into dotfiles.
	earlier string
}

// Locate returns the state file for a settings file.
func Locate(of settings.File) (File, error) {
	dir := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return File{}, err
		}
		dir = filepath.Join(home, ".local", "state")
	}
	name := func(path string) string { return filepath.Join(dir, "trustmap", Fingerprint(path)+".json") }
	return File{path: name(of.Real), settings: of, earlier: name(of.Path)}, nil
}

func (f File) String() string { return settings.Short(f.path) }

// Load reads the state, in whichever format it is. A missing file is a new state.
func (f File) Load() (*State, error) {
	content, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		content, err = os.ReadFile(f.earlier)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return New(), nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", f, textfile.Cause(err))
	}
	// A field of another type does not stop the decoding, so another format's version is always read.
	s := &State{}
	err = json.Unmarshal(content, s)
	if s.Version > Version {
		return nil, fmt.Errorf("%s: %w (format %d; this one reads %d)", f, ErrNewer, s.Version, Version)
	}
	if s.Version == 1 {
		s, err = migrate(content, f.settings)
	}
	if err != nil || !s.isSound() {
		return nil, fmt.Errorf("%s: %w", f, ErrDamaged)
	}
	return s, nil
}

func (s *State) isSound() bool {
	hasRecords := s.Repositories != nil && s.Folders != nil && s.Orgs != nil && s.Scoped != nil
	hasDecisions := s.Targets != nil && s.Facts != nil && s.Protections != nil
	return s.Version == Version && hasRecords && hasDecisions
}

// Save writes the state, unless the file says the same already. The step that it is given runs once the new state is
// safely on the disk, and the state takes effect only if that step succeeds.
func (f File) Save(s *State, step func() error) error {
	content := f.encode(s)
	old, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) && !f.hasEarlier() {
		old = f.encode(New())
	}
	if bytes.Equal(content, old) {
		return step()
	}
	var stepErr error
	err = atomicfile.Write(f.path, content, func() error {
		stepErr = step()
		return stepErr
	})
	switch {
	case stepErr != nil:
		return stepErr
	case err != nil:
		return fmt.Errorf("%s: %w", f, textfile.Cause(err))
	case f.hasEarlier():
		_ = os.Remove(f.earlier) // if it stays, it is never read again
	}
	return nil
}

func (f File) hasEarlier() bool {
	_, err := os.Stat(f.earlier)
	return err == nil && f.earlier != f.path
}

func (f File) encode(s *State) []byte {
	placed := *s
	placed.Settings = f.settings.Real
	content, _ := json.Marshal(placed) // strings, numbers and times of this century always encode
	return append(content, '\n')
}

// SetAside keeps a damaged state file under another name.
func (f File) SetAside() error {
	if err := os.Rename(f.path, f.path+".damaged"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ScopedSettings returns the path of the file through which a scoped org's entries are handed to Claude Code.
func (f File) ScopedSettings(org string) string {
	return filepath.Join(strings.TrimSuffix(f.path, ".json")+".run", Fingerprint(org)+".json")
}

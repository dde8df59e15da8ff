package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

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
	path, settings string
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
	return File{path: name(of.Real), settings: of.Real, earlier: name(of.Path)}, nil
}

func (f File) String() string { return settings.Short(f.path) }

// Load reads the state. A missing file is a new state.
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
	// A field of another type does not stop the decoding, so a newer format's version is always read.
	var s State
	err = json.Unmarshal(content, &s)
	switch {
	case s.Version > Version:
		return nil, fmt.Errorf("%s: %w (format %d; this one reads %d)", f, ErrNewer, s.Version, Version)
	case err != nil || s.Version < 1 || s.Repositories == nil || s.Targets == nil || !s.isSound():
		return nil, fmt.Errorf("%s: %w", f, ErrDamaged)
	}
	return &s, nil
}

// isSound reports whether every claim is one that trustmap could have made, since claims become entries.
func (s *State) isSound() bool {
	for _, record := range s.Targets {
		for _, claim := range record.Claims {
			if !claim.IsValid() {
				return false
			}
		}
	}
	return true
}

// Save writes the state.
func (f File) Save(s *State) error {
	s.Settings = f.settings
	content, err := json.Marshal(s)
	if err == nil {
		err = atomicfile.Write(f.path, append(content, '\n'), nil)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f, textfile.Cause(err))
	}
	return nil
}

// SetAside keeps a damaged state file under another name.
func (f File) SetAside() error {
	if err := os.Rename(f.path, f.path+".damaged"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Lock waits for its turn among trustmap's runs. The lock is held only while writing, never during a question.
func (f File) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Short(filepath.Dir(f.path)), textfile.Cause(err))
	}
	patience, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	lock := flock.New(f.path + ".lock")
	if _, err := lock.TryLockContext(patience, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another trustmap has been writing these settings for a minute")
	} else if err != nil {
		return nil, fmt.Errorf("%s.lock: %w", f, textfile.Cause(err))
	}
	return func() { _ = lock.Unlock() }, nil // the lock also ends with the process
}

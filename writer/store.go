package writer

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"trustmap/internal/textfile"
	"trustmap/writer/atomicfile"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// Store is a settings file with its state.
type Store struct {
	Settings settings.File
	// Afresh, if set, is told of a damaged state file, and the store goes on without that state.
	Afresh func(error)
	state  state.File
}

// Open finds the settings file at a path, or the user's own if the path is empty.
func Open(path string) (*Store, error) {
	file, err := settings.Locate(path)
	if err != nil {
		return nil, err
	}
	stateFile, err := state.Locate(file)
	return &Store{Settings: file, state: stateFile}, err
}

// State returns the state alone, for a command that does not ask what is trusted.
func (s *Store) State() (*state.State, error) { return s.state.Load() }

// loaded is what a draft is made from.
type loaded struct {
	content            []byte
	document           *settings.Document
	state              *state.State
	managed            []string
	isMissing, damaged bool
}

func (s *Store) load() (loaded, error) {
	content, document, err := s.Settings.Read()
	if err != nil {
		return loaded{}, err
	}
	recorded, err := s.state.Load()
	damaged := errors.Is(err, state.ErrDamaged) && s.Afresh != nil
	if damaged {
		s.Afresh(err)
		recorded = state.New()
	} else if err != nil {
		return loaded{}, err
	}
	return loaded{content, document, recorded, s.managedEntries(), !s.Settings.Exists(), damaged}, nil
}

func (l loaded) draft() *Draft {
	d := newDraft(l.document, l.state, l.managed)
	d.isMissing = l.isMissing
	return d
}

func (l loaded) run(command string, operation Operation) (*Change, error) {
	change, err := l.draft().Run(command, operation)
	if err != nil {
		return nil, err
	}
	change.from = l
	return change, nil
}

// managedEntries passes over a file that cannot be read: it covers nothing, and doctor reports it.
func (s *Store) managedEntries() []string {
	var entries []string
	for _, file := range settings.Managed() {
		_, policy, err := file.Read()
		if err == nil && file.Real != s.Settings.Real && file.Path != s.Settings.Path {
			entries = append(entries, policy.List(settings.Environment)...)
		}
	}
	return entries
}

// Load returns the settings and the state as they stand.
func (s *Store) Load() (*Draft, error) {
	from, err := s.load()
	if err != nil {
		return nil, err
	}
	return from.draft(), nil
}

// Preview works out a change and writes nothing.
func (s *Store) Preview(command string, operation Operation) (*Change, error) {
	from, err := s.load()
	if err != nil {
		return nil, err
	}
	return from.run(command, operation)
}

// ErrMissing refuses to take something out of a file that may only be away for now.
var ErrMissing = errors.New("the settings file is missing")

// ErrStale says that the operation would now do more than the user confirmed.
var ErrStale = errors.New("the settings changed while you were reading")

// attempts is how often a write starts again because another program wrote first.
const attempts = 5

// Write is an operation on its way to the files.
type Write struct {
	Command   string
	Operation Operation
	// Preview, if set, is what the user was shown. No more than that is written, unless MayExceed is set.
	Preview   *Change
	MayExceed bool
	// Warned, if set, is given the warnings that the user has had, and returns those to keep.
	Warned func(fingerprints []string) []string
}

// Commit reads everything again and writes the result of the operation on that, so that what another program wrote in
// the meantime survives.
func (s *Store) Commit(w Write) (change *Change, err error) {
	unlock, err := s.Settings.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	for range attempts {
		change, err = s.commit(w)
		if !errors.Is(err, settings.ErrChanged) {
			break
		}
	}
	return change, err
}

// changeOf spares the work of a second run where nothing has changed since the preview.
func (w Write) changeOf(from loaded) (*Change, error) {
	if w.Preview != nil && reflect.DeepEqual(w.Preview.from, from) {
		return w.Preview, nil
	}
	return from.run(w.Command, w.Operation)
}

func (s *Store) commit(w Write) (*Change, error) {
	from, err := s.load()
	if err != nil {
		return nil, err
	}
	change, err := w.changeOf(from)
	if err != nil {
		return nil, err
	}
	if w.Preview != nil && !w.MayExceed && change.exceeds(w.Preview) {
		return nil, fmt.Errorf("%s: %w", s.Settings, ErrStale)
	}
	recorded := change.Draft.State
	if w.Warned != nil {
		recorded.Warned = union(w.Warned(from.state.Warned))
	}
	if from.damaged {
		if err := s.state.SetAside(); err != nil {
			return nil, err
		}
	}
	// If the state cannot be saved, the settings are not touched. A death between the two leaves the settings ahead,
	// and the next run adopts them.
	err = s.state.Save(recorded, func() error {
		if len(change.InSettings()) == 0 {
			return nil
		}
		return s.Settings.Replace(from.content, change.document.Bytes())
	})
	if err != nil {
		return nil, err
	}
	return change, nil
}

func (c *Change) exceeds(confirmed *Change) bool {
	shown := map[Shift]bool{}
	for _, shift := range confirmed.Shifts {
		shown[shift] = true
	}
	widensUnseen := slices.ContainsFunc(c.Shifts, func(shift Shift) bool { return shift.Widens() && !shown[shift] })
	changesUnasked := len(c.Lists) > 0 && len(confirmed.Lists) == 0
	return widensUnseen || changesUnasked || c.Undone != confirmed.Undone
}

// HandOver writes the settings file that gives Claude Code a scoped org's entries, and returns its path. Claude Code
// joins the lists of its files, and expands "$defaults" once.
func (s *Store) HandOver(d *Draft, org ScopedOrg) (string, error) {
	entries := org.Entries
	if !settings.SpellsOutDefaults(settings.Environment, entry.Others(d.lists[environmentOf(everywhere)])) {
		entries = slices.Concat([]string{settings.Defaults}, entries)
	}
	path := s.state.ScopedSettings(org.Org)
	content := settings.Standalone(map[string][]string{settings.Environment: entries})
	if err := atomicfile.Write(path, []byte(content), nil); err != nil {
		return "", fmt.Errorf("%s: %w", settings.Short(path), textfile.Cause(err))
	}
	return path, nil
}

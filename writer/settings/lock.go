package settings

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"trustmap/internal/textfile"
)

// Lock waits for its turn among the runs that write this file, whatever state each of them keeps. The lock is held only
// while writing, never during a question.
func (f File) Lock() (unlock func(), err error) {
	dir := filepath.Dir(f.Real)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("%s: %w", Short(dir), textfile.Cause(err))
	}
	// A write replaces the file, and a lock file would be litter among dotfiles. Only Windows cannot lock a folder.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(f.Real + ".trustmap-lock")
	}
	patience, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err = lock.TryLockContext(patience, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another trustmap has been writing these settings for a minute")
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", Short(lock.Path()), textfile.Cause(err))
	}
	return func() { _ = lock.Unlock() }, nil // the lock also ends with the process
}

// Package cli is trustmap's commands: their flags, questions and output.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"trustmap/internal/cli/screen"
	"trustmap/internal/memory"
	"trustmap/writer"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// The exit codes.
const (
	exitFailed    = 1
	exitUsage     = 2
	exitAttention = 3
)

// failure is an error with its exit code and the next step. One without an error has been reported already.
type failure struct {
	err  error
	code int
	hint string
}

func (f *failure) Error() string { return fmt.Sprint(f.err) }
func (f *failure) Unwrap() error { return f.err }

var errAttention = &failure{code: exitAttention}

func usageError(format string, args ...any) error {
	return &failure{fmt.Errorf(format, args...), exitUsage, "see trustmap --help"}
}

func withHint(err error, hint string) error { return &failure{err, exitFailed, hint} }

// Main runs a command line and returns the exit code.
func Main(args []string) int {
	memory.CollectLate()
	c := newConsole()
	app := newApp(c)
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.Run(args)
	}
	err = cmp.Or(err, c.out.Flush())
	if err == nil {
		return 0
	}
	f := explained(err)
	if f.err != nil {
		c.warn("%s", f.err)
	}
	if f.hint != "" {
		c.warn("hint: %s", f.hint)
	}
	return f.code
}

func explained(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	f := &failure{err: err, code: exitFailed}
	if _, ok := errors.AsType[*settings.Invalid](err); ok {
		f.hint = "Claude Code ignores this whole file until that is corrected"
	}
	switch {
	case errors.Is(err, state.ErrDamaged):
		f.hint = "trustmap apply sets it aside and adopts the entries that are in your settings"
	case errors.Is(err, state.ErrNewer):
		f.hint = "upgrade trustmap"
	case errors.Is(err, writer.ErrMissing):
		f.hint = "put it back first; trustmap apply makes a new one"
	case errors.Is(err, writer.ErrStale), errors.Is(err, settings.ErrChanged):
		f.hint = "run the command again"
	}
	if f.hint != "" || errors.Is(err, screen.ErrCancelled) {
		f.err = fmt.Errorf("%w; nothing was written", err)
	}
	return f
}

// release is set by scripts/release.
var release string

// version is the release, or else what the Go toolchain recorded of the checkout.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

package screen

import (
	"fmt"
	"os"
	"time"
)

// Progress keeps a line up to date on a terminal, from 200 ms on, until it is stopped.
func Progress(text func() string) (stop func()) {
	if !IsTerminal(os.Stderr) {
		return func() {}
	}
	stopped, cleared := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(cleared)
		erase := "" // nothing, until something has been shown
		for {
			select {
			case <-stopped:
				fmt.Fprint(os.Stderr, erase)
				return
			case <-time.After(200 * time.Millisecond):
				fmt.Fprint(os.Stderr, erase, Safe(text()))
				erase = "\r\x1b[K"
			}
		}
	}()
	return func() {
		close(stopped)
		<-cleared
	}
}

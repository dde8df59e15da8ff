package claude

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
)

// Start hands the terminal over to the client, and returns its exit code. The client takes this process's place, so that
// signals reach it and its exit is the caller's. Windows cannot do that, and waits for it instead.
func (c *Client) Start(args []string) (code int, err error) {
	if runtime.GOOS != "windows" {
		return 0, syscall.Exec(c.program, append([]string{c.program}, args...), os.Environ())
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the client to answer
	command := exec.Command(c.program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

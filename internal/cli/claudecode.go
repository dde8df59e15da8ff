package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustmap/internal/secret"
	"trustmap/scanners/target"
)

// isClaudes reports whether Claude Code seems to have started this run. A terminal in an editor has the variable too,
// and a person at it. This stops a slip; it is no security boundary.
func (c *console) isClaudes() bool { return os.Getenv("CLAUDECODE") != "" && !c.terminal }

func refuseClaude(ctx *cli.Context) error {
	err := errors.New("this would widen what auto mode allows, which Claude must not do for itself; nothing was written")
	return withHint(err, "ask the user to run this in a terminal of their own: "+commandLine(ctx))
}

// commandLine returns the command as the user should type it: without --yes, so that they see what it does.
func commandLine(ctx *cli.Context) string {
	words := []string{"trustmap", ctx.Command.Name}
	for _, flag := range ctx.Command.Flags {
		name := flag.Names()[0]
		if !ctx.IsSet(name) || name == "yes" {
			continue
		}
		switch flag.(type) {
		case *cli.BoolFlag:
			words = append(words, "--"+name)
		case *cli.StringFlag:
			words = append(words, "--"+name, shellWord(ctx.String(name)))
		default:
			for _, value := range ctx.StringSlice(name) {
				words = append(words, "--"+name, shellWord(value))
			}
		}
	}
	if slices.ContainsFunc(ctx.Args().Slice(), func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = append(words, "--")
	}
	for _, arg := range ctx.Args().Slice() {
		words = append(words, shellWord(arg))
	}
	line := strings.Join(words, " ")
	if dir, err := os.Getwd(); err == nil && dependsOnFolder(ctx) {
		return "cd " + shellWord(dir) + " && " + line
	}
	return line
}

func dependsOnFolder(ctx *cli.Context) bool {
	takesPaths := strings.Contains(ctx.Command.ArgsUsage, "PATH")
	return takesPaths || ctx.IsSet("config") || ctx.IsSet("settings")
}

// shellWord quotes a value. Of a URL it gives only the target, since the rest may hold a credential.
func shellWord(value string) string {
	if t, err := target.Parse(value); err == nil && strings.ContainsAny(value, ":@?") {
		value = t.Name
	}
	value = secret.Redact(value)
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"
	if value != "" && strings.Trim(value, plain) == "" {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

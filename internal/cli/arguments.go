package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustmap/scanners/git"
	"trustmap/scanners/target"
)

const defaultCommand = "apply"

// flagsFirst puts the command first and its flags before its arguments, where urfave/cli needs them.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	flags, operands, err := sortArguments(app, args[1:])
	if err != nil {
		return nil, err
	}
	name := defaultCommand
	switch {
	case len(operands) == 0 && len(flags) == 1 && isAboutProgram(flags[0]):
		return args, nil
	case len(operands) == 0:
	case operands[0] == "help" && (len(operands) == 1 || app.Command(operands[1]) != nil):
		return slices.Concat(args[:1], operands), nil
	case app.Command(operands[0]) != nil:
		name, operands = operands[0], operands[1:]
	case !mayBePath(operands[0]):
		return nil, usageError("%q is neither a command nor a folder", operands[0])
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return []string{args[0], "help", name}, nil
	}
	return slices.Concat([]string{args[0], name}, flags, []string{"--"}, operands), nil
}

func isAboutProgram(flag string) bool {
	return slices.Contains([]string{"help", "h", "version", "v"}, strings.TrimLeft(flag, "-"))
}

func mayBePath(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || strings.ContainsAny(arg, `/\`)
}

// sortArguments keeps each flag's value with it. Which flags take one depends on the command, once that has been seen.
func sortArguments(app *cli.App, args []string) (flags, operands []string, err error) {
	command := app.Command(defaultCommand)
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			return flags, append(operands, args...), nil
		case !strings.HasPrefix(arg, "-") || arg == "-":
			if len(operands) == 0 && app.Command(arg) != nil {
				command = app.Command(arg)
			}
			operands = append(operands, arg)
		case strings.HasSuffix(arg, "=") && takesValue(command, strings.TrimSuffix(arg, "=")):
			return nil, nil, usageError("%s needs a value", strings.TrimSuffix(arg, "="))
		case !takesValue(command, arg):
			flags = append(flags, arg)
		case len(args) == 0 || args[0] == "" || strings.HasPrefix(args[0], "--"):
			return nil, nil, usageError("%s needs a value", arg)
		default:
			flags = append(flags, arg, args[0])
			args = args[1:]
		}
	}
	return flags, operands, nil
}

func takesValue(command *cli.Command, arg string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		_, isSwitch := flag.(*cli.BoolFlag)
		return !isSwitch && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
	})
}

// A parser reads a value that a person typed.
type parser func(string) (target.Target, error)

// parseAll reads the values of a flag.
func parseAll(ctx *cli.Context, flag string, parse parser) ([]target.Target, error) {
	return parseEach("--"+flag+", value", ctx.StringSlice(flag), parse)
}

// parseEach does not repeat a value that it refuses, since that may hold a credential.
func parseEach(what string, values []string, parse parser) ([]target.Target, error) {
	var targets []target.Target
	for i, value := range values {
		t, err := parse(value)
		if err != nil {
			return nil, &failure{fmt.Errorf("%s %d: %w", what, i+1, err), exitUsage, hintFor(err)}
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func hintFor(err error) string {
	if errors.Is(err, target.ErrNotATarget) {
		return "targets look like api.acme.com, *.acme.internal, 10.20.0.0/16, s3://name, ghcr.io/acme or aws:ID"
	}
	return ""
}

// orSSHHost lets a parser also take a Host of the user's ssh configuration.
func orSSHHost(parse parser) parser {
	return func(text string) (target.Target, error) {
		t, err := parse(text)
		if !errors.Is(err, target.ErrNotATarget) {
			return t, err
		}
		if alias, ok := git.CurrentUser().SSHHost(text); ok {
			return alias, nil
		}
		return t, err
	}
}

package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

func option(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func repeated(name, usage string) cli.Flag { return &cli.StringSliceFlag{Name: name, Usage: usage} }

func newApp(c *console) *cli.App {
	var (
		file     = &cli.StringFlag{Name: "settings", Usage: "use `FILE` in place of your user settings", TakesFile: true}
		yes      = &cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "ask no questions", DisableDefaultText: true}
		asJSON   = option("json", "print JSON")
		noVerify = option("no-verify", "do not ask the installed claude whether the settings are in effect")
		dryRun   = option("dry-run", "show the change and write nothing")
		org      = repeated("org", "`ORG`, such as github.com/acme, is mine")
		history  = option("transcripts", "also offer the destinations of Claude Code's commands in the project")
		choices  = []cli.Flag{org, repeated("trust", "trust `TARGET`, a name or a URL, whatever the scan says"), repeated("skip", "leave `TARGET` out"), history}
	)
	command := func(name, args, usage, examples string, action func(*console, *cli.Context) error, flags ...cli.Flag) *cli.Command {
		return &cli.Command{
			Name: name, ArgsUsage: args, Usage: usage, Description: examples, Flags: flags, HideHelpCommand: true,
			Action: func(ctx *cli.Context) error {
				if args == "" && ctx.Args().Present() {
					return usageError("%s takes no arguments", name)
				}
				return action(c, ctx)
			},
			OnUsageError: func(_ *cli.Context, err error, _ bool) error {
				return &failure{err, exitUsage, "see trustmap " + name + " --help"}
			},
		}
	}
	return &cli.App{
		Name: "trustmap", HelpName: "trustmap", Version: version(),
		Usage:     "tell Claude Code's auto mode which infrastructure is your team's own",
		UsageText: "trustmap [COMMAND] [PATH...] [FLAGS]",
		Description: "trustmap                   review this repository, and merge its entries into your settings\n" +
			"trustmap apply ~/src       the same for every repository of your orgs below a folder\n" +
			"trustmap scan              see what it finds, and why; writes nothing\n" +
			"trustmap refresh           see what came and went since\n" +
			"trustmap doctor            check the autoMode block\n\n" +
			"Exit codes: 0 done, 1 failed or not confirmed, 2 wrong usage, 3 something needs a person.",
		Commands: []*cli.Command{
			command("apply", "[PATH...]", "scan, review, confirm and write (the default)",
				"trustmap apply\ntrustmap apply ~/src --yes --org github.com/acme\ntrustmap apply --trust wiki.acme.com --skip s3://acme-old",
				apply, append([]cli.Flag{yes, dryRun, noVerify, file}, choices...)...),
			command("scan", "[PATH...]", "show the proposal with its evidence; write nothing", "trustmap scan --all\ntrustmap scan ~/src/shop --json",
				scan, append([]cli.Flag{asJSON, option("all", "list third parties too")}, choices...)...),
			command("explain", "TARGET [PATH...]", "show the verdict on one target, and every place that names it", "trustmap explain s3://acme-builds",
				explain, org, history),
			command("export", "[PATH...]", "print a settings block for managed settings, claude --settings, Nix or chezmoi",
				"trustmap export ~/src --org github.com/acme > 50-trustmap.json", export, choices...),
			command("refresh", "", "rescan every repository applied so far", "trustmap refresh\ntrustmap refresh --yes     only ever takes targets out\ntrustmap refresh --check",
				refresh, yes, option("check", "write nothing, and exit 3 if anything would change"), noVerify, file),
			command("status", "", "show what trustmap has written, from where, and when", "trustmap status --json", status, asJSON, file),
			command("forget", "PATH|TARGET...", "take a repository's targets, or one target, out again", "trustmap forget ~/src/old-shop\ntrustmap forget wiki.acme.com",
				forget, yes, dryRun, noVerify, file),
			command("blocked", "[PATH]", "list what auto mode has blocked, and what would fix it", "trustmap blocked\ntrustmap blocked . --json",
				blocked, asJSON, org, yes, dryRun, noVerify, file),
			command("undo", "", "revert trustmap's last write", "trustmap undo", undo, yes, dryRun, noVerify, file),
			command("doctor", "[PATH]", "check the autoMode block, whoever wrote it", "trustmap doctor\ntrustmap doctor --fix",
				examine, asJSON, option("fix", `restore "$defaults" where it is missing`), yes, noVerify, file),
			command("add", "LIST TEXT", "add your own sentence to environment, allow, soft_deny or hard_deny",
				`trustmap add environment "Primary use of Claude Code: data engineering"`, add, yes, dryRun, noVerify, file),
			command("hook", "", "for a SessionStart hook: speak up when the repository has new targets", "See docs/onboard.md for the settings.", hook, file),
			command("completion", "bash|zsh|fish", "print a shell's completion script", "source <(trustmap completion bash)", completion),
		},
		Writer: c.out, ErrWriter: os.Stderr, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

// flagsFirst puts the command first and its flags before its arguments, where urfave/cli needs them. Without a
// command it is apply.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	var flags, operands []string
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			operands, rest = append(operands, rest[1:]...), rest[:1]
		case !strings.HasPrefix(arg, "-") || arg == "-":
			operands = append(operands, arg)
		case !takesValue(app, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case len(rest) == 1 || rest[1] == "" || strings.HasPrefix(rest[1], "--"):
			return nil, usageError("%s needs a value", arg)
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	name := "apply"
	switch {
	case len(operands) == 0 && len(flags) == 1 && slices.Contains([]string{"help", "h", "version", "v"}, strings.TrimLeft(flags[0], "-")):
		return args, nil
	case len(operands) == 0:
	case operands[0] == "help" && (len(operands) == 1 || app.Command(operands[1]) != nil):
		return append(args[:1:1], operands...), nil
	case app.Command(operands[0]) != nil:
		name, operands = operands[0], operands[1:]
	default:
		if _, err := os.Stat(operands[0]); err != nil && !strings.ContainsAny(operands[0], `/\`) {
			return nil, usageError("%q is neither a command nor a folder", operands[0])
		}
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return []string{args[0], "help", name}, nil
	}
	return slices.Concat([]string{args[0], name}, flags, []string{"--"}, operands), nil
}

func takesValue(app *cli.App, name string) bool {
	return slices.ContainsFunc(app.Command("apply").Flags, func(flag cli.Flag) bool {
		_, isSwitch := flag.(*cli.BoolFlag)
		return !isSwitch && slices.Contains(flag.Names(), name)
	})
}

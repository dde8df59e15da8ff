package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// command is a row of the table of commands.
type command struct {
	name, args, usage string
	examples          []string
	action            func(*console, *cli.Context) error
	flags             []cli.Flag
}

func option(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func repeated(name, usage string) cli.Flag { return &cli.StringSliceFlag{Name: name, Usage: usage} }

func fileFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

func commands() []command {
	var (
		file        = fileFlag("settings", "use `FILE` in place of your user settings")
		config      = fileFlag("config", "read decisions from `FILE`, in place of ~/.config/trustmap/config.toml")
		asJSON      = option("json", "print JSON")
		org         = repeated("org", "`ORG`, such as github.com/acme, is mine")
		whose       = repeated("org", "the targets are `ORG`'s; needed where you have several")
		domain      = repeated("domain", "`DOMAIN`, such as acme.io, is ours, with the hosts that the files name under it")
		transcripts = option("transcripts", "also offer the destinations of Claude Code's commands in the project")
		choices     = []cli.Flag{
			org, domain, repeated("trust", "trust `TARGET`, a name or a URL, whatever the scan says"),
			repeated("skip", "leave `TARGET` out"), transcripts,
		}
		confirming = []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "ask no questions", DisableDefaultText: true},
			option("verbose", "show the full entries that change"),
			option("no-verify", "do not ask the installed claude whether the settings are in effect"), file,
		}
		writing = append(slices.Clip(confirming), option("dry-run", "show the change and write nothing"))
	)
	return []command{
		{"apply", "[PATH...]", "scan, review, confirm and write (the default)", []string{
			"trustmap apply", "trustmap apply ~/src --yes --org github.com/acme",
			"trustmap apply --domain acme.io --trust wiki.acme.com --skip s3://acme-old",
		}, apply, slices.Concat(choices, []cli.Flag{config}, writing)},
		{"scan", "[PATH...]", "show the proposal with its evidence; write nothing", []string{
			"trustmap scan --all", "trustmap scan ~/src/shop --json",
		}, scan, slices.Concat(choices, []cli.Flag{asJSON, option("all", "list third parties too"), config, file})},
		{"explain", "TARGET [PATH...]", "show whether a target is trusted, its verdict, and every place that names it", []string{
			"trustmap explain s3://acme-builds",
		}, explain, []cli.Flag{org, domain, transcripts, config, file}},
		{"blocked", "[PATH]", "list what auto mode has blocked, and what would fix it", []string{
			"trustmap blocked", "trustmap blocked . --json",
		}, blocked, slices.Concat([]cli.Flag{asJSON, whose, config}, writing)},
		{"trust", "TARGET...", "trust targets or URLs, from any folder", []string{
			"trustmap trust https://wiki.acme.com/home", "trustmap trust 10.20.0.0/16 --org github.com/acme",
		}, trust, slices.Concat([]cli.Flag{whose, config}, writing)},
		{"refresh", "", "rescan every repository applied so far", []string{
			"trustmap refresh", "trustmap refresh --yes     only ever takes targets out", "trustmap refresh --check",
		}, refresh, slices.Concat([]cli.Flag{
			option("check", "write nothing, and exit 3 if anything would change"), config,
		}, confirming)},
		{"status", "", "show what is trusted, what you decided, and where each target came from", []string{
			"trustmap status --json",
		}, status, []cli.Flag{asJSON, file}},
		{"forget", "PATH|TARGET...", "take a repository, an org or a target out again", []string{
			"trustmap forget ~/src/old-shop", "trustmap forget wiki.acme.com", "trustmap forget --org github.com/acme",
		}, forget, slices.Concat([]cli.Flag{
			repeated("org", "take out `ORG` with all its targets and repositories"),
			repeated("domain", "take back your word that `DOMAIN` is yours, and the hosts under it"), config,
		}, writing)},
		{"undo", "", "revert trustmap's last write", []string{"trustmap undo"}, undo, writing},
		{"add", "LIST TEXT", "add your own sentence to environment, allow, soft_deny or hard_deny", []string{
			`trustmap add environment "Primary use of Claude Code: data engineering"`,
		}, add, writing},
		{"remove", "LIST TEXT", "take one of your own sentences out", []string{
			`trustmap remove soft_deny "Never drop the ledger tables"`,
		}, remove, writing},
		{"doctor", "[PATH]", "check the autoMode block, whoever wrote it", []string{
			"trustmap doctor", "trustmap doctor --fix",
		}, examine, slices.Concat([]cli.Flag{asJSON, option("fix", `restore "$defaults" where it is missing`)}, confirming)},
		{"config", "", "print this machine's decisions as a config file", []string{
			"trustmap config > ~/.config/trustmap/config.toml",
		}, printConfig, []cli.Flag{file}},
		{"export", "[PATH...]", "print a settings block for managed settings, claude --settings, Nix or chezmoi", []string{
			"trustmap export ~/src --config team.toml > 50-trustmap.json",
			"trustmap export ~/src --config team.toml --check 50-trustmap.json",
		}, export, slices.Concat(choices, []cli.Flag{
			fileFlag("config", "read decisions from `FILE`; without this, export reads none"),
			fileFlag("check", "compare with the block in `FILE`, and exit 3 if they differ"),
		})},
		{"run", "[-- ARGS]", `start claude with the entries of this repository's org, if its scope is "project"`, []string{
			"trustmap run", "trustmap run -- --resume",
		}, run, []cli.Flag{config, file}},
		{"hook", "", "for a SessionStart hook: speak up about new targets and recent blocks", []string{
			"See docs/onboard.md for the settings.",
		}, hook, []cli.Flag{config, file}},
		{"completion", "bash|zsh|fish", "print a shell's completion script", []string{
			"source <(trustmap completion bash)",
		}, completion, nil},
	}
}

const overview = `trustmap                   review this repository, and merge its entries into your settings
trustmap apply ~/src       the same for every repository of your orgs below a folder
trustmap scan              see what it finds, and why; writes nothing
trustmap blocked           see what auto mode has blocked, and trust what is yours
trustmap refresh           see what came and went since
trustmap doctor            check the autoMode block

Exit codes: 0 done, 1 failed or not confirmed, 2 wrong usage, 3 something needs a person.`

func newApp(c *console) *cli.App {
	app := &cli.App{
		Name: "trustmap", HelpName: "trustmap", Version: version(),
		Usage:       "tell Claude Code's auto mode which infrastructure is your team's own",
		UsageText:   "trustmap [COMMAND] [PATH...] [FLAGS]",
		Description: overview,
		Writer:      c.out, ErrWriter: os.Stderr, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, row := range commands() {
		app.Commands = append(app.Commands, row.on(c))
	}
	return app
}

func (row command) on(c *console) *cli.Command {
	return &cli.Command{
		Name: row.name, ArgsUsage: row.args, Usage: row.usage, Description: strings.Join(row.examples, "\n"),
		Flags: row.flags, HideHelpCommand: true,
		Action: func(ctx *cli.Context) error {
			if row.args == "" && ctx.Args().Present() {
				return usageError("%s takes no arguments", row.name)
			}
			return row.action(c, ctx)
		},
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return &failure{err, exitUsage, "see trustmap " + row.name + " --help"}
		},
	}
}

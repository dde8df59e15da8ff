package cli

import (
	"github.com/urfave/cli/v2"

	"trustmap/internal/cli/screen"
	"trustmap/writer/config"
)

func printConfig(c *console, ctx *cli.Context) error {
	draft, err := loadDraft(ctx)
	if err != nil {
		return err
	}
	text := config.File{Orgs: draft.Decisions(), Sentences: draft.Sentences()}.String()
	if text == "" {
		text = "# Nothing has been decided on this machine yet.\n"
	}
	_, err = c.out.WriteString(screen.SafeJSON(text)) // TOML has JSON's escapes
	return err
}

package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/settings"
)

func listAndSentence(ctx *cli.Context) (list, typed string, err error) {
	list, typed = ctx.Args().Get(0), ctx.Args().Get(1)
	if ctx.NArg() != 2 || config.Tidy(typed) == "" {
		return "", "", usageError("%s needs a list and one sentence, in quotes", ctx.Command.Name)
	}
	if !slices.Contains(settings.Lists, list) {
		return "", "", usageError("the list must be one of %s", strings.Join(settings.Lists, ", "))
	}
	return list, typed, nil
}

func add(c *console, ctx *cli.Context) error {
	list, typed, err := listAndSentence(ctx)
	if err != nil {
		return err
	}
	sentence, advice, err := config.Sentence(list, typed)
	if err != nil {
		return err
	}
	for _, finding := range advice {
		c.warn("advice: %s; %s", finding.Message, finding.Fix)
	}
	s, err := c.openForWriting(ctx, nil, false)
	if err != nil {
		return err
	}
	change, err := s.write(writer.Add(list, sentence), tellNothing)
	if err == nil && len(change.Lists) == 0 {
		c.say("%s has that sentence already.", list)
	}
	return err
}

func remove(c *console, ctx *cli.Context) error {
	list, typed, err := listAndSentence(ctx)
	if err != nil {
		return err
	}
	sentence := config.Tidy(typed)
	if sentence == settings.Defaults {
		return errors.New(`without "$defaults" the list would lose Claude Code's built-in entries; nothing was written`)
	}
	s, err := c.openForWriting(ctx, nil, false)
	if err != nil {
		return err
	}
	_, err = s.write(writer.Remove(list, func(text string) bool { return config.Tidy(text) == sentence }), tellNothing)
	switch {
	case errors.Is(err, writer.ErrNoSuchSentence):
		return withHint(err, "give it whole, as it stands in "+s.store.Settings.String())
	case errors.Is(err, writer.ErrTrustmaps):
		return withHint(err, "trustmap forget takes its targets out")
	}
	return err
}

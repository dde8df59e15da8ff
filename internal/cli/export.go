package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"trustmap/writer"
	"trustmap/writer/config"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// export reads no settings, state, history or config file unasked, so that it gives the same bytes on any machine.
func export(c *console, ctx *cli.Context) error {
	var file config.File
	var err error
	if ctx.IsSet("config") {
		file, err = config.Load(ctx.String("config"))
	}
	if err != nil {
		return err
	}
	s, err := newSurvey(ctx, ctx.Args().Slice(), file)
	if err != nil {
		return err
	}
	if err := s.requireOrgs(); err != nil {
		return err
	}
	s.scan()
	proposal := s.judge()
	change, err := writer.Empty().Run("export", writer.Choose(proposal, s.choice))
	if err != nil {
		return err
	}
	c.warnOfSkipped(proposal)
	c.warnOfPassedOver(change.Outcome)
	c.warnOfRoom(change.Room)
	for _, list := range change.Lists {
		if list.Scope != "" {
			c.warn(`the entries of %s are left out, since its scope is "project"`, list.Scope)
		}
	}
	if ctx.IsSet("check") {
		err = c.checkExport(ctx, listsOf(change))
	} else {
		_, err = c.out.WriteString(settings.Standalone(listsOf(change)))
	}
	if err != nil {
		return err
	}
	return c.failIfStillTrusted(change)
}

// checkExport compares what two blocks say, and not how they are laid out. A sentence that the file alone has
// counts where it stands in a trust slot, or where a config file says what the sentences should be.
func (c *console) checkExport(ctx *cli.Context, lists map[string][]string) error {
	file, err := settings.Locate(ctx.String("check"))
	if err != nil {
		return err
	}
	if !file.Exists() {
		return fmt.Errorf("%s: no such file", file)
	}
	_, document, err := file.Read()
	if err != nil {
		return err
	}
	shifts := slices.DeleteFunc(writer.Differences(document, lists), func(shift writer.Shift) bool {
		return shift.Sort == writer.Removed && !ctx.IsSet("config") && !entry.OnlyTrusts(shift.Name)
	})
	if len(shifts) == 0 {
		c.say("%s is current.", file)
		return nil
	}
	c.preview(shifts, nil)
	return &failure{fmt.Errorf("%s is out of date", file), exitAttention, "export again without --check, and review the change"}
}

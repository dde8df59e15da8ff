package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// widestName is the column beyond which a long name no longer pushes the others' reasons along.
const widestName = 44

// section prints targets by kind, each with its reason and first place. They share a line where it fits.
func (c *console) section(title string, style screen.Style, targets []*propose.Target) {
	if len(targets) == 0 {
		return
	}
	c.paint(style+";"+screen.Bold, "%s (%d)", title, len(targets))
	slices.SortStableFunc(targets, func(a, b *propose.Target) int {
		return slices.Index(target.Kinds, a.Kind) - slices.Index(target.Kinds, b.Kind)
	})
	column, longest := 0, 0
	for _, t := range targets {
		column = max(column, min(len(label(t)), widestName))
		longest = max(longest, len(reason(t))+len(firstPlace(t)))
	}
	oneLine := c.width == 0 || column+longest+8 <= c.width
	for i, t := range targets {
		if i == 0 || t.Kind != targets[i-1].Kind {
			c.paint(screen.Bold, "  %s", kindTitles[t.Kind])
		}
		name, detail := label(t), c.reasonAndPlace(t)
		if oneLine {
			c.print("    " + name + strings.Repeat(" ", max(column-len(name), 0)+2) + detail)
		} else {
			c.print("    " + name)
			c.print("      " + detail)
		}
	}
	c.say("")
}

func (c *console) reasonAndPlace(t *propose.Target) string {
	return strings.TrimSpace(screen.Safe(reason(t)) + "  " + c.colours.Paint(screen.Dim, screen.Safe(firstPlace(t))))
}

// skippedFile is a skipped file in a report.
type skippedFile struct {
	Repository string `json:"repository,omitempty"` // where several were scanned
	finding.Skipped
}

func skippedFiles(proposal *propose.Proposal) []skippedFile {
	files := []skippedFile{}
	for _, repository := range proposal.Repositories {
		for _, skipped := range repository.Skipped {
			file := skippedFile{Skipped: skipped}
			if len(proposal.Repositories) > 1 {
				file.Repository = repository.Path
			}
			files = append(files, file)
		}
	}
	return files
}

func (f skippedFile) String() string {
	if f.Repository != "" {
		f.File = filepath.Base(f.Repository) + "/" + f.File
	}
	return f.File + ": " + f.Reason
}

package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// WorkTrees returns a root together with those of the other work trees that share its history.
func WorkTrees(root string) []string {
	roots := []string{root}
	gitDir := gitDirOf(root)
	if gitDir == "" {
		return roots
	}
	common := cmp.Or(pointedTo(filepath.Join(gitDir, "commondir"), ""), gitDir)
	if filepath.Base(common) == ".git" {
		roots = append(roots, filepath.Dir(common))
	}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	for _, entry := range linked {
		dotGit := pointedTo(filepath.Join(common, "worktrees", entry.Name(), "gitdir"), "")
		if dotGit != "" {
			roots = append(roots, filepath.Dir(dotGit))
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

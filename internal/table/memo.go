package table

import (
	"strings"
	"sync"
	"sync/atomic"
)

// The bounds on what one Memo keeps.
const (
	maxMemos      = 20_000
	maxMemoLength = 160
)

// Memo returns a function that keeps the answers of a pure one, for texts that a repository repeats over and over.
func Memo[T any](answer func(string) T) func(string) T {
	var known sync.Map
	var count atomic.Int64
	return func(text string) T {
		if kept, ok := known.Load(text); ok {
			return kept.(T)
		}
		if len(text) > maxMemoLength || count.Add(1) > maxMemos {
			return answer(text)
		}
		text = strings.Clone(text) // so that the file's text is not kept with it
		result := answer(text)
		known.Store(text, result)
		return result
	}
}

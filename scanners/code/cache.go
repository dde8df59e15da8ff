package code

import (
	"sync"
	"sync/atomic"
)

// Cache keeps parsed files, since one is read for itself and again for each file that imports it. It is safe for
// concurrent use. A nil Cache keeps nothing.
type Cache struct {
	files sync.Map
	size  atomic.Int64 // of their texts
}

// maxCached bounds the memory of a Cache: expressions take some tens of times the size of their text.
const maxCached = 1 << 20

type cacheKey struct {
	language Language
	text     string
}

func (c *Cache) parse(language Language, text string) (*expression, error) {
	if c == nil {
		return parse(language, text)
	}
	key := cacheKey{language, text}
	parsed, ok := c.files.Load(key)
	if !ok {
		if c.size.Add(int64(len(text))) > maxCached {
			return parse(language, text)
		}
		parsed, _ = c.files.LoadOrStore(key, sync.OnceValues(func() (*expression, error) { return parse(language, text) }))
	}
	return parsed.(func() (*expression, error))()
}

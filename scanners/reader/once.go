package reader

import (
	"runtime"
	"sync"
	"weak"
)

// worked holds a *sync.Map for each repository, for as long as the repository is in use.
var worked sync.Map

// Once works out what several files of a repository need, once for each key. Jobs share the result, so none may
// change it.
func Once[T any](repo *Repo, key string, build func() T) T {
	owner := weak.Make(repo)
	results, known := worked.LoadOrStore(owner, new(sync.Map))
	if !known {
		runtime.AddCleanup(repo, func(owner weak.Pointer[Repo]) { worked.Delete(owner) }, owner)
	}
	result, _ := results.(*sync.Map).LoadOrStore(key, sync.OnceValue(build))
	return result.(func() T)()
}

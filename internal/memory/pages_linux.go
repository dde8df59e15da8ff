package memory

import (
	"runtime"
	"sync"
	"syscall"
)

// ExpectMuch asks for the heap in huge pages. Taking it in small ones is a fifth of a large scan's work, but a short run
// is quicker without.
var ExpectMuch = sync.OnceFunc(func() {
	// The block must not start a collection by itself, which would take it for memory that the run needs.
	room := freeToUse - overhead*3/2 - measured("/gc/heap/allocs:bytes")
	if room <= 0 {
		return
	}
	// Advice holds only for what is mapped already. The block is never touched, and the collection hands it back to Go.
	_ = syscall.Madvise(make([]byte, room), syscall.MADV_HUGEPAGE) // a kernel may not have them
	runtime.GC()
})

package memory

import (
	"runtime"
	"sync"
	"syscall"
)

// ExpectMuch asks for the heap in huge pages. Taking it in small ones is a fifth of a large scan's work, but a short run
// is quicker without.
var ExpectMuch = sync.OnceFunc(func() {
	// Advice holds only for what is mapped already. The block is never touched, and the collection hands it back to Go.
	_ = syscall.Madvise(make([]byte, freeToUse*3/4), syscall.MADV_HUGEPAGE) // a kernel may not have them
	runtime.GC()
})

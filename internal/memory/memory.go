// Package memory tunes Go's heap for a program that is over in a moment.
package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// freeToUse is how much memory a run may take before garbage is collected at all.
const freeToUse = 56 << 20

// CollectLate trades memory for time. Parsers make much short-lived garbage, and most runs are over before they have made
// enough to be worth collecting. A run that keeps more gets half as much again after each collection.
func CollectLate() {
	debug.SetGCPercent(-1)
	limitTo(freeToUse)
}

func limitTo(bytes int64) {
	debug.SetMemoryLimit(bytes)
	runtime.AddCleanup(new(*int), afterCollection, 0)
}

func afterCollection(int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	const overhead = 12 << 20 // the runtime's own, which the limit counts too
	limitTo(max(freeToUse, int64(live[0].Value.Uint64())*3/2+overhead))
}

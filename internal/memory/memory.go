// Package memory tunes Go's heap for a program that is over in a moment.
package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// freeToUse is how much memory a run may take before garbage is collected at all.
	freeToUse = 56 << 20
	// overhead is the runtime's own, which its limit counts too.
	overhead = 12 << 20
)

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

func afterCollection(int) { limitTo(max(freeToUse, measured("/gc/heap/live:bytes")*3/2+overhead)) }

func measured(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

//go:build !linux

package memory

// ExpectMuch does nothing where there are no huge pages to ask for.
func ExpectMuch() {}

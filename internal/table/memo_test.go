package table

import (
	"strconv"
	"strings"
	"testing"
)

func TestAMemoKeepsOnlySoManyShortTexts(t *testing.T) {
	calls := 0
	length := Memo(func(text string) int {
		calls++
		return len(text)
	})
	callsFor := func(text string) int {
		calls = 0
		for range 2 {
			if length(text) != len(text) {
				t.Fatalf("a wrong answer for %q", text)
			}
		}
		return calls
	}
	short, long := callsFor("short"), callsFor(strings.Repeat("x", maxMemoLength+1))
	for i := range maxMemos {
		length(strconv.Itoa(i))
	}
	if late := callsFor("late"); short != 1 || long != 2 || late != 2 {
		t.Errorf("asked twice, it worked %d, %d and %d times", short, long, late)
	}
}

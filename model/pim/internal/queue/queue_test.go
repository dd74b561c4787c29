package queue

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Property tests repeat exactly, unless -rapid.seed gives another seed.
var _ = flag.Set("rapid.seed", "1")

func TestPopsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q Queue
		numbers := rapid.SliceOf(rapid.Uint64Range(0, 99)).Draw(t, "numbers")
		for _, n := range numbers {
			q.Push(Item{float64(n / 10), n % 10})
		}
		for _, n := range slices.Sorted(slices.Values(numbers)) {
			if got := q.Pop(); got != (Item{float64(n / 10), n % 10}) {
				t.Fatalf("got %v for %d", got, n)
			}
		}
	})
}

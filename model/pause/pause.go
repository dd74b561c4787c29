// Package pause lets long work on the page's own thread make way for the browser, which
// cannot interrupt WebAssembly. Elsewhere it does nothing.
package pause

var (
	yield func()
	steps int
)

// Step stands in a loop that may be long, wherever all that is in use elsewhere is whole.
func Step() {
	if yield != nil {
		if steps++; steps%256 == 0 {
			Now()
		}
	}
}

// Now is [Step] for a loop whose rounds are long.
func Now() {
	if own := yield; own != nil {
		yield = nil // what runs meanwhile must not pause
		own()
		yield = own
	}
}

// Allow runs work, and calls wait wherever that can pause. It is for a program with one thread.
func Allow(wait, work func()) {
	yield = wait
	defer func() { yield = nil }()
	work()
}

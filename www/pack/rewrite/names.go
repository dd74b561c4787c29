package rewrite

import "regexp"

// finalNames are those of the runtime's functions that never return, but to have their callers
// unwind. After growing the stack, the runtime enters the caller anew.
var finalNames = regexp.MustCompile(`^runtime\.(sigpanic|morestack(_noctxt)?|goPanic\w+|gopanic|panic(shift|divide|dottype[EI]|rangestate|wrap)|throw|fatal)$`)

// A functionSet holds indexes of functions.
type functionSet map[int]bool

// readFinals takes the contents of the name section.
func readFinals(r *reader) functionSet {
	const functionNames = 1
	finals := functionSet{}
	if r.skip(functionNames) {
		r = &reader{rest: r.sized()}
		for count := r.number(); count > 0 && !r.failed; count-- {
			if index, name := r.number(), r.sized(); finalNames.Match(name) {
				finals[index] = true
			}
		}
	}
	return finals
}

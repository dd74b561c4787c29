package rewrite

import "regexp"

// finalNames are those of the runtime's functions that never return, but to have their callers
// unwind. After growing the stack, the runtime enters the caller anew.
var finalNames = regexp.MustCompile(`^runtime\.(sigpanic|morestack(_noctxt)?|goPanic\w+|gopanic|panic(shift|divide|dottype[EI]|rangestate|wrap)|throw|fatal)$`)

// twinNames are those of the functions that are worth a second body, without the tables for resuming.
// Inflating is many short loops, each with a rare call.
var twinNames = regexp.MustCompile(`\.huffmanBufioReader$`)

// A functionSet holds indexes of functions.
type functionSet map[int]bool

// known are the functions that get special treatment.
type known struct {
	finals functionSet // by their index in calls
	twins  functionSet // by their place in the code section
}

// readNames takes the contents of the name section, which lists the functions that have code.
func readNames(r *reader) known {
	const functionNames = 1
	k := known{functionSet{}, functionSet{}}
	if r.skip(functionNames) {
		r = &reader{rest: r.sized()}
		for i, count := 0, r.number(); i < count && !r.failed; i++ {
			index, name := r.number(), r.sized()
			k.finals[index], k.twins[i] = finalNames.Match(name), twinNames.Match(name)
		}
	}
	return k
}

package rewrite

// Made-up opcodes for what leaves a segment.
const (
	opJump   = 0xf0 // arg is the target segment
	opUnwind = 0xf1 // br_if out of the function, to switch goroutines
)

type segment struct {
	code      []instruction
	pc        int  // a value of pc that selects it
	resumable bool // the runtime may enter the function here
	sources   []int
	loopEnd   int // the last segment of the loop that starts here, or -1
}

type function struct {
	prefix, suffix []byte // around the compiler's loop
	table          []int  // the segment for each pc
	segments       []segment
	finals         functionSet
}

// decode returns nil unless the body has exactly the compiler's shape.
func decode(body []byte, finals functionSet) *function {
	r, f := &reader{rest: body}, &function{finals: finals}
	for n := r.number(); n > 0 && !r.failed; n-- { // locals
		r.number()
		r.byte()
	}
	for len(r.rest) > 0 && r.rest[0] >= opLocalGet && r.rest[0] <= opGlobalSet { // caching the stack pointer
		r.instruction()
	}
	unwinds := r.skip(opBlock, noResult)
	f.prefix = body[:len(body)-len(r.rest)]
	if !r.skip(opLoop, noResult) {
		return nil
	}
	for r.skip(opBlock, noResult) {
		f.segments = append(f.segments, segment{pc: -1, loopEnd: -1})
	}
	if !r.skip(opLocalGet, pcLocal, opBrTable) {
		return nil
	}
	for n := r.number(); n >= 0 && !r.failed; n-- {
		target := r.number()
		if target >= len(f.segments) {
			return nil
		}
		if f.segments[target].pc < 0 {
			f.segments[target].pc = len(f.table)
		}
		f.table = append(f.table, target)
	}
	if !r.skip(opEnd) || f.table[0] != 0 {
		return nil
	}
	for i := range f.segments {
		if f.segments[i].pc < 0 || !f.decodeSegment(r, i, unwinds) {
			return nil
		}
	}
	f.suffix = r.rest
	f.findResumes()
	f.reorder()
	return f
}

func (f *function) decodeSegment(r *reader, index int, unwinds bool) bool {
	var code []instruction
	toLoop := len(f.segments) - 1 - index // the label of the compiler's loop
	for depth := 0; depth >= 0; {
		in := r.instruction()
		switch n := len(code); {
		case r.failed:
			return false
		case in.op >= opBlock && in.op <= opIf:
			depth++
		case in.op == opEnd:
			depth--
		case in.op != opBr && in.op != opBrIf || in.arg < depth:
		case in.op == opBrIf && unwinds && in.arg == depth+toLoop+1:
			in.op = opUnwind
		case in.op == opBr && in.arg == depth+toLoop && n >= 2 && code[n-2].op == opI32Const && code[n-1].op == opLocalSet && code[n-1].arg == pcLocal:
			in.op, in.arg = opJump, f.table[min(code[n-2].arg, len(f.table)-1)]
			code = code[:n-2]
		default:
			return false
		}
		code = append(code, in)
	}
	f.segments[index].code = simplify(code[:len(code)-1], f.finals)
	return true
}

// findResumes marks the entry, what follows a call, and what starts with a call
// without arguments: after a recovered panic the runtime enters at the call of deferreturn.
func (f *function) findResumes() {
	afterCall := true
	for i := range f.segments {
		s := &f.segments[i]
		code := s.code
		pushesReturn := len(code) > 2 && code[1].op == opI32Const && code[1].arg == 8 && code[2].op == opI32Sub && code[len(code)-1].op != opReturn
		s.resumable = afterCall || pushesReturn
		afterCall = len(code) > 0 && code[len(code)-1].op == opUnwind
	}
}

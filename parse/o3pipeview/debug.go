package o3pipeview

import (
	"bytes"
	"encoding/binary"

	"stagelight/parse/lines"
)

// A debugLine is what gem5's other debug flags print: "<tick>: <object>: <message>".
type debugLine struct {
	tick            int64
	text            []byte // all of it
	object, message []byte
}

func splitDebug(line []byte) (d debugLine, ok bool) {
	d.text = lines.Trim(line)
	tick, rest := leadingNumber(d.text)
	if len(rest) == len(d.text) || len(rest) == 0 || rest[0] != ':' || !inRange(tick) {
		return d, false
	}
	d.tick, d.message = tick, lines.Trim(rest[1:])
	if end := bytes.IndexByte(d.message, ' '); end > 0 && d.message[end-1] == ':' {
		d.object, d.message = d.message[:end-1], d.message[end+1:]
	}
	return d, true
}

// fromGem5 tells the names of gem5's objects from what other logs have in their place.
func (d *debugLine) fromGem5() bool {
	root, _, _ := bytes.Cut(d.object, []byte("."))
	switch string(root) {
	case "global", "system", "board", "testsys":
		return true
	}
	return has(d.object, ".cpu") || has(d.message, "[sn:")
}

func has(text []byte, part string) bool { return bytes.Contains(text, []byte(part)) }

// leadingNumber returns the number that text starts with, and what follows it.
// If there is none, all of text follows.
func leadingNumber(text []byte) (number int64, rest []byte) {
	end := 0
	for end < len(text) && lines.IsDigit(text[end]) {
		end++
	}
	number, ok := lines.Number(text[:end])
	if !ok {
		return 0, text
	}
	return number, text[end:]
}

// numberAfter returns the number that follows the first mark in text, and what follows that.
func numberAfter(text []byte, mark string) (number int64, rest []byte, ok bool) {
	_, after, _ := bytes.Cut(text, []byte(mark))
	number, rest = leadingNumber(after)
	return number, rest, len(rest) < len(after)
}

// debugState is what earlier debug lines mean for later ones.
type debugState struct {
	// The op last named. A line that names none goes to it if it comes directly
	// after, in the same tick; anything later is more likely about something else.
	number, tick, line int64
	cpu                int

	cpuNames  map[string][]byte // by object
	registers map[string]*register
	name      []byte
}

// A register is one physical register of one CPU.
type register struct{ holds *result }

func (p *parser) parseDebug(d *debugLine) {
	s := &p.debug
	number, _, named := numberAfter(d.message, "sn:")
	if named {
		s.number, s.tick, s.cpu = number, d.tick, p.lines.cpus.index(s.cpuName(d.object))
	} else if s.line == 0 || s.line != p.line-1 || s.tick != d.tick {
		return
	} else if name := s.cpuName(d.object); len(name) > 0 && len(p.lines.cpus.lastName) > 0 && !bytes.Equal(name, p.lines.cpus.lastName) {
		return // the next CPU has begun its cycle
	}
	s.line = p.line
	// A line can reach its op while that is in the window, as long as the ledger has room for it.
	p.window.widen(p.lines.bytes < maxWaitingBytes/2)
	f := p.lines.factsOf(s.cpu, s.number, d.tick)
	f.addNote(d.tick, d.text)
	if named && f.thread == noThread {
		if thread, _, ok := numberAfter(d.message, "[tid:"); ok && inRange(thread) {
			f.thread = thread
		}
	}
	switch {
	case has(d.object, ".rename"):
		s.parseRename(d, f)
	case has(d.object, ".memDep"):
		if has(d.message, "Completed mem") {
			f.memoryAt = d.tick
		}
	case has(d.object, ".iew.lsq.thread"):
		if has(d.message, "Read called") || has(d.message, "Doing write") {
			f.addDetail(d.message)
		}
	case string(d.object) == "user", string(d.object) == "global" && has(d.message, "RegFile"):
		f.addDetail(d.message)
	}
}

// cpuName is [cpuName] with a memory.
func (s *debugState) cpuName(object []byte) []byte {
	name, known := s.cpuNames[string(object)]
	if !known {
		if name = bytes.Clone(cpuName(object)); s.cpuNames == nil || len(s.cpuNames) == 16*maxCPUs {
			s.cpuNames = map[string][]byte{}
		}
		s.cpuNames[string(object)] = name
	}
	return name
}

// parseRename follows the physical registers. Renaming is in program order, so the
// latest writer in the log is the right one, whatever the order of the blocks.
// Old releases number all registers through and name no class.
func (s *debugState) parseRename(d *debugLine, f *facts) {
	const writes = "to physical reg "
	if index, rest, ok := numberAfter(d.message, "got phys reg "); ok {
		if r := s.register(d.object, rest, index); r != nil && r.holds != nil {
			f.addRead(r.holds)
		}
	} else if index, _, ok := numberAfter(d.message, writes); ok {
		before, _, _ := bytes.Cut(d.message, []byte(writes))
		if r := s.register(d.object, before, index); r != nil {
			if f.result == nil {
				f.result = &result{number: f.number}
			}
			r.holds = f.result
		}
	}
}

// register returns a register whose class is in parentheses in text, or nil if that is "invalid".
func (s *debugState) register(object, text []byte, index int64) *register {
	const most = 1 << 20
	_, class, _ := bytes.Cut(text, []byte("("))
	if class, _, _ = bytes.Cut(class, []byte(")")); string(class) == "invalid" {
		return nil
	}
	s.name = append(append(binary.AppendVarint(s.name[:0], index), object...), class...)
	r := s.registers[string(s.name)]
	if r == nil && len(s.registers) < most {
		if r = new(register); s.registers == nil {
			s.registers = map[string]*register{}
		}
		s.registers[string(s.name)] = r
	}
	return r
}

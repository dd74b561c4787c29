package timing

import "stagelight/model/pim"

// fillCycles is when the first instruction of a core leaves dispatch.
const fillCycles = 3

// dispatch issues a core's instructions in order, until the next one depends on
// a step whose end is not known yet. That step wakes the core again.
func (s *simulator) dispatch(c *core) {
	code := c.Core.Code
	for ; int(c.pc) < len(code); c.pc++ {
		in := &code[c.pc]
		if in.Op == pim.Sldi { // two instructions in three
			c.registers[in.Rd%pim.NumRegisters] = in.A
		} else if in.Op < pim.Mvmul {
			s.scalar(c, in)
		} else if !s.issue(c, in) {
			return
		}
	}
}

// scalar keeps the registers, whose values decide hazards, and the widths.
func (s *simulator) scalar(c *core, in *pim.Instr) {
	rd, rs1, rs2 := &c.registers[in.Rd%pim.NumRegisters], c.register(int32(in.Rs1)), c.register(in.A)
	switch in.Op {
	case pim.Sld:
		*rd = 0 // the contents of memory are not modelled
	case pim.Sadd:
		*rd = rs1 + rs2
	case pim.Ssub:
		*rd = rs1 - rs2
	case pim.Smul:
		*rd = rs1 * rs2
	case pim.Saddi:
		*rd = rs1 + in.A
	case pim.Smuli:
		*rd = rs1 * in.A
	case pim.Setbw:
		c.widths = s.widths(in.B, in.C)
	}
}

func (c *core) register(number int32) int32 { return c.registers[uint32(number)%pim.NumRegisters] }

// putOff moves the issue of a step to time, if that is later.
func (step *Step) putOff(time float64, cause Cause, by int32) {
	if time > step.Issue {
		step.Issue, step.held, step.heldBy = time, cause, by
	}
}

// issue starts the instruction at c.pc, unless its time of issue cannot be known yet.
func (s *simulator) issue(c *core, in *pim.Instr) bool {
	index := int32(len(c.Steps))
	step := Step{PC: c.pc, Op: in.Op, Peer: pim.NoRef}
	if index == 0 {
		step.Issue = (fillCycles + float64(c.pc)) * s.period
	} else {
		previous := &c.Steps[index-1]
		slots := float64(c.pc-previous.PC) * s.period
		step.Issue = previous.Issue + slots
		// Slots are freed oldest first, and a full ROB stops the scalars too.
		if c.freed <= index-s.slots {
			if !c.ended(c.freed) {
				return false
			}
			if c.Steps[c.freed].Commit > c.Steps[c.lastFreed].Commit {
				c.lastFreed = c.freed
			}
			c.freed++
		}
		if c.freed > 0 {
			step.putOff(c.Steps[c.lastFreed].Commit+slots, ROB, c.lastFreed)
		}
	}
	if c.overlap && !s.clear(c, in, &step) {
		return false
	}
	c.Steps = append(c.Steps, step)
	j := c.job(index)
	j.time, j.stage, j.due = step.Issue, 0, false
	s.price(c, in, j)
	s.advance(c, index)
	return true
}

// clear puts a step off until its unit is idle and it collides with no step in
// flight. It reports whether that time is known, and if so takes the unit.
func (s *simulator) clear(c *core, in *pim.Instr, step *Step) bool {
	index, unit := int32(len(c.Steps)), in.Op.Unit()
	if after := c.unitAfter[unit]; after != noStep {
		if !c.ended(after) {
			return false
		}
		step.putOff(s.edge(c.Steps[after].End)+s.period, BusyUnit, after)
	}
	touched := s.footprint(c, in)
	c.oldest = max(c.oldest, c.freed)
	for c.oldest < index && c.ended(c.oldest) && c.Steps[c.oldest].Commit < step.Issue {
		c.oldest++
	}
	for earlier := c.oldest; earlier < index; earlier++ {
		if !touched.collides(&c.job(earlier).touched) {
			continue
		}
		if !c.ended(earlier) {
			return false
		}
		step.putOff(c.Steps[earlier].Commit+s.period, Hazard, earlier)
	}

	c.job(index).touched = touched
	c.unitAfter[unit] = index
	if unit == pim.MatrixUnit {
		// Array groups work in parallel. The unit is blocked only while an mvmul
		// sits in its holding register, until the one before it in its group ends.
		id := groupID{c.index, in.C}
		before, used := s.groups[id]
		if !used {
			before = noStep
		}
		c.unitAfter[unit], s.groups[id] = before, index
	}
	return true
}

package timing

import (
	"stagelight/model"
	"stagelight/model/pim"
)

// A stage is one thing that an instruction does between its issue and its end.
type stage uint8

const (
	end stage = iota
	enterGroup
	readLocal
	compute
	writeLocal
	reachMemory // take the port and cross the network
	useMemory
	request // ask the receiver to take a message
	meet    // wait for the other end
	transmit
	notify
	await
)

// plans lists the stages of each op. An op that is not known has none.
var plans = func() (plans [256][5]stage) {
	for op := pim.Vvadd; op <= pim.Vrsl; op++ {
		plans[op] = [5]stage{readLocal, compute, writeLocal}
		if op <= pim.Vvsra {
			plans[op] = [5]stage{readLocal, readLocal, compute, writeLocal}
		}
	}
	plans[pim.Mvmul] = [5]stage{enterGroup, readLocal, compute, writeLocal}
	plans[pim.Ld] = [5]stage{reachMemory, useMemory, writeLocal}
	plans[pim.St] = [5]stage{readLocal, reachMemory, useMemory}
	plans[pim.Lldi] = [5]stage{writeLocal}
	plans[pim.Lmv] = [5]stage{readLocal, writeLocal}
	plans[pim.Send] = [5]stage{request, meet, readLocal, transmit}
	plans[pim.Recv] = [5]stage{meet, writeLocal}
	plans[pim.Sync] = [5]stage{notify}
	plans[pim.Wait] = [5]stage{await}
	return plans
}()

// A job is a step in flight.
type job struct {
	time                 float64 // how far it has come
	read, compute, write float64
	touched              footprint
	stage                uint8 // index in its plan
	due                  bool  // the event queue has reached its time
}

// A resource serves one instruction at a time, first come, first served.
type resource struct {
	free float64
	user pim.Ref
}

// wait makes a step wait until a time, if that is still ahead of it.
func (c *core) wait(step int32, until float64, cause Cause, by pim.Ref) {
	if j := c.job(step); until > j.time {
		c.Waits = append(model.Doubled(c.Waits), Wait{j.time, until, by, step, cause})
		j.time = until
	}
}

// use queues a step for a resource and holds both for a duration.
func (c *core) use(step int32, r *resource, cause Cause, duration float64) {
	c.wait(step, r.free, cause, r.user)
	j := c.job(step)
	j.time += duration
	*r = resource{j.time, c.Ref(int(step))}
}

// inTurn reports whether no other step can still reach a shared resource before
// this one. If one might, the step is resumed when its time has come.
func (s *simulator) inTurn(c *core, step int32) bool {
	j := c.job(step)
	due := j.due
	j.due = false
	if !due {
		s.post(j.time, c, step, 0)
	}
	return due
}

// resume goes on with a step that had stopped, and then with its core.
func (s *simulator) resume(c *core, step int32) {
	if s.advance(c, step) {
		s.woken = append(s.woken, c.index)
	}
}

// advance takes a step through its stages, and reports whether it got to the
// end. If not, whatever it stopped for resumes it.
func (s *simulator) advance(c *core, step int32) bool {
	j, in := c.job(step), c.instr(step)
	for plan := &plans[in.Op]; ; j.stage++ {
		switch stage := plan[j.stage]; stage {
		case end:
			s.commit(c, step)
			return true
		case readLocal, writeLocal:
			duration := j.read
			if stage == writeLocal {
				duration = j.write
			}
			if !c.overlap {
				j.time += duration
			} else if s.inTurn(c, step) {
				c.use(step, &c.local, LocalMemory, duration)
			} else {
				return false
			}
		case compute:
			j.time += j.compute
		case enterGroup:
			if before := c.unitAfter[pim.MatrixUnit]; before != noStep {
				if !c.ended(before) {
					c.holding = step
					return false
				}
				c.wait(step, c.Steps[before].End, ArrayGroup, c.Ref(int(before)))
			}
			j.time = s.edge(j.time) + s.period
		case reachMemory:
			bytes := float64(in.Size())
			if in.Op == pim.Ld {
				bytes = 1 // the address; the reply crosses the network for nothing
			}
			c.use(step, &c.port, Port, s.network(c.toMemory, bytes))
		case useMemory:
			if !s.inTurn(c, step) {
				return false
			}
			rate := s.globalWrite
			if in.Op == pim.Ld {
				rate = s.globalRead
			}
			c.use(step, &s.global, GlobalMemory, rate.of(float64(in.Size())))
			c.port.free = j.time
		case request:
			c.use(step, &c.port, Port, s.message(c, in.Peer(), 1))
			c.port.free += requestLinger
		case meet:
			if !s.meet(c, step) {
				return false
			}
		case transmit:
			s.transmit(c, step)
		case notify:
			s.notify(c, step)
		case await:
			if !s.await(c, step) {
				return false
			}
		}
	}
}

func (s *simulator) commit(c *core, index int32) {
	step := &c.Steps[index]
	step.End = c.job(index).time
	step.Commit = s.edge(step.End) + s.period
	if step.Op == pim.Mvmul {
		step.Commit = max(step.Commit, c.matrixCommit+s.period) // one a cycle
		c.matrixCommit = step.Commit
		if held := c.holding; held != noStep && c.unitAfter[pim.MatrixUnit] == index {
			c.holding = noStep
			s.resume(c, held)
		}
	}
	c.Finish = max(c.Finish, step.Commit)
}

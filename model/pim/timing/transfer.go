package timing

import "stagelight/model/pim"

// requestLinger is how long a port stays busy after the request of a send has arrived.
const requestLinger = 1 * psPerNS

func (s *simulator) message(from *core, to int32, bytes float64) float64 {
	if from.peer != to {
		from.peer, from.toPeer = to, s.arch.LinkTime(from.Core.ID, to)
	}
	return s.network(from.toPeer, bytes)
}

// core returns the state of a core by its id, or nil if the program has no such core.
func (s *simulator) core(id int32) *core {
	if i := s.run.Program.Index(id); i >= 0 {
		return &s.cores[i]
	}
	return nil
}

// meet brings a send or recv to the rendezvous, and reports whether it can go
// on at once. Transfers of a core run one by one, so the k-th send from a core
// meets the k-th recv that names it. A core that is not in the program is always ready.
func (s *simulator) meet(c *core, step int32) bool {
	in := c.instr(step)
	other := s.core(in.Peer())
	if other == nil {
		back, j := s.arch.LinkTime(in.Peer(), c.Core.ID), c.job(step)
		if in.Op == pim.Send {
			j.time += s.network(back, 1)
		} else {
			c.use(step, &c.port, Port, s.message(c, in.Peer(), 1))
			j.time += s.network(back, float64(in.Size()))
		}
		return true
	}
	theirs := other.parked
	if theirs == noStep || other.instr(theirs).Op != pim.Send+pim.Recv-in.Op || other.instr(theirs).Peer() != c.Core.ID {
		c.parked = step
		return false
	}
	other.parked = noStep
	if in.Op == pim.Send {
		s.grant(c, step, other, theirs)
		return true
	}
	s.grant(other, theirs, c, step)
	other.job(theirs).stage++
	s.resume(other, theirs) // and the send resumes this recv when it has the data
	return false
}

// grant has a receiver answer the request of a send.
func (s *simulator) grant(sender *core, send int32, receiver *core, recv int32) {
	sendRef, recvRef := sender.Ref(int(send)), receiver.Ref(int(recv))
	sender.Steps[send].Peer, receiver.Steps[recv].Peer = recvRef, sendRef
	if sent, expected := sender.instr(send).Size(), receiver.instr(recv).Size(); sent != expected {
		s.add(SizeMismatch, sendRef, "sends %d B, but the recv at %v takes %d B", sent, recvRef, expected)
	}
	flight := s.message(receiver, sender.Core.ID, 1)
	receiver.wait(recv, sender.job(send).time, Peer, sendRef)
	receiver.use(recv, &receiver.port, Port, flight)
	arrival := receiver.job(recv).time
	sender.wait(send, arrival-flight, Peer, recvRef)
	sender.job(send).time = arrival
	sender.receiving = recv
}

// transmit puts the data of a send on its port. The send ends here, before delivery.
func (s *simulator) transmit(c *core, step int32) {
	in := c.instr(step)
	delivery := s.enqueue(c, step, float64(in.Size()))
	if receiver := s.core(in.Peer()); receiver != nil {
		j := receiver.job(c.receiving)
		// The receiver shares any wait of the sender for its local memory.
		receiver.wait(c.receiving, c.job(step).time-c.job(step).read, Peer, c.Ref(int(step)))
		j.time = delivery
		j.stage++
		s.resume(receiver, c.receiving)
	}
}

// enqueue leaves a message for the peer of a step on the port, and returns when it arrives.
func (s *simulator) enqueue(c *core, step int32, bytes float64) float64 {
	arrival := max(c.job(step).time, c.port.free) + s.message(c, c.instr(step).Peer(), bytes)
	c.port = resource{arrival, c.Ref(int(step))}
	return arrival
}

type counterID struct{ core, number int32 }

// A counter holds the syncs that have arrived and that no wait has used, oldest first.
type counter struct{ arrivals []arrival }

type arrival struct {
	time       float64
	core, step int32 // core is an index
}

func (s *simulator) counter(id counterID) *counter {
	if s.counters[id] == nil {
		s.counters[id] = &counter{}
	}
	return s.counters[id]
}

// notify starts a sync, which does not wait for its message to arrive.
func (s *simulator) notify(c *core, step int32) {
	s.post(s.enqueue(c, step, 1), c, step, arrivalBit)
	c.job(step).time += s.period
}

// signal delivers a sync.
func (s *simulator) signal(c *core, step int32, time float64) {
	in := c.instr(step)
	target := s.core(in.Peer())
	if target == nil {
		return
	}
	counter := s.counter(counterID{in.Peer(), in.B})
	counter.arrivals = append(counter.arrivals, arrival{time, c.index, step})
	if waiting := target.parked; waiting != noStep && target.Steps[waiting].Op == pim.Wait {
		target.parked = noStep
		s.resume(target, waiting)
	}
}

// await reports whether the counter of a wait suffices, and if so subtracts from it.
func (s *simulator) await(c *core, step int32) bool {
	in := c.instr(step)
	counter, needed := s.counter(counterID{c.Core.ID, in.B}), int(max(in.C, 0))
	if len(counter.arrivals) < needed {
		c.parked = step
		return false
	}
	for i, a := range counter.arrivals[:needed] {
		from := &s.cores[a.core]
		from.Steps[a.step].Peer = c.Ref(int(step))
		if i == needed-1 {
			c.Steps[step].Peer = from.Ref(int(a.step))
			c.wait(step, a.time, Counter, c.Steps[step].Peer)
		}
	}
	counter.arrivals = counter.arrivals[needed:]
	return true
}

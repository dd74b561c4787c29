package coregen

import "io"

// Write logs a run of about size bytes as Kanata. The same seed gives the same log.
func Write(w io.Writer, seed uint64, size int64) error {
	k := &kanataLog{log: newLog(w, '\t')}
	k.line("Kanata").text("0004").end()
	k.line("C=", 0).end()
	simulate(k, &k.log, seed, size)
	return k.Flush()
}

var stageNames = [...]string{"F", "Dc", "Rn", "Sc", "Is", "X", "Ag", "Xm", "Wb", "Cm"}

// A kanataLog prints every event as it happens.
type kanataLog struct {
	log
	retireID int64
}

func (k *kanataLog) fetched(o *op) {
	k.line("I", o.id, o.id, 0).end()
	k.line("L", o.id, 0).text(o.label).end()
	k.line("S", o.id, 0).text(stageNames[fetch]).end()
}

func (k *kanataLog) moved(o *op, from stage) {
	k.line("E", o.id, 0).text(stageNames[from]).end()
	k.line("S", o.id, 0).text(stageNames[o.stage]).end()
}

func (k *kanataLog) stalled(o *op) {
	command := "E"
	if o.stalled {
		command = "S"
	}
	k.line(command, o.id, 1).text("stl").end()
}

func (k *kanataLog) issued(o *op) {
	for _, p := range o.producers {
		k.line("W", o.id, p.id, 0).end()
	}
}

func (k *kanataLog) accessed(o *op, address uint64) {
	outcome := "L1 hit"
	if o.delay >= 50 {
		outcome = "L2 miss, from DRAM"
	} else if o.delay > 1 {
		outcome = "L1 miss, L2 hit"
	}
	k.line("L", o.id, 2).text(outcome).hex(", address ", address).end()
}

func (k *kanataLog) computed(o *op, value uint64) {
	k.line("L", o.id, 1).text(registers[o.target]).hex(" = ", value).end()
}

func (k *kanataLog) mispredicted(o *op) { k.line("L", o.id, 1).text("mispredicted").end() }

func (k *kanataLog) retired(o *op) {
	k.finish(o, k.retireID, 0)
	k.retireID++
}

func (k *kanataLog) flushed(o *op) { k.finish(o, 0, 1) }

func (k *kanataLog) finish(o *op, retireID, kind int64) {
	k.line("E", o.id, 0).text(stageNames[o.stage]).end()
	k.line("R", o.id, retireID, kind).end()
}

func (k *kanataLog) ticked() { k.line("C", 1).end() }

package o3pipeview

// maxKeptText is the largest buffer that is worth reusing.
const maxKeptText = 4 << 10

const shelfOps = 256

// A pool lends ops. The window holds more of them than a CPU's cache does, and
// reads them back by number. So each number has a home, next to its neighbours',
// which makes those reads sequential; that halves the time of a load.
type pool struct {
	homes  [ringSize / shelfOps]*[shelfOps]op
	spares []*op // for ops whose home is taken
}

func newShelf() *[shelfOps]op {
	shelf := new([shelfOps]op)
	for i := range shelf {
		o := &shelf[i]
		o.text, o.producers = o.textRoom[:0], o.producerRoom[:0]
	}
	return shelf
}

// get returns an op to be filled in.
func (p *pool) get(number int64) *op {
	shelf := &p.homes[uint64(number)%ringSize/shelfOps]
	if *shelf == nil {
		*shelf = newShelf()
	}
	if o := &(*shelf)[uint64(number)%shelfOps]; !o.lent {
		o.lent = true
		return o
	}
	if len(p.spares) == 0 {
		for shelf, i := newShelf(), 0; i < shelfOps; i++ {
			shelf[i].spare = true
			p.spares = append(p.spares, &shelf[i])
		}
	}
	o := p.spares[len(p.spares)-1]
	p.spares = p.spares[:len(p.spares)-1]
	return o
}

func (p *pool) put(o *op) {
	if cap(o.text) > maxKeptText {
		o.text = o.textRoom[:0]
	}
	if o.lent = false; o.spare {
		p.spares = append(p.spares, o)
	}
}

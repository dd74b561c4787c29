package o3pipeview

// maxKeptText is the largest buffer that is worth reusing.
const maxKeptText = 4 << 10

const shelfOps = 256

// A pool lends ops. The window reads them back by number, so each number has a
// home next to its neighbours', which makes those reads sequential.
type pool struct {
	homes  [maxSpan / shelfOps]*[shelfOps]op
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

// get returns an op to be filled in. Homes repeat every span numbers, a power of two.
func (p *pool) get(number, span int64) *op {
	shelf := &p.homes[uint64(number&(span-1))/shelfOps]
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

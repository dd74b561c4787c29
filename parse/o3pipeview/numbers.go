package o3pipeview

const pageBits = 9

type numberPage [1 << pageBits / 64]uint64

// A numberSet remembers which sequence numbers have been used, in about a bit each.
type numberSet struct {
	pages  map[int64]*numberPage
	recent [8]struct {
		index int64
		page  *numberPage
	}
}

// add reports whether the number was there already.
func (s *numberSet) add(number int64) bool {
	index := number >> pageBits
	r := &s.recent[index&7]
	if r.page == nil || r.index != index {
		if r.index, r.page = index, s.pages[index]; r.page == nil {
			if r.page = new(numberPage); s.pages == nil {
				s.pages = map[int64]*numberPage{}
			}
			s.pages[index] = r.page
		}
	}
	word, bit := r.page.locate(number)
	had := *word&bit != 0
	*word |= bit
	return had
}

func (s *numberSet) has(number int64) bool {
	page := s.pages[number>>pageBits]
	if page == nil {
		return false
	}
	word, bit := page.locate(number)
	return *word&bit != 0
}

func (p *numberPage) locate(number int64) (word *uint64, bit uint64) {
	return &p[number>>6&int64(len(p)-1)], 1 << (number & 63)
}

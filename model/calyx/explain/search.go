package explain

import (
	"stagelight/model"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
	"stagelight/model/search"
)

// A corpus is the things of a document, each numbered one less than its id.
type corpus struct{ *Document }

func (c corpus) text(dst []byte, n int) []byte {
	t := c.Things[n+1]
	dst = append(dst, title(t)...)
	if node := t.Node; node != nil {
		for _, text := range [...]string{node.Bindings, node.Unique, node.Descriptor} {
			if text != "" {
				dst = append(append(dst, ' '), text...)
			}
		}
	}
	if t.Declared != nil {
		for _, a := range t.Declared.Assignments {
			dst = append(append(append(dst, ' '), a.Text...), ';')
		}
	}
	if t.Component.ID == profile.ID(n+1) {
		for _, in := range t.Component.Instances {
			dst = append(append(dst, ' '), in.Path...)
		}
	}
	return dst
}

func (c corpus) Len() int { return len(c.Things) - 1 }

func (c corpus) Find(m *search.Matcher, first, end int, progress model.Progress) ([]int32, error) {
	return m.Rows(first, end, c.text, progress)
}

func (corpus) Number(place panel.Place) int32 { return place.Node - 1 }

func (c corpus) Time(n int32) float64 {
	first, _ := c.firstSlice(n + 1)
	return float64(first.Start)
}

func (c corpus) Describe(n int32) (place *panel.Place, name, text string) {
	return thingPlace(n + 1), where(c.Things[n+1]), string(c.text(nil, int(n)))
}

package explain

import (
	"errors"
	"fmt"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/cutlass/ring"
	"stagelight/model/panel"
	"stagelight/model/timeline"
)

func (d *Document) spanPlace(p ring.Params, k int, ph phase) *panel.Place {
	row, start, end := d.span(p, k, ph)
	return &panel.Place{Row: row, Item: k*int(phases) + int(ph), Start: start, End: end, Node: d.standsFor(phaseLooks[ph].op)}
}

// cause says why a phase lasts as long as it does, and returns the span that it waits for, if any.
func (d *Document) cause(p ring.Params, k int, ph phase) (text string, tile int, awaited phase) {
	switch slot := k % p.Stages; ph {
	case awaitingSlot:
		if k -= p.Stages; k < 0 {
			return "On the first lap every slot is empty.", -1, 0
		}
		if d.tiles[k].Release > d.tiles[k].Done {
			return fmt.Sprintf("Slot %d still holds tile %d, which is done, but is not released until tile %d has arrived.", slot, k, k+p.Lag), k, held
		}
		return fmt.Sprintf("Slot %d still holds tile %d, until the consumer is done with it.", slot, k), k, computing
	case awaitingData:
		if k >= p.Stages && d.tiles[k].Acquire == d.tiles[k-p.Stages].Release {
			return fmt.Sprintf("Tile %d is still on its way: its load could not start until tile %d gave up slot %d.", k, k-p.Stages, slot), k, loading
		}
		return fmt.Sprintf("Tile %d is still on its way, though its load was issued as early as the producer could.", k), k, loading
	case empty:
		return "The slot is free, but the producer has earlier loads to issue.", k - 1, issuing
	case full:
		return "The data is there, but the consumer is at work on earlier tiles.", k - 1, working
	case held:
		if k+p.Lag < p.Tiles {
			return fmt.Sprintf("With a release lag of %d, the slot is kept until tile %d has arrived.", p.Lag, k+p.Lag), k + p.Lag, loading
		}
	}
	return "", -1, 0
}

// highlight lights, for a span, its tile's whole way and what it waits for; and for an op, the spans of its kind.
func (d *Document) highlight(place *panel.Place) timeline.Highlight {
	h, p := timeline.Highlight{While: place}, d.params()
	if k, ph, isSpan := d.tileAt(*place); isSpan {
		for each := range phases {
			h.Places = append(h.Places, *d.spanPlace(p, k, each))
		}
		if _, tile, awaited := d.cause(p, k, ph); tile >= 0 {
			from := d.spanPlace(p, tile, awaited)
			end := func(at *panel.Place) timeline.End {
				return timeline.End{Time: at.End, Key: int32(at.Row), Item: int32(at.Item)}
			}
			h.Places, h.Flows = append(h.Places, *from), []timeline.Flow{{From: end(from), To: end(place)}}
		}
	} else if n, _ := d.nodeAt(*place); n.Kind == cutlass.OpNode {
		for ph, look := range phaseLooks {
			if d.plays(&d.k.Ops[n.Index], look.op) {
				h.Styles = append(h.Styles, int32(ph))
			}
		}
	}
	return h
}

// spanDetails describes a span, and returns where it is now.
func (d *Document) spanDetails(place panel.Place) (details panel.Panel, moved *panel.Place, ok bool) {
	k, ph, ok := d.tileAt(place)
	if !ok {
		return details, nil, false
	}
	p, t := d.params(), d.tiles[k]
	moved = d.spanPlace(p, k, ph)
	about := panel.Facts("", "Length", cycles(moved.End-moved.Start), "Slot", panel.Int(k%p.Stages))
	text, tile, awaited := d.cause(p, k, ph)
	if about.Text = text; tile >= 0 {
		about.Add("Waits for", phaseLooks[awaited].name+" "+panel.Int(tile)).Place = d.spanPlace(p, tile, awaited)
	}
	if n, isNode := d.nodeAt(*moved); isNode {
		row := about.Add("In the kernel", d.name(n))
		row.Place, row.Note = placeOf(n), d.sourceLine(d.where(n))
	}
	times := panel.Facts("Modelled times of the tile", "Acquired", panel.Number(t.Acquire), "Full", panel.Number(t.Full),
		"Started", panel.Number(t.Start), "Done", panel.Number(t.Done), "Released", panel.Number(t.Release))
	return panel.Panel{Title: phaseLooks[ph].name + " " + panel.Int(k), Blocks: []panel.Block{about, times}}, moved, true
}

// rangePanel sums up each phase within a range of time.
func (d *Document) rangePanel(within *panel.Place) (model.Answer, error) {
	if within == nil || len(d.tiles) == 0 {
		return model.Answer{}, errors.New("drag over the ruler of the ring model to measure a range")
	}
	p, length := d.params(), within.End-within.Start
	table := panel.Table("Modelled time from "+panel.Number(within.Start)+" to "+panel.Number(within.End), "Row", "State", "#Cycles", "#Share")
	for ph := range phases {
		sum, name, rows := 0.0, "Slots", float64(p.Stages)
		for k := range d.tiles {
			_, start, end := d.span(p, k, ph)
			sum += max(min(end, within.End)-max(start, within.Start), 0)
		}
		if ph < empty {
			name, rows = [...]string{"Producer", "Consumer"}[ph/awaitingData], 1
		}
		if row := table.Add(name, classes[phaseLooks[ph].class].Name, panel.Number(sum), panel.Percent(sum, rows*length)); sum > 0 {
			row.Bar = sum / rows / length
		}
	}
	return shows(panel.Panel{Title: "Range", Blocks: []panel.Block{table}}), nil
}

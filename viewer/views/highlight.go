package views

import "stagelight/model/timeline"

// highlight passes a record of kind [timeline.HighlightRecords] to every view that shows a timeline.
func (d *Document) highlight(record []byte) {
	for _, v := range d.viewers {
		if view, ok := v.View().(interface{ SetHighlight(timeline.Highlight) }); ok {
			view.SetHighlight(timeline.DecodeHighlight(record))
		}
	}
}

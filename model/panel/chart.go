package panel

// A Chart is a line through a few points. Its Y axis starts at 0.
type Chart struct {
	X      string  `json:"x"` // the captions of the axes
	Y      string  `json:"y"`
	Points []Point `json:"points"` // from left to right
}

// A Point is a point of a [Chart].
type Point struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Mark    string  `json:"mark,omitempty"`   // singles the point out, with this caption
	Current bool    `json:"current,omitzero"` // the point is what the view shows
	Ask     *Ask    `json:"ask,omitzero"`     // what a click asks
}

// Plot returns a chart.
func Plot(title, x, y string, points ...Point) Block {
	return Block{Kind: KindChart, Title: title, Chart: &Chart{x, y, points}}
}

// Table returns the chart's points as rows.
func (c *Chart) Table(title string) Block {
	table := Table(title, "#"+c.X, "#"+c.Y)
	for _, p := range c.Points {
		table.Add(Number(p.X), Number(p.Y)).Note = p.Mark
	}
	return table
}

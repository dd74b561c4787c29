package explain

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"stagelight/model/calyx"
	"stagelight/model/calyx/profile"
	"stagelight/model/panel"
)

// listed returns the files worth showing: the first, and those that have components.
func (d *Document) listed() []*calyx.File {
	first := d.Program.Files[0]
	return slices.DeleteFunc(slices.Clone(d.Program.Files), func(f *calyx.File) bool { return f != first && len(f.Components) == 0 })
}

// position returns the line of a thing in the listing, or nil.
func (d *Document) position(id profile.ID) *panel.Position {
	t := d.Things[id]
	line, _ := lines(t)
	if line == 0 || !t.Component.Written() {
		return nil
	}
	return &panel.Position{File: slices.Index(d.listed(), t.Component.Source.File), Line: line}
}

// excerpt returns a row with the text of a line, which leads to the listing.
func (d *Document) excerpt(at *panel.Position) panel.Row {
	f, number := d.listed()[at.File], 0
	row := panel.Row{Cells: []string{"Source", path.Base(f.Name) + ":" + strconv.Itoa(at.Line)}, Ask: &panel.Ask{Query: "source"}}
	for line := range strings.Lines(f.Text) {
		if number++; number == at.Line {
			row.Note = panel.Shorten(strings.TrimSpace(line), 160)
			break
		}
	}
	return row
}

// sourcePanels returns one, or none if there is no source.
func (d *Document) sourcePanels() []panel.Panel {
	if d.Program == nil {
		return nil
	}
	byFile := map[*calyx.File][]panel.Line{}
	for _, c := range d.Components {
		if c.Written() {
			byFile[c.Source.File] = slices.Grow(byFile[c.Source.File], c.Size())
		}
	}
	line := func(c *profile.Component, number int, id profile.ID, cycles int64) {
		l := panel.Line{Number: number, Place: thingPlace(id)}
		if cycles >= 0 && len(c.Instances) > 0 {
			l.Margin, l.Heat = panel.Int(cycles), share(cycles, d.Whole().Cycles)
		}
		byFile[c.Source.File] = append(byFile[c.Source.File], l)
	}
	for i, t := range d.Things[1:] {
		first, last := lines(t)
		if first == 0 || !t.Component.Written() {
			continue
		}
		id := profile.ID(i + 1)
		line(t.Component, first, id, d.Whole().Things[id])
		for number := first + 1; t.Declared != nil && number <= last; number++ {
			line(t.Component, number, id, -1)
		}
	}
	for _, c := range d.Components {
		if !c.Written() {
			continue
		}
		cycles, things := map[string]int64{}, map[string]profile.ID{}
		for _, in := range c.Instances {
			for _, inner := range in.Inner {
				cycles[inner.Name], things[inner.Name] = cycles[inner.Name]+d.Whole().Actors[inner.Index], inner.Thing
			}
		}
		for _, cell := range c.Source.Cells {
			if id := things[cell.Name]; id != 0 {
				line(c, cell.Line, id, cycles[cell.Name])
			}
		}
	}
	var files []panel.ListedFile
	for _, f := range d.listed() {
		slices.SortStableFunc(byFile[f], func(a, b panel.Line) int { return a.Number - b.Number })
		files = append(files, panel.ListedFile{Name: f.Name, Text: f.Text, Lines: byFile[f]})
	}
	margin := ""
	if d.ran() {
		margin = "Cycles"
	}
	return []panel.Panel{{Title: "Source", Blocks: []panel.Block{panel.Source(margin, files...)}, Open: !d.ran()}}
}

package explain

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
)

const profileHead = "kernel\n"

// census counts the parts of the kernel, and its ops by kind.
func (d *Document) census() map[string]int {
	counts := map[string]int{"Rings": len(d.k.Rings), "Buffers": len(d.k.Buffers), "Barriers": len(d.k.Barriers), "Functions": len(d.k.Groups)}
	for i := range d.k.Ops {
		counts[strings.Join(strings.Fields(string(d.k.Ops[i].Kind)), " ")]++
	}
	return counts
}

// profile gives the census to another document, a count and a name to a line.
func (d *Document) profile() model.Answer {
	var text strings.Builder
	for name, n := range d.census() {
		text.WriteString(strconv.Itoa(n) + " " + name + "\n")
	}
	return model.Answer{Text: profileHead + text.String()}
}

func (d *Document) compare(other, profile string) (model.Answer, error) {
	profile, isKernel := strings.CutPrefix(profile, profileHead)
	if !isKernel {
		return model.Answer{}, errors.New("a kernel can be compared only with another kernel")
	}
	own, theirs := d.census(), map[string]int{}
	for line := range strings.Lines(profile) {
		n, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		theirs[name], _ = strconv.Atoi(n)
		own[name] += 0
	}
	table := panel.Table("This kernel (A) and "+other+" (B)", "", "#A", "#B", "#Difference")
	for _, name := range slices.Sorted(maps.Keys(own)) {
		table.Add(name, panel.Int(own[name]), panel.Int(theirs[name]), count(own[name]-theirs[name]))
	}
	return shows(panel.Panel{Title: "Compare", Blocks: []panel.Block{table}}), nil
}

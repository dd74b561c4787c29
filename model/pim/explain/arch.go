package explain

import (
	"fmt"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
)

const zeroWidthsKey = "zero_widths"

// change writes how a time differs from an earlier one.
func change(before, after float64) string {
	sign := ""
	if after > before {
		sign = "+"
	}
	if before == 0 {
		return sign + panel.Duration(after)
	}
	return sign + panel.Duration(after-before) + " (" + sign + panel.Percent(after-before, before) + ")"
}

func (d *Document) archPanel() panel.Panel {
	arch := &d.run.Arch
	facts := panel.Facts("", "Latency (modelled)", d.latency())
	if d.previous > 0 && !d.Stuck() {
		facts.Add("Since the last change", change(d.previous, d.run.End))
	}
	if arch.Network != nil {
		facts.Add("Links", arch.Network.File)
	} else {
		facts.Add("Links (assumed)", arch.Mesh.String())
	}
	form := &panel.Form{Query: "architecture"}
	for _, p := range pim.Parameters {
		if !p.Applies(arch) {
			continue
		}
		field := panel.Field{Key: p.Key, Label: p.Label, Group: p.Group, Input: panel.InputNumber, Value: strconv.FormatFloat(p.Get(arch), 'f', -1, 64), Note: p.Unit}
		if p.Range == pim.Switch {
			field.Input = panel.InputSwitch
		}
		if source := p.Source(arch); source != pim.FromFile {
			field.Note = strings.TrimPrefix(field.Note+", "+source.String(), ", ")
		}
		form.Fields = append(form.Fields, field)
	}
	form.Fields = append(form.Fields, panel.Switch(zeroWidthsKey, "Zero widths", d.options.ZeroWidths))
	last := &form.Fields[len(form.Fields)-1]
	last.Group, last.Note = "Model", "until a core's first setbw, as pimsim-nn"
	return panel.Panel{Title: "Architecture", Blocks: []panel.Block{facts, {Kind: panel.KindForm, Form: form}}}
}

// editArch re-times with the values of the form. One bad value changes nothing.
func (d *Document) editArch(values map[string]string, sink model.Sink) (model.Answer, error) {
	arch := d.run.Arch
	for _, p := range pim.Parameters {
		text, given := values[p.Key]
		if !given {
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return model.Answer{}, fmt.Errorf("%s must be a number, not %q", p.Label, text)
		}
		if value != p.Get(&arch) {
			if err := p.Set(&arch, value, pim.Edited); err != nil {
				return model.Answer{}, err
			}
		}
	}
	if text, given := values[zeroWidthsKey]; given {
		d.options.ZeroWidths = text == "1"
	}
	return d.Retime(arch, sink), nil
}

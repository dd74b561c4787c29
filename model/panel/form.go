package panel

import "strconv"

// A Form is a set of values that the user can change. Submitting it asks the
// document the query of that name, with every field's value by key.
type Form struct {
	Query  string  `json:"query"`
	Submit string  `json:"submit,omitempty"` // the button's text; without one, every change submits
	Fields []Field `json:"fields"`
	// Live submits at every key and every step of a slider. Of the submissions
	// that wait for an answer, only the latest is kept.
	Live bool `json:"live,omitzero"`
}

// An Ask is a query that a click puts to the document, as a form would.
type Ask struct {
	Query  string            `json:"name"`
	Values map[string]string `json:"values,omitempty"`
}

// An Input says how a [Field] is edited.
type Input string

// The inputs.
const (
	InputText   Input = "text"
	InputNumber Input = "number"
	InputSwitch Input = "checkbox" // its value is "1" or "0"
	InputColor  Input = "color"    // #rrggbb
	InputChoice Input = "select"
	InputHidden Input = "hidden" // sent back with the others, and never shown
)

// A Field is one value of a form.
type Field struct {
	Key     string   `json:"key"`
	Label   string   `json:"label"`
	Input   Input    `json:"input"`
	Value   string   `json:"value"`
	Choices []string `json:"choices,omitempty"`
	Group   string   `json:"group,omitempty"` // a heading, shown where it changes
	Note    string   `json:"note,omitempty"`  // shown after the value
	Slider  *Slider  `json:"slider,omitzero"` // beside a number
}

// A Slider covers the usual values of a number. Others can still be typed.
type Slider struct {
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
	Step float64 `json:"step"`
}

// A Grid is a square heat map.
type Grid struct {
	Labels []string `json:"labels"` // of rows and columns alike
	Cells  []Cell   `json:"cells"`  // those that are not empty
}

// A Cell is one square of a [Grid].
type Cell struct {
	Row    int     `json:"row"`
	Column int     `json:"column"`
	Heat   float64 `json:"heat"` // from 0 to 1
	Text   string  `json:"text"`
	Place  *Place  `json:"place,omitzero"`
}

// Switch returns a field that is on or off.
func Switch(key, label string, on bool) Field {
	f := Field{Key: key, Label: label, Input: InputSwitch, Value: "0"}
	if on {
		f.Value = "1"
	}
	return f
}

// Slide returns a field for a number, with a slider.
func Slide(key, label string, value float64, slider Slider) Field {
	return Field{Key: key, Label: label, Input: InputNumber, Value: strconv.FormatFloat(value, 'f', -1, 64), Slider: &slider}
}

// Live returns a form that submits as the user types.
func Live(title, query string, fields ...Field) Block {
	return Block{Kind: KindForm, Title: title, Form: &Form{Query: query, Fields: fields, Live: true}}
}

// Facts returns the form's values as a list.
func (f *Form) Facts(title string) Block {
	facts := Facts(title)
	for _, field := range f.Fields {
		value := field.Value
		if field.Input == InputSwitch {
			value = map[string]string{"0": "off", "1": "on"}[value]
		}
		if value != "" && field.Input != InputHidden {
			facts.Add(field.Label, value).Note = field.Note
		}
	}
	return facts
}

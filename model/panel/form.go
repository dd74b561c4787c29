package panel

// A Form is a set of values that the user can change. Submitting it asks the
// document the query of that name, with every field's value by key.
type Form struct {
	Query  string  `json:"query"`
	Submit string  `json:"submit,omitempty"` // the button's text; without one, every change submits
	Fields []Field `json:"fields"`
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

package viewer

import "cmp"

// Settings are the user's choices, the same for all documents. Zero values are the defaults.
type Settings struct {
	Dark          bool    `json:"dark"`
	ReducedMotion bool    `json:"reducedMotion"`
	Compact       bool    `json:"compact"` // in a frame, where height is scarce
	LabelWidth    float64 `json:"labelWidth"`
	ZoomSteps     float64 `json:"zoomSteps"` // to a doubling

	Scheme string `json:"scheme"`
	// Colors are #rrggbb by "lane/stage", for [SchemeCustom].
	Colors     map[string]string `json:"colors"`
	SplitLanes bool              `json:"splitLanes"`
	FixHeight  bool              `json:"fixHeight"` // split lanes share the height of one row
	Arrows     string            `json:"arrows"`

	// The heights of a row, in pixels, below which details are left out.
	TextFrom    float64 `json:"textFrom"`
	ArrowsFrom  float64 `json:"arrowsFrom"`
	BordersFrom float64 `json:"bordersFrom"`
	StagesFrom  float64 `json:"stagesFrom"`

	Compare        string  `json:"compare"`
	CompareOpacity float64 `json:"compareOpacity"` // of B, in percent
}

// The choices other than the defaults, which are a hue for each stage, straight arrows and an overlay.
const (
	SchemeDepth  = "depth"
	SchemeThread = "thread"
	SchemeOrange = "orange"
	SchemeBlue   = "royal blue"
	SchemeCustom = "custom"
	// OtherStages is the key of the custom colour for stages that have none.
	OtherStages = "default"

	ArrowsCurved = "curves at the left"
	ArrowsOff    = "off"

	CompareSideBySide = "side by side"
	CompareOnlyA      = "A"
	CompareOnlyB      = "B"
)

// zoomStep returns the doublings of one step.
func (s *Settings) zoomStep() float64 { return 1 / cmp.Or(max(s.ZoomSteps, 0), 2) }

package viewer

import "cmp"

// Settings are the user's choices, the same for all documents. Zero values are the defaults.
type Settings struct {
	Dark          bool    `json:"dark"`
	ReducedMotion bool    `json:"reducedMotion"`
	LabelWidth    float64 `json:"labelWidth"`
	ZoomSteps     float64 `json:"zoomSteps"` // to a doubling
}

// zoomStep returns the doublings of one step.
func (s *Settings) zoomStep() float64 { return 1 / cmp.Or(max(s.ZoomSteps, 0), 2) }

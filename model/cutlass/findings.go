package cutlass

// A Finding is something about a kernel that its own text shows.
type Finding struct {
	// Fault marks a likely bug. Other findings say what the input leaves out.
	Fault bool
	Text  string // a sentence
	Node  Node
	Place
}

// Findings returns the faults, and then the rest.
func (k *Kernel) Findings() []Finding {
	var findings []Finding
	for i := range k.Ops {
		for _, text := range k.Ops[i].Unresolved {
			findings = append(findings, Finding{Text: text, Node: Node{OpNode, i}, Place: k.Ops[i].Place})
		}
	}
	return findings
}

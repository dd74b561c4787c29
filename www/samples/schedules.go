package samples

import (
	"stagelight/model/schedule"
)

var scheduleSamples = []Sample{
	{
		"design.schedule.json", "Design a schedule",
		"No file needed: choose a pipeline-parallel schedule, move the sliders, and rank it against the others.",
		design(schedule.OneFOneB, 4, 1, 8, func(d *schedule.Design) { d.Transfers = schedule.Free }).WriteJSON,
	},
	{
		"uneven.schedule.json", "Uneven training schedule",
		"Interleaved 1F1B with a slow last stage and blocking transfers. Click a gap to see why a stage is idle.",
		design(schedule.Interleaved, 4, 2, 8, func(d *schedule.Design) {
			d.Values[schedule.ForwardTime] = schedule.Value{Shape: schedule.Grid, Rows: [][]float64{{2.5, 2, 2, 2},
				{2, 2, 2, 3.5}}}
			d.Values[schedule.CommTime], d.Values[schedule.MemoryCap] = schedule.Scalar(0.6), schedule.Scalar(24)
		}).WriteJSON,
	},
	{
		"dualpipev.csv", "PyTorch schedule",
		"DualPipeV as a CSV of torch.distributed.pipelining. Click a block to follow its micro-batch down the V and back.",
		design(schedule.DualPipeV, 4, 2, 8, nil).WriteCSV,
	},
	{
		"deadlock.schedule.json", "Schedule deadlock",
		"An order that saves memory, and hangs once sends and receives wait for each other.",
		design(schedule.InterleavedLean, 3, 2, 3, nil).WriteJSON,
	},
}

func design(method schedule.Method, ranks, chunks, micros int, adjust func(*schedule.Design)) *schedule.Design {
	d := schedule.NewDesign()
	d.Method, d.Ranks, d.Chunks, d.Micros = method, ranks, chunks, micros
	if d.Values[schedule.ForwardTime] = schedule.Scalar(1); adjust != nil {
		adjust(&d)
	}
	return &d
}

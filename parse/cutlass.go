package parse

import (
	"fmt"
	"io"
	"slices"

	"stagelight/model"
	"stagelight/model/cutlass"
	"stagelight/model/cutlass/explain"
	kernels "stagelight/parse/cutlass"
)

func sniffKernelSource(name string, head []byte) role {
	if kernels.SniffSource(name, head) {
		return part
	}
	return stranger
}

// arrangeKernels doubts a folder of C++ with no pipeline in sight, such as a simulator's beside its trace.
func arrangeKernels(members []member) []Group {
	likely := map[int]bool{}
	for _, m := range members {
		likely[m.index] = !m.InFolder || kernels.MayHavePipeline(m.head, len(m.head) >= firstLook)
	}
	groups := chosenTogether(members)
	for i, g := range groups {
		groups[i].doubtful = !slices.ContainsFunc(g.Files, func(index int) bool { return likely[index] })
	}
	return groups
}

func readKernelJSON(files []cutlass.Source, report *model.Report) (*cutlass.Kernel, error) {
	return kernels.ReadJSON(files[0].Name, []byte(files[0].Text), report)
}

// maxKernelSize is for all files of a kernel together.
const maxKernelSize = 16 << 20

type kernelReader struct {
	job
	read  func([]cutlass.Source, *model.Report) (*cutlass.Kernel, error)
	files []cutlass.Source
	size  int
}

func startKernel(read func([]cutlass.Source, *model.Report) (*cutlass.Kernel, error)) func(job) reader {
	return func(j job) reader { return &kernelReader{job: j, read: read} }
}

func (k *kernelReader) add(name string, r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(r, int64(maxKernelSize-k.size+1)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if k.size += len(text); k.size > maxKernelSize {
		return fmt.Errorf("%s: the files of a kernel may have at most %d MiB in all", name, maxKernelSize>>20)
	}
	k.files = append(k.files, cutlass.Source{Name: name, Text: string(text)})
	return nil
}

func (k *kernelReader) finish() (model.Document, error) {
	kernel, err := k.read(k.files, k.report)
	if err != nil {
		return nil, err
	}
	return explain.New(kernel, k.sink), nil
}

package parse

import (
	"errors"
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/model/pim/explain"
	"stagelight/model/pim/timing"
	"stagelight/parse/pim"
	"stagelight/parse/unpack"
)

// coreByName knows the files of cores, of which there may be thousands.
func coreByName(name string) role {
	if _, _, is := pim.CoreFile(name); is {
		return part
	}
	return stranger
}

func arrangePIM(members []member) []Group {
	return byFolder(members, func(dir string, _ []member) string {
		if dir == "." {
			return "PIM program"
		}
		return dir
	})
}

func sniffPIM(name string, head []byte) role {
	switch {
	case !pim.Claims(name, head):
		return stranger
	case pim.DescribesChip(head):
		return companion
	case pim.InFolder(name):
		return part
	}
	return whole
}

type pimReader struct {
	job
	loader pim.Loader
}

func startPIM(j job) reader { return &pimReader{job: j} }

func (p *pimReader) add(name string, r io.Reader) error { return p.loader.Add(name, r) }

func (p *pimReader) finish() (model.Document, error) {
	result, err := p.loader.Finish()
	if errors.Is(err, pim.ErrNoProgram) {
		return nil, onlyCompanions(err.Error())
	} else if err != nil {
		return nil, err
	}
	if wanted := result.Arch.WantedNetwork(); wanted != "" && p.Follow != nil {
		if err := p.follow(p.Follow(wanted)); err != nil {
			return nil, fmt.Errorf("%s names a network file: %w", result.Arch.File, err)
		}
		if result, err = p.loader.Finish(); err != nil {
			return nil, err
		}
	}
	p.report.Add(&result.Report)
	return explain.New(result.Program, result.Arch, timing.Options{ZeroWidths: p.ZeroWidths}, p.sink), nil
}

func (p *pimReader) follow(file File) error {
	return file.read(func(r io.Reader) error { return p.add(file.Name, unpack.Text(r)) })
}

// attachPIM applies architecture and network files.
func attachPIM(open model.Document, files []File, sink model.Sink) (model.Answer, error) {
	document := open.(*explain.Document)
	var p pimReader
	var failures []error
	for _, file := range files {
		failures = append(failures, p.follow(file))
	}
	arch, err := p.loader.Apply(document.Arch())
	if err := errors.Join(append(failures, err)...); err != nil {
		return model.Answer{}, err
	}
	return document.Retime(arch, sink), nil
}

//go:build js

package main

import (
	"errors"
	"syscall/js"
	"time"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/viewer"
	"stagelight/viewer/views"
	"stagelight/wasm/bridge"
)

type call func(args []js.Value) (any, error)

// calls is all that JavaScript can ask of the page program; www/js/engine.js is the other side.
func (p *page) calls() map[string]call {
	return map[string]call{
		"apply":     p.apply,
		"show":      withJSON(p.show),
		"close":     withJSON(p.close),
		"resize":    withJSON(p.resize),
		"configure": withJSON(p.configure),
		"input":     onViewer(p, p.input),
		"reveal":    onViewer(p, p.reveal),
		"setView":   onViewer(p, p.setView),
		"getView":   onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.Window(), nil }),
		"details":   onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.Details(), nil }),
	}
}

func withJSON[T any](f func(T) (any, error)) call {
	return func(args []js.Value) (any, error) {
		var arg T
		if err := bridge.Decode(args[0], &arg); err != nil {
			return nil, err
		}
		return f(arg)
	}
}

func onViewer[T any](p *page, f func(*viewer.Viewer, T) (any, error)) call {
	return withJSON(func(arg T) (any, error) {
		if v := p.viewer(); v != nil {
			return f(v, arg)
		}
		return nil, errors.New("no document is open")
	})
}

// hostBlobs reads a document's blobs, which JavaScript owns.
type hostBlobs struct {
	host     js.Value
	document int
	buffer   []byte
}

func (b *hostBlobs) Load(dst []byte, id model.BlobID) []byte {
	b.buffer = bridge.ToGo(b.buffer, b.host.Call("blob", b.document, int(id)))
	return model.Unpack(dst, b.buffer)
}

// apply takes a document's id and an array of [kind, bytes], and returns its number of rows.
func (p *page) apply(args []js.Value) (any, error) {
	id, records := args[0].Int(), args[1]
	d := p.documents[id]
	if d == nil {
		d = views.NewDocument(&hostBlobs{host: p.host, document: id}, &p.screen)
		p.documents[id] = d
	}
	for i := range records.Length() {
		record := records.Index(i)
		d.Apply(model.Record{Kind: model.Kind(record.Index(0).String()), Data: bridge.ToGo(nil, record.Index(1))})
	}
	return d.Viewer().View().Bounds().Rows, nil
}

func (p *page) show(id int) (any, error) {
	p.current = p.documents[id]
	p.redraw()
	return nil, nil
}

func (p *page) close(id int) (any, error) {
	if p.current == p.documents[id] {
		p.current = nil
	}
	delete(p.documents, id)
	return nil, nil
}

type size struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
}

func (p *page) resize(s size) (any, error) {
	p.screen.Width, p.screen.Height, p.screen.Scale = s.Width, s.Height, s.Scale
	p.redraw()
	return nil, nil
}

func (p *page) configure(settings viewer.Settings) (any, error) {
	p.screen.Settings = settings
	p.redraw()
	return nil, nil
}

func (p *page) input(v *viewer.Viewer, e viewer.Event) (any, error) {
	reply := v.Handle(e, time.Now())
	if reply.Redraw {
		p.redraw()
	}
	return reply, nil
}

func (p *page) reveal(v *viewer.Viewer, place panel.Place) (any, error) {
	v.Reveal(place, time.Now())
	p.redraw()
	return nil, nil
}

func (p *page) setView(v *viewer.Viewer, w viewer.Window) (any, error) {
	p.redraw()
	return nil, v.SetWindow(w)
}

//go:build js

package main

import (
	"errors"
	"math"
	"syscall/js"
	"time"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pause"
	"stagelight/viewer"
	"stagelight/viewer/views"
	"stagelight/wasm/bridge"
)

type call func(args []js.Value) (any, error)

// calls is what the page program answers at once; www/js/engine.js is the other side.
func (p *page) calls() map[string]call {
	return map[string]call{
		"frame":     p.flatFrame,
		"pair":      withJSON(p.pair),
		"colors":    onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.Colors(), nil }),
		"show":      withJSON(p.show),
		"close":     withJSON(p.close),
		"resize":    withJSON(p.resize),
		"configure": withJSON(p.configure),
		"input":     onViewer(p, p.input),
		"reveal":    change(p, func(v *viewer.Viewer, place panel.Place) { v.Reveal(place, time.Now()) }),
		"rows":      onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return math.Floor(v.View().Bounds().Rows), nil }),
		"goTo":      change(p, func(v *viewer.Viewer, t float64) { v.GoTo(t, time.Now()) }),
		"select":    change(p, (*viewer.Viewer).Select),
		"mark":      change(p, (*viewer.Viewer).Mark),
		"selection": onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.Selection(), nil }),
		"setView":   onViewer(p, p.setView),
		"getView":   onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.Window(), nil }),
		"getState":  onViewer(p, func(v *viewer.Viewer, _ struct{}) (any, error) { return v.State(), nil }),
		"setState":  onViewer(p, p.setState),
		"figure":    onViewer(p, p.figure),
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

// hostBlobs reads an array of blobs, which JavaScript owns.
type hostBlobs struct {
	array  js.Value
	buffer []byte
}

func (b *hostBlobs) Load(dst []byte, id model.BlobID) []byte {
	b.buffer = bridge.ToGo(b.buffer, b.array.Index(int(id)))
	return model.Unpack(dst, b.buffer)
}

// apply takes a document's id, a stream's array of blobs and an array of [kind, bytes]. If
// that is much work, it lets the browser and other calls have their turns meanwhile.
func (p *page) apply(args []js.Value) (any, error) {
	const turn = 25 * time.Millisecond
	id, blobs, records := args[0].Int(), args[1], args[2]
	d := p.documents[id]
	if d == nil {
		d = views.NewDocument(&p.screen)
		p.documents[id] = d
	}
	stream, since := &hostBlobs{array: blobs}, time.Now()
	pause.Allow(func() {
		if time.Since(since) > turn {
			_, _ = bridge.Await(p.host.Call("pause"))
			since = time.Now()
		}
	}, func() {
		for i := range records.Length() {
			record := records.Index(i)
			data := bridge.ToGo(nil, record.Index(1))
			pause.Now()
			d.Apply(model.Record{Kind: model.Kind(record.Index(0).String()), Data: data}, stream)
		}
	})
	return nil, nil
}

type shown struct {
	ID   int        `json:"id"`
	View model.Kind `json:"view"`
}

func (p *page) show(s shown) (any, error) {
	if p.current = p.documents[s.ID]; p.current != nil {
		p.current.Show(s.View, time.Now())
	}
	p.redraw()
	return nil, nil
}

// pair names the second of two documents as the one that the first is compared with.
func (p *page) pair(ids [2]int) (any, error) {
	p.documents[ids[0]].Partner = p.documents[ids[1]]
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
	Canvas [2]int  `json:"canvas"`
}

func (p *page) resize(s size) (any, error) {
	p.screen.Width, p.screen.Height, p.screen.Scale, p.canvasSize = s.Width, s.Height, s.Scale, s.Canvas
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

// change makes a call after which the view is drawn again.
func change[T any](p *page, f func(*viewer.Viewer, T)) call {
	return onViewer(p, func(v *viewer.Viewer, arg T) (any, error) {
		f(v, arg)
		p.redraw()
		return nil, nil
	})
}

func (p *page) setView(v *viewer.Viewer, w viewer.Window) (any, error) {
	p.redraw()
	return nil, v.SetWindow(w)
}

func (p *page) setState(v *viewer.Viewer, s viewer.State) (any, error) {
	p.redraw()
	return nil, v.Restore(s)
}

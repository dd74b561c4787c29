package pftrace_test

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"stagelight/parse/parsetest"
	"stagelight/parse/pftrace"
	"stagelight/www/samples/tracegen"
)

var read = parsetest.Parser(pftrace.Read)

type message = tracegen.Message

var m message

func trace(packets ...message) (all message) {
	for _, packet := range packets {
		all = all.Add(1, packet)
	}
	return all
}

func track(id, parent int64, name string) message {
	return m.Add(60, m.Int(1, id).Add(2, message(name)).Int(5, parent))
}

func event(time, kind, track int64, name string) message {
	return m.Int(8, time).Add(11, m.Int(9, kind).Int(11, track).Add(23, message(name)))
}

var calyx = trace(
	track(1, 0, "TOP.toplevel.main"), track(3, 1, "Thread 001"), track(-2, 1, "Thread 000"),
	event(0, 1, -2, "a"), event(2, 1, -2, "b"), event(6, 2, -2, "b"), event(4, 2, -2, "a"), event(1, 1, 3, "c"), event(2, 2, 3, "c"),
)

const calyxSpans = "TOP.toplevel.main/Thread 000: a 0-4 >b 2-6\nTOP.toplevel.main/Thread 001: c 1-2"

// sdk is as Perfetto's library writes: names interned, a default track, and times as steps of a clock in microseconds.
var sdk = trace(
	m.Int(10, 7).Int(13, 1).Add(59, m.Int(58, 64).Add(11, m.Int(11, 5))).
		Add(6, m.Add(1, m.Int(1, 6).Int(2, 1000)).Add(1, m.Int(1, 64).Int(2, 50).Int(3, 1).Int(4, 1000))),
	m.Add(60, m.Int(1, 4).Add(3, m.Int(1, 9).Add(6, message("app")))),
	m.Add(60, m.Int(1, 5).Add(4, m.Int(1, 9).Int(2, 11))),
	m.Add(60, m.Int(1, 6).Int(5, 4).Add(2, message("load")).Add(8, m.Int(5, 1))),
	m.Int(10, 7).Int(8, 1).Add(12, m.Add(2, m.Int(1, 1).Add(2, message("draw"))).Add(3, m.Int(1, 1).Add(2, message("size")))).
		Add(11, m.Int(9, 1).Int(10, 1).Fixed(47, 99).Add(4, m.Int(1, 1).Add(12, m.Int(4, -1)).Add(12, m.Add(11, m.Add(10, message("k")).Int(2, 1))))),
	m.Int(10, 7).Int(8, 2).Add(11, m.Int(9, 2)),
	m.Int(10, 7).Int(8, 1).Add(11, m.Int(9, 3).Int(10, 1).Fixed(48, 99)),
	m.Int(10, 7).Int(8, 1).Add(11, m.Add(23, message("old")).Add(6, m.Int(2, 'X').Int(3, 1))),
	m.Int(8, 2000).Add(11, m.Int(9, 4).Int(11, 6).Int(30, 2)), m.Int(8, 3000).Add(11, m.Int(9, 4).Int(11, 6).Fixed(44, math.Float64bits(0.5))),
)

const sdkSpans = `app/Thread 11: draw 2000-4000 size=[-1,{"k":true}] draw 5000-5000 old 6000-7000
app/load: 2@2000 2.5@3000
Thread 11#0@0 -> Thread 11#1@3000`

func deflated(packets message) message {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(packets)
	_ = w.Close()
	return trace(m.Add(50, packed.Bytes()))
}

// zstandard packs as a stream does, whose header gives a window and no size.
func zstandard(packets message) message {
	var packed bytes.Buffer
	w, _ := zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1))
	_, _ = w.Write(packets)
	_ = w.Flush()
	_ = w.Close()
	return trace(m.Add(133, packed.Bytes()))
}

func TestTraces(t *testing.T) {
	for _, c := range []struct {
		data       message
		unit, want string
	}{
		{calyx, "cycles", calyxSpans}, {sdk, "ns", sdkSpans}, {deflated(sdk), "ns", sdkSpans}, {zstandard(sdk), "ns", sdkSpans},
		{slices.Concat(zstandard(trace(track(9, 0, "idle"))), zstandard(calyx)), "cycles", calyxSpans},
	} {
		if o := read.Open(bytes.NewReader(c.data)); o.Spans() != c.want || o.Timeline().Unit != c.unit || o.Count > 0 || !pftrace.Sniff(c.data) {
			t.Errorf("got\n%s\nwant\n%s\n%s", o.Spans(), c.want, o.Complaints())
		}
	}
}

func TestCompressedPacketsShareTheirWindow(t *testing.T) {
	const packets = 100
	data := bytes.Repeat(zstandard(trace(event(1, 3, 1, "a"))), packets)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	o := read.Open(bytes.NewReader(data))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; strings.Count(o.Spans(), "a 1-1") != packets || allocated > 32<<20 {
		t.Errorf("%d bytes for %s", allocated, o.Spans())
	}
}

func TestWhatEventsCarry(t *testing.T) {
	counter := func(id int64, name string, descriptor message) message {
		return m.Add(60, m.Int(1, id).Add(2, message(name)).Add(8, descriptor))
	}
	on := func(time int64, fields message) message { return m.Int(8, time).Add(11, fields) }
	slice := func(kind int64, name string) message { return m.Int(9, kind).Int(11, 1).Add(23, message(name)) }
	step := m.Int(9, 4).Int(11, 2).Int(30, 5)
	for _, c := range []struct {
		data message
		want string
	}{
		{trace(counter(2, "n", m.Int(5, 1)), on(1, step), on(2, step), on(3, step).Int(13, 1)), "Tracks/n: 5@1 10@2 5@3"},
		{
			trace(counter(2, "n", m), counter(3, "x", m), counter(4, "thread time", m.Int(1, 1)), m.Add(59, m.Add(11, m.Int(31, 4).Int(31, 2))),
				on(1, slice(1, "a").Int(12, 900).Int(12, -7)), on(2, slice(2, "").Int(31, 2).Int(12, 8).Int(45, 3).Fixed(46, math.Float64bits(0.5)))),
			"Tracks/t: a 1-2\nTracks/n: -7@1 8@2\nTracks/x: 0.5@2",
		},
		{
			trace(m.Add(12, m.Add(1, m.Int(1, 1).Add(2, message("gpu"))).Add(1, m.Int(1, 2).Add(2, message("io")))),
				on(1, slice(3, "a").Add(3, message{1, 2})), on(2, slice(3, "b").Add(22, message("p")).Add(22, message("q")))),
			"Tracks/t: a 1-1 cat=gpu,io b 2-2 cat=p,q",
		},
		{ // Flows keep to the slice that names them, at a begin and at an end.
			trace(on(0, slice(1, "a").Fixed(47, 9)), on(0, slice(3, "b")), on(2, slice(2, "")),
				on(3, slice(1, "c")), on(4, slice(2, "").Fixed(47, 9)), on(4, slice(1, "d")), on(5, slice(2, ""))),
			"Tracks/t: a 0-2 >b 0-0 c 3-4 d 4-5\nt#0@0 -> t#2@4",
		},
		{
			trace(on(0, slice(3, "a").Add(6, m.Int(8, 7).Int(13, 2))), on(1, slice(3, "b").Add(6, m.Int(8, 7).Int(13, 1)))),
			"Tracks/t: a 0-0 b 1-1\nt#0@0 -> t#1@1",
		},
	} {
		if o := read.Open(bytes.NewReader(slices.Concat(trace(track(1, 0, "t")), c.data))); o.Spans() != c.want || o.Count > 0 {
			t.Errorf("got\n%s\nwant\n%s\n%s", o.Spans(), c.want, o.Complaints())
		}
	}
	if o := read.Open(bytes.NewReader(slices.Concat(calyx, trace(on(1, m.Add(6, m.Int(2, 'P'))))))); !strings.Contains(fmt.Sprint(o.Notices), "leaves out 1 event") {
		t.Errorf("a sample gives %q", o.Notices)
	}
}

func TestAStrayTimeCostsOnlyItself(t *testing.T) {
	const now = 1_750_000_000_000_000_000
	for _, times := range [][]int64{
		{0, now, now + 1}, {now, 0, now + 1}, {now, 5, 6}, {-1, now, now + 1}, {math.MaxInt64, now, now + 1}, {0, now, now + 1, now + 2, 2 * now},
	} {
		data, strays := trace(track(1, 0, "t")), len(times)/2
		for _, time := range times {
			data = append(data, trace(event(time, 3, 1, "a"))...)
		}
		for _, data := range []message{data, zstandard(data)} {
			o := read.Open(bytes.NewReader(data))
			if strings.Count(o.Spans(), "a ") != len(times)-strays || strings.Count(o.Complaints(), "36 years") != strays {
				t.Errorf("%v: %s\n%s", times, o.Spans(), o.Complaints())
			}
		}
	}
}

func TestTimesAndThreadsOfOlderWriters(t *testing.T) {
	on := func(sequence, field, micros, phase int64, name string) message {
		return m.Int(10, sequence).Add(11, m.Int(protowire.Number(field), micros).Add(23, message(name)).Add(6, m.Int(2, phase)))
	}
	const delta, absolute = 1, 16
	o := read.Open(bytes.NewReader(trace(
		m.Add(6, m.Add(1, m.Int(1, 6).Int(2, 7)).Add(1, m.Int(1, 3).Int(2, 0))), m.Add(43, m.Int(1, 9).Add(6, message("app"))),
		m.Int(10, 1).Add(44, m.Int(1, 9).Int(2, 11).Int(6, 10)), m.Int(10, 2).Add(60, m.Int(1, 5).Add(4, m.Int(1, 9).Int(2, 12).Int(6, 20))),
		on(1, delta, 1, 'B', "a"), on(2, delta, 0, 'B', "b"), on(1, absolute, 50, 'I', "c"), on(1, delta, 2, 'E', ""), on(2, delta, 5, 'E', ""),
		on(1, delta, 1, 'I', "lost").Int(13, 1),
	)))
	const want = "app/Thread 11: a 11007-13007 c 50007-50007\napp/Thread 12: b 20007-25007"
	if o.Spans() != want || o.Count != 1 || !strings.Contains(o.Complaints(), "packet 10 is left out: its time is a step") {
		t.Errorf("got\n%s\n%s", o.Spans(), o.Complaints())
	}
}

func TestFaults(t *testing.T) {
	for want, data := range map[string]message{
		"shown up to packet 9: the file ends early":       slices.Concat(calyx, sdk[:5]),
		"what follows is not a packet":                    slices.Concat(calyx, message("junk")),
		"packet 10 is left out: it is damaged":            slices.Concat(calyx, trace(message{0x5a, 9})),
		"longer than the limit":                           slices.Concat(calyx, message{0x0a, 0xff, 0xff, 0xff, 0xff, 0x7f}),
		"a compressed packet is damaged":                  slices.Concat(calyx, trace(m.Add(133, message("junk")))),
		"a compressed packet is damaged (unexpected EOF)": slices.Concat(calyx, zstandard(sdk[:5])),
		"compressed packets lie within others":            slices.Concat(calyx, deflated(deflated(sdk))),
	} {
		if o := read.Open(bytes.NewReader(data)); o.Spans() != calyxSpans || !strings.Contains(o.Complaints(), want) {
			t.Errorf("want %q, got %s", want, o.Complaints())
		}
	}
	if o := read.Open(bytes.NewReader(trace(m.Int(10, 1).Add(1, m)))); !strings.Contains(fmt.Sprint(o.Err), "kernel events but no track events") {
		t.Errorf("a kernel trace gives %v", o.Err)
	}
	for _, text := range []string{"", "\n\n", "\n{\n  \"traceEvents\": []}", "\n P1 P1 P1 P1 P1 P1 P1 P1 P1 P1 P1\n"} {
		if pftrace.Sniff([]byte(text)) {
			t.Errorf("%q is taken for a trace", text)
		}
	}
	for cut := range sdk {
		read.Survives(t, sdk[:cut])
	}
}

func TestProfilerTimelinesHaveTheirSlices(t *testing.T) {
	paths, _ := filepath.Glob(parsetest.Shared(t, "calyx", "corpus", "runs", "*", "profiler-out", "*.pftrace"))
	for _, path := range paths {
		data := parsetest.Read(t, path)
		o := read.Open(bytes.NewReader(data))
		tl := o.Timeline()
		var got, want []string
		for group, track := range tl.AllTracks() {
			for _, s := range tl.Exact(track, 0, tl.End) {
				if strings.HasPrefix(track.Name, "Thread") || strings.HasPrefix(track.Name, "Non-id") {
					got = append(got, fmt.Sprint(strings.TrimPrefix(strings.TrimPrefix(group.Name, "TOP."), "toplevel."), "\t", track.Name, "\t", s.Start, "\t", s.End, "\t", tl.Name(s)))
				}
			}
		}
		for _, line := range strings.Split(strings.TrimSpace(string(parsetest.Read(t, filepath.Join(path, "..", "..", "slices.tsv")))), "\n")[1:] {
			plain, _, _ := strings.Cut(line, "UG")
			want = append(want, plain)
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || o.Count > 0 || tl.Unit != "cycles" || !pftrace.Sniff(data) {
			t.Errorf("%s, in %s: %s\n%.600s\nwant\n%.600s", path, tl.Unit, o.Complaints(), strings.Join(got, "|"), strings.Join(want, "|"))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(calyx))
	f.Add([]byte(sdk))
	f.Fuzz(read.Survives)
}

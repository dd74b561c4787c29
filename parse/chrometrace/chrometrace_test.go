package chrometrace_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"stagelight/model"
	"stagelight/parse/chrometrace"
	"stagelight/parse/parsetest"
	"stagelight/www/samples/tracegen"
)

var read = parsetest.Parser(chrometrace.Read)

var bareKey = regexp.MustCompile(`(\w+):`)

// events spells out a list that is written with | between events, no quotes round keys, and ' for ".
func events(short string) string {
	return "{" + strings.NewReplacer("|", "},\n{", "'", `"`).Replace(bareKey.ReplaceAllString(short, `"$1":`)) + "}"
}

func open(text string) *parsetest.Opened { return read.Open(strings.NewReader(text)) }

var cases = []struct{ what, events, want string }{
	{
		"complete spans, inner first", "ph:'X',name:'b',ts:1,dur:0.3,args:{n:1,s:'x',o:{a:[1, 2]}}|ph:'X',name:'a',cat:'c',ts:0.1,dur:2",
		`Process/Thread: a 0.1-2.1 cat=c >b 1-1.3 n=1 s=x o={"a":[1,2]}`,
	},
	{
		"nanoseconds since 1970", "ph:'X',name:'a',ts:1695835542481129.001,dur:1e1|ph:'X',name:'b',ts:'1695835542481139.0014',dur:0.0002",
		"Process/Thread: a 1695835542481129.001-1695835542481139.001 b 1695835542481139.001-1695835542481139.002",
	},
	{"a clock of 19 digits", "ph:'X',name:'a',ts:1695835542481129001,dur:2", "Process/Thread: a 1695835542481129001-1695835542481129003"},
	{"times below 0", "ph:'X',name:'a',ts:-2.5,dur:3", "Process/Thread: a -2.5-0.5"},
	{
		"pairs out of order, whose arguments merge", "ph:'E',ts:9,args:{x:2,y:3}|ph:'B',name:'b',ts:2|ph:'B',name:'a',ts:0,args:{x:1}|ph:'E',ts:4",
		"Process/Thread: a 0-9 x=2 y=3 >b 2-4",
	},
	{
		"pairs that overlap", "ph:'B',name:'a',ts:0|ph:'B',name:'b',ts:2|ph:'E',name:'a',ts:4|ph:'E',name:'b',ts:6",
		"Process/Thread: a 0-4 >b 2-6",
	},
	{"a part that outlasts its whole by rounding", "ph:'X',name:'a',ts:0,dur:900|ph:'X',name:'b',ts:1,dur:900", "Process/Thread: a 0-900 >b 1-901"},
	{"instants", "ph:'X',name:'a',ts:0,dur:2|ph:'i',name:'i',ts:1|ph:'I',name:'j',ts:2|ph:'R',name:'r',ts:3", "Process/Thread: a 0-2 >i 1-1 j 2-2 r 3-3"},
	{
		"names and orders",
		"ph:'X',name:'a',ts:0,dur:1,pid:1,tid:10|ph:'X',name:'b',ts:0,dur:1,pid:1,tid:9|ph:'X',name:'c',ts:0,dur:1,pid:'gpu',tid:'s'|" +
			"ph:'M',name:'process_name',pid:'1',args:{name:'py'}|ph:'M',name:'process_labels',pid:1,args:{labels:'CPU'}|" +
			"ph:'M',name:'process_sort_index',pid:1,args:{sort_index:4}|ph:'M',name:'thread_name',pid:1,tid:10,args:{name:'m\\u00e9\\'n'}",
		"gpu/s: c 0-1\npy (CPU)/Thread 9: b 0-1\npy (CPU)/mé\"n: a 0-1",
	},
	{
		"operations with parts",
		"ph:'b',name:'get',id:1,ts:0|ph:'b',name:'get',id:2,ts:1|ph:'b',name:'dns',id:1,ts:2|ph:'n',name:'hit',id:2,ts:3|" +
			"ph:'e',name:'dns',id:1,ts:4|ph:'e',name:'get',id:2,ts:5|ph:'e',name:'get',id:1,ts:6",
		"Process/get: get 0-6 >dns 2-4\nProcess/get (2): get 1-5 >hit 3-3",
	},
	{
		"operations of two processes",
		"ph:'b',name:'a',id:1,pid:1,ts:0|ph:'e',name:'a',id:1,pid:2,ts:1|ph:'S',name:'b',id2:{local:1},pid:1,ts:2|ph:'S',name:'b',id2:{local:1},pid:2,ts:3|" +
			"ph:'F',name:'b',id2:{local:1},pid:1,ts:4|ph:'F',name:'b',id2:{local:1},pid:2,ts:5",
		"Process 1/a: a 0-1\nProcess 1/b: b 2-4\nProcess 2/b: b 3-5",
	},
	{
		"counters", "ph:'C',name:'pets',ts:2,args:{cats:1.5,dogs:-2}|ph:'C',name:'pets',ts:0,args:{cats:'7'}|ph:'C',name:'heap',id:3,ts:1,args:{value:1e9}",
		"Process/pets cats: 7@0 1.5@2\nProcess/pets dogs: -2@2\nProcess/heap[3]: 1e+09@1",
	},
	{
		"a flow with a step, that ends in the next span",
		"ph:'X',name:'a',tid:1,ts:0,dur:9|ph:'X',name:'b',tid:1,ts:1,dur:1|ph:'X',name:'c',tid:2,ts:4,dur:1|ph:'X',name:'d',tid:2,ts:7,dur:1|" +
			"ph:'f',id:'x',tid:2,ts:6|ph:'s',id:'x',tid:1,ts:3|ph:'t',id:'x',tid:2,ts:4",
		"Process/Thread 1: a 0-9 >b 1-2\nProcess/Thread 2: c 4-5 d 7-8\nThread 1#0@3 -> Thread 2#0@4\nThread 2#0@4 -> Thread 2#1@7",
	},
	{
		"flows of one id and two categories, and one that spans name",
		"ph:'X',name:'a',ts:0,dur:2,bind_id:'0x1',flow_out:true|ph:'X',name:'b',ts:3,dur:2,bind_id:'0x1',flow_in:true|" +
			"ph:'s',id:1,cat:'p',ts:4|ph:'f',id:1,cat:'p',bp:'e',ts:1|ph:'f',id:1,cat:'q',bp:'e',ts:5",
		"Process/Thread: a 0-2 b 3-5\nThread#0@0 -> Thread#1@3\nThread#1@4 -> Thread#0@1",
	},
	{
		"a flow that a span names is its own, though another starts with it",
		"ph:'X',name:'a',ts:0,dur:2,bind_id:1,flow_out:true|ph:'X',name:'b',ts:0,dur:1|ph:'X',name:'c',ts:3,dur:2,bind_id:1,flow_in:true|ph:'i',name:'d',ts:3",
		"Process/Thread: a 0-2 >b 0-1 c 3-5 >d 3-3\nThread#0@0 -> Thread#2@3",
	},
	{"arguments that are not JSON", "ph:'X',name:'a',ts:0,dur:1,args:{loss:NaN}", `Process/Thread: a 0-1 args={"loss":NaN}`},
}

func TestEvents(t *testing.T) {
	for _, c := range cases {
		list := events(c.events)
		spaced := strings.NewReplacer(`":`, "\" :\r\n\t", `,"`, ` , "`).Replace(list)
		for i, text := range []string{
			"[" + list + "]", "[" + list, "[\n" + list + ",\n", "[" + list + ",{}]\n", list, "[" + spaced + ",]",
			`{"other":{"traceEvents":"]"},"traceEvents":[` + list + `],"unit":1}`,
		} {
			o := open(text)
			if got := o.Spans(); got != c.want && (i != 5 || !strings.Contains(c.want, "NaN")) || o.Count > 0 || !chrometrace.Sniff([]byte(text)) {
				t.Errorf("%s, form %d:\n%s\nwant\n%s\n%s", c.what, i, got, c.want, o.Complaints())
			}
		}
	}
}

func TestFaults(t *testing.T) {
	good := events("ph:'X',name:'a',ts:0,dur:1") + ",\n"
	for text, want := range map[string]string{
		"[" + good + events("ph:'X',ts:'soon'") + "]":               `t:2: an event is left out: "soon" is no time for its "ts"`,
		"[" + good + events("ph:'X',ts:1,dur:-5") + "]":             `t:2: an event is left out: "-5" is no time for its "dur"`,
		"[" + good + events("ph:'B'") + "]":                         `t:2: an event is left out: it has no "ts"`,
		"[" + good + events("ph:'Z',ts:1") + "]":                    `t:2: an event is left out: the format has no phase "Z"`,
		"[" + good + events("ph:'E',ts:1") + "]":                    `want of a begin: 1 end event, such as one on "Thread"`,
		"[" + good + events("ph:'B',ts:1|ph:'X',ts:1") + "]":        "want of an end event: 2 spans",
		"[" + good + events("ph:'C',ts:1,args:{v:null}") + "]":      `"null" is no number`,
		"[" + good + events("ph:'i',ts:4e18") + "]":                 "over 36 years",
		"[\n" + `{"ph" "X","args":{"a":[{}]}},` + "\n" + good + "]": `t:2: an event is left out: expected ":"`,
		"[oops," + good + "]":                                       "t:1: an event is left out: expected an event",
		"[" + good + `{"ph":"X","na`:                                "t:2: t is shown up to line 2: the file ends early",
		`{"traceEvents":[` + good:                                   "the file ends early",
		"[" + good + "]trailer":                                     "expected the end of the file",
		"[" + good + `{"args":` + strings.Repeat("[", 2000) + good:  "nested more than 1000 deep",
	} {
		if o := open(text); !strings.Contains(o.Complaints(), want) || !strings.Contains(o.Spans(), "a 0-1") {
			t.Errorf("%.80s\nshows %s\nand says %s", text, o.Spans(), o.Complaints())
		}
	}
	for text, want := range map[string]string{
		`{"traceEvents":[]}`:  "t: the trace holds no spans",
		`{"traceEvents":{}}`:  "t:1: expected an array of events",
		`[{"ph":"X","a":1}]`:  `t:1: the trace holds no spans, instants or counters: an event is left out: it has no "ts"`,
		`{"traceEvents":[{"p`: "t:1: the file ends early",
	} {
		if o := open(text); o.Err == nil || !strings.Contains(o.Err.Error(), want) {
			t.Errorf("%s: %v", text, o.Err)
		}
	}
	for _, text := range []string{`{"a":{"ph":1}}`, `["ph"]`, `{"a":"traceEvents"}`, `"ph"`, `[[{"ph":"X"}]]`} {
		if chrometrace.Sniff([]byte(text)) {
			t.Errorf("%s is taken for a trace", text)
		}
	}
}

func TestAStrayFirstTimeCostsOnlyItself(t *testing.T) {
	const late = "1695835542481129"
	for list, want := range map[string]string{
		"ph:'i',ts:0|ph:'M',ts:0|ph:'M',ts:0|ph:'i',name:'a',ts:" + late + "|ph:'i',name:'b',ts:" + late: "a " + late + "-" + late + " b " + late + "-" + late,
		"ph:'i',ts:" + late + "|ph:'i',name:'a',ts:1|ph:'i',name:'b',ts:2":                               "a 1-1 b 2-2",
	} {
		if o := open(events(list)); o.Spans() != "Process/Thread: "+want || o.Count != 1 || !strings.HasPrefix(o.Complaints(), "t:1: an event is left out") {
			t.Errorf("got %s\n%s", o.Spans(), o.Complaints())
		}
	}
}

func TestUnits(t *testing.T) {
	for text, want := range map[string]string{
		`{"otherData":{"unit":"ns","nanoseconds_per_unit":1},"traceEvents":[` + events("ph:'X',name:'a',ts:0.002,dur:1") + "]}": "ns a 2-1002",
		"[" + events("ph:'B',name:'a',cat:'cell',ts:0|ph:'E',name:'a',cat:'cell',ts:3"):                                         "cycles a 0-3 cat=cell",
		"[" + events("ph:'X',name:'a',cat:'cell',ts:0,dur:3"):                                                                   "µs a 0-3 cat=cell",
	} {
		if o := open(text); o.Timeline().Unit+strings.TrimPrefix(o.Spans(), "Process/Thread:") != want {
			t.Errorf("got %s %s, want %s", o.Timeline().Unit, o.Spans(), want)
		}
	}
}

func TestNeitherOrderNorBuffersMatter(t *testing.T) {
	var text bytes.Buffer
	if err := tracegen.Chrome(&text, 1<<20); err != nil {
		t.Fatal(err)
	}
	sorted := func(o *parsetest.Opened) []string { return slices.Sorted(strings.SplitSeq(o.Spans(), "\n")) }
	want, lines := sorted(open(text.String())), strings.Split(text.String(), "\n")
	body := lines[5 : len(lines)-3]
	for seed := range uint64(4) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(body), func(i, j int) { body[i], body[j] = body[j], body[i] })
		if o := read.Open(iotest.HalfReader(strings.NewReader(strings.Join(lines, "\n")))); !slices.Equal(sorted(o), want) || o.Count > 0 || len(want) < 1000 {
			t.Fatalf("seed %d gives another timeline: %s", seed, o.Complaints())
		}
	}
	// An event lies across the end of the first buffer at each of its bytes.
	event := events(`ph:'X',name:'a\\n',ts:10.25,dur:1,args:{s:'}\\''}`)
	for cut := range len(event) + 2 {
		if o := open("[" + strings.Repeat(" ", 256<<10-cut) + event + "]"); o.Spans() != open(event).Spans() || o.Count > 0 {
			t.Fatalf("cut at %d: %s %s", cut, o.Spans(), o.Complaints())
		}
	}
}

func TestRealTraces(t *testing.T) {
	paths, _ := filepath.Glob(parsetest.Shared(t, "calyx", "corpus", "chrome-trace", "*.json"))
	for _, path := range paths {
		data := parsetest.Read(t, path)
		var file struct {
			TraceEvents []struct {
				Ph, Name string
				Ts       json.Number
			}
		}
		if err := json.Unmarshal(data, &file); err != nil {
			t.Fatal(err)
		}
		o, want := read.Open(bytes.NewReader(data)), 0
		spans := o.Spans()
		for _, e := range file.TraceEvents {
			if e.Ph != "X" && e.Ph != "b" {
				continue
			}
			if want++; !strings.Contains(spans, e.Name+" "+string(e.Ts)+"-") && !strings.HasSuffix(string(e.Ts), "0") {
				t.Fatalf("%s lacks %+v", path, e)
			}
		}
		if summary, _ := model.JSON(o.Summary(model.Head{})); !strings.Contains(string(summary), fmt.Sprintf(`"spans":%d,`, want)) || o.Count > 0 {
			t.Errorf("%s: %s, want %d spans; %s", path, summary, want, o.Complaints())
		}
	}
}

func TestAnyCutSurvives(t *testing.T) {
	for _, c := range cases {
		text := `{"a":[1],"traceEvents":[` + events(c.events) + "]}"
		for cut := 0; cut < len(text); cut += 3 {
			read.Survives(t, []byte(text[:cut]))
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte("[" + events(c.events)))
	}
	f.Fuzz(read.Survives)
}

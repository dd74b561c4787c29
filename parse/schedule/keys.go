package schedule

import (
	"fmt"
	"strings"

	"stagelight/model/schedule"
)

var keys = func() []string {
	keys := []string{"micro_num", "method", "comm", "transfers", "order"}
	for p := range schedule.NumParameters {
		keys = append(keys, p.Key())
	}
	return keys
}()

// longestName bounds the work on a name that cannot be a key.
const longestName = 40

// canonical returns the key that a name spells, or "".
func canonical(name string) string {
	for _, key := range keys {
		if len(name) <= longestName && schedule.SameName(name, key) {
			return key
		}
	}
	return ""
}

// spellings has the names that SAPP-PPB's own example and logs use to no effect, and other likely guesses.
var spellings = map[string]string{
	"block_mem_act":     `"block_mem"`,
	"less_memory":       `"method": "vpp2"`,
	"recompute":         `"layer_recompute"`,
	"forward_time":      `"block_time"`,
	"micro_batches":     `"micro_num"`,
	"micro_batch_num":   `"micro_num"`,
	"num_microbatches":  `"micro_num"`,
	"num_micro_batches": `"micro_num"`,
	"schedule":          `"method"`,
}

func explainUnknown(name string) string {
	lower := strings.ToLower(name)
	text, meant := fmt.Sprintf("The key %.40q is unknown and has no effect", name), spellings[lower]
	nearest := min(len(lower)/4, 2) + 1
	for _, key := range keys {
		if spellings[lower] == "" && len(lower) <= longestName {
			if d := distance(lower, key); d < nearest {
				nearest, meant = d, `"`+key+`"`
			}
		}
	}
	if meant == "" {
		return text + "."
	}
	return text + "; write " + meant + "."
}

// distance counts the letters that must be added, dropped or changed to make one word of another.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

package pim

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"stagelight/model"
	"stagelight/model/pim"
)

// A config is the "config" of a single file, or the content of config.json.
type config struct {
	cores  *int64
	groups map[int32][]int32 // nil if there is no map
	matrix map[string]any    // what PIMCOMP-NN says of the chip, under the keys of matrix_config
}

// document reads any file but that of one core, taking what its keys offer.
func (r *reader) document(d decoder) error {
	err := d.members("a JSON object", func(key []byte) error {
		switch name := string(key); name {
		case "chip_config":
			return r.architecture(d)
		case "latency":
			return r.latencies(d)
		case "config":
			return d.members("an object as config", func(key []byte) error { return r.setting(d, string(key)) })
		default:
			match := coreKey.FindStringSubmatch(name)
			if match == nil {
				return r.setting(d, name)
			}
			r.single = true
			if err := r.core(match[1], func(c *pim.Core) error { return r.instructions(d, c) }); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		}
	})
	if err == nil && !r.single && r.config == nil && r.arch == nil && r.network == nil {
		r.report.Warn(r.name, 0, "it holds no code, configuration, architecture or network, and is ignored")
	}
	return err
}

// setting reads one member of a config.
func (r *reader) setting(d decoder, name string) error {
	if !slices.Contains([]string{"core_cnt", "array_group_map", "xbar_size", "xbar_array_count", "cell_precision", "adc_count"}, name) {
		return d.SkipValue()
	}
	if r.config == nil {
		r.config = &config{matrix: map[string]any{}}
	}
	switch name {
	case "core_cnt":
		return d.value(&r.config.cores, "a whole number as core_cnt")
	case "array_group_map":
		r.config.groups = map[int32][]int32{}
		return d.members("an object as array_group_map", func(key []byte) error { return r.groups(d, string(key)) })
	}
	var value any
	err := d.value(&value, "a number as "+name)
	r.config.matrix[name] = value
	return err
}

// groups reads one member of an array_group_map. What compilers put there is
// not documented, so an entry that is not a list of counts is only a warning.
func (r *reader) groups(d decoder, key string) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	var counts []int32
	match := coreKey.FindStringSubmatch(key)
	if match == nil || json.Unmarshal(value, &counts) != nil || slices.ContainsFunc(counts, func(n int32) bool { return n <= 0 }) {
		r.report.Warn(r.name, 0, "offset %d: array_group_map entry %s is ignored: it should map coreN to a list of positive counts",
			d.InputOffset(), model.Excerpt([]byte(key)))
		return nil
	}
	id, err := parseCoreID(match[1])
	r.config.groups[id] = counts
	return err
}

// value decodes the next value.
func (d decoder) value(into any, expected string) error {
	err := json.UnmarshalDecode(d.Decoder, into)
	if _, mistyped := errors.AsType[*json.SemanticError](err); mistyped {
		return fmt.Errorf("expected %s", expected)
	}
	return err
}

// apply adds a config to the result.
func (c *config) apply(name string, result *Result) {
	program, report := result.Program, &result.Report
	program.Raw = program.Raw && c.groups == nil
	for i := range program.Cores {
		core := &program.Cores[i]
		core.Groups = c.groups[core.ID]
		// In a raw file core_cnt counts the cores in use; elsewhere it bounds their ids.
		if !program.Raw && c.cores != nil && int64(core.ID) >= *c.cores && len(core.Code) > 0 {
			report.Warn(name, 0, "core %d is past core_cnt, %d: it is timed here, but pimsim-nn would drop it", core.ID, *c.cores)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.matrix)) {
		if err := setParameters(&result.Arch, pim.KeyMatrix+key, c.matrix[key], pim.FromProgram); err != nil {
			report.Warn(name, 0, "%v; it is ignored", err)
		}
	}
}

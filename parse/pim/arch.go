package pim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"stagelight/model"
	"stagelight/model/panel"
	"stagelight/model/pim"
)

// architecture reads chip_config.
func (r *reader) architecture(d decoder) error {
	var chip map[string]any
	if err := d.value(&chip, "an object as chip_config"); err != nil {
		return err
	}
	arch := pim.Preset()
	arch.File, r.arch = r.name, &arch
	// The id of global memory has two places. A core goes by its own.
	if err := setParameters(&arch, pim.KeyMemoryNode, chip["global_memory_switch_id"], pim.FromFile); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(chip)) {
		if err := setParameters(&arch, key, chip[key], pim.FromFile); err != nil {
			return fmt.Errorf("chip_config.%w", err)
		}
	}
	network, _ := chip["network_config"].(map[string]any)
	if named, _ := network["net_config_file_path"].(string); path.IsAbs(named) {
		arch.NetworkPath = named
	} else if named != "" {
		arch.NetworkPath = path.Join(path.Dir(r.name), strings.ReplaceAll(named, `\`, "/"))
	}
	return nil
}

// setParameters sets the parameter with a key, or those below it, from decoded
// JSON. Keys that no parameter has, such as those for power, are passed over.
func setParameters(arch *pim.Arch, key string, value any, source pim.Source) error {
	for _, p := range pim.Parameters {
		rest, below := strings.CutPrefix(p.Key+".", key+".")
		if !below {
			continue
		}
		found := value
		for step := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
			found = child(found, step)
		}
		var err error
		switch v := found.(type) {
		case nil:
		case float64:
			err = p.Set(arch, v, source)
		case bool:
			err = p.Set(arch, map[bool]float64{true: 1}[v], source)
		default:
			err = errors.New("expected a number")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.Key, err)
		}
	}
	return nil
}

// child returns a member of an object or an element of an array, or nil if it
// has none. A number where either was expected is returned as text, to be refused.
func child(parent any, step string) any {
	switch parent := parent.(type) {
	case nil:
		return nil
	case map[string]any:
		return parent[step]
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i < len(parent) {
			return parent[i]
		}
		return nil
	}
	return fmt.Sprint(parent)
}

// latencies reads the table of a network file.
func (r *reader) latencies(d decoder) error {
	const longest = 1e9
	table := map[pim.Link]float64{}
	r.network = &pim.Network{File: r.name, Latency: table}
	nodes := func(read func(node int32) error) error {
		return d.members("an object of node ids in latency", func(key []byte) error {
			node, err := strconv.ParseInt(string(key), 10, 32)
			if err != nil {
				return fmt.Errorf("latency: %s is not a node id", model.Excerpt(key))
			}
			return read(int32(node))
		})
	}
	return nodes(func(from int32) error {
		return nodes(func(to int32) error {
			value, err := d.ReadValue()
			if err != nil {
				return err
			}
			ns, err := strconv.ParseFloat(string(value), 64)
			if err != nil || ns < 0 || ns > longest {
				return fmt.Errorf("the latency from %d to %d must be from 0 to %g ns, not %s", from, to, longest, model.Excerpt(value))
			}
			if table[pim.Link{From: from, To: to}] = ns; len(table) > MaxLinks {
				return fmt.Errorf("the network has more than %s links, which is the limit", panel.Int(MaxLinks))
			}
			return nil
		})
	})
}

// Apply returns the architecture of an open program with the architecture and
// network files that were added to l. An architecture file replaces every value.
// It keeps the network in use, unless it names another.
func (l *Loader) Apply(open pim.Arch) (pim.Arch, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.apply(open)
}

func (l *Loader) apply(open pim.Arch) (pim.Arch, error) {
	var arch *pim.Arch
	var networks []*pim.Network
	for _, f := range l.sorted() {
		if f.arch != nil && arch != nil {
			return open, fmt.Errorf("%s and %s are both architecture files; give one", arch.File, f.name)
		}
		if arch = cmp.Or(f.arch, arch); f.network != nil {
			networks = append(networks, f.network)
		}
	}
	result := *cmp.Or(arch, &open)
	isNamed := func(n *pim.Network) bool { return path.Base(n.File) == path.Base(result.NetworkPath) }
	switch named := slices.IndexFunc(networks, isNamed); {
	case named >= 0:
		result.Network = networks[named]
	case len(networks) == 1:
		result.Network = networks[0]
	case len(networks) > 1:
		return open, fmt.Errorf("%s and %s are both network files, and no architecture file names either; give one", networks[0].File, networks[1].File)
	case open.Network != nil && (open.File == "" || result.NetworkPath == "" || isNamed(open.Network)):
		result.Network = open.Network
	}
	return result, nil
}

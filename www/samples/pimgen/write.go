package pimgen

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"stagelight/model"
	"stagelight/model/pim"
)

// SingleFile returns a program as one mapped JSON file.
func SingleFile(program *pim.Program) ([]byte, error) {
	settings, err := config(program)
	out := append([]byte(`{"config":`), settings...)
	for i := range program.Cores {
		out = appendJSON(fmt.Appendf(out, ",\n\"core%d\":", program.Cores[i].ID), program.Cores[i].Code)
	}
	return append(out, "}\n"...), err
}

// A Form is the extension of the core files in a folder.
type Form string

// The forms.
const (
	Binary Form = "pim"
	JSON   Form = "json"
)

// Folder passes write each file of a program's folder: config.json and one for each core.
func Folder(program *pim.Program, form Form, write func(name string, data []byte) error) error {
	data, err := config(program)
	if err == nil {
		err = write("config.json", data)
	}
	for i := 0; i < len(program.Cores) && err == nil; i++ {
		c := &program.Cores[i]
		if form == JSON {
			data = appendJSON(nil, c.Code)
		} else if data, err = appendBinary(nil, c.Code); err != nil {
			break
		}
		err = write(fmt.Sprintf("core_%d.%s", c.ID, form), data)
	}
	return err
}

func config(program *pim.Program) ([]byte, error) {
	groups, bound := map[string][]int32{}, int64(0)
	for _, c := range program.Cores {
		groups[fmt.Sprint("core", c.ID)], bound = c.Groups, int64(c.ID)+1
	}
	return model.JSON(map[string]any{"core_cnt": bound, "array_group_map": groups})
}

func appendBinary(out []byte, code []pim.Instr) ([]byte, error) {
	const version = 1
	out, err := binary.Append(append(out, "PIMB"...), binary.LittleEndian, []uint32{version, uint32(len(code))})
	if err != nil {
		return nil, err
	}
	return binary.Append(out, binary.LittleEndian, code)
}

func appendJSON(out []byte, code []pim.Instr) []byte {
	out = append(out, '[')
	for i := range code {
		if i > 0 {
			out = append(out, ",\n"...)
		}
		in := &code[i]
		out = append(append(append(out, `{"op":"`...), in.Op.String()...), '"')
		closing := "}"
		for _, o := range in.Op.Operands() {
			out = append(out, ',')
			if o.Name == "offset_select" { // it and offset_value come last
				out, closing = append(out, `"offset":{`...), "}}"
			}
			out = strconv.AppendInt(append(append(append(out, '"'), o.Name...), `":`...), int64(in.Get(o.Slot)), 10)
		}
		out = append(out, closing...)
	}
	return append(out, ']')
}

package pim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"stagelight/model"
	"stagelight/model/pim"
	"stagelight/parse/unpack"
)

// The layout of core_N.pim: the magic, a version and a count, then the records. All is little-endian.
const (
	magic      = "PIMB"
	version    = 1
	headerSize = 12
	recordSize = 20
)

// mostTrusted is the most instructions for which room is made before they are read.
const mostTrusted = 1 << 22

// fill reads as much of buffer as there is input for.
func fill(in io.Reader, buffer []byte) (int, error) {
	filled, err := unpack.Fill(in, buffer)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return len(filled), err
}

// records reads a binary core into r.code.
func (r *reader) records(in io.Reader) error {
	buffer := r.code.bytes[:]
	n, err := fill(in, buffer[:headerSize])
	switch {
	case err != nil:
		return fmt.Errorf("offset %d: %w", n, err)
	case n >= len(magic) && string(buffer[:len(magic)]) != magic:
		return fmt.Errorf("offset 0: the magic is %s, not %q", model.Excerpt(buffer[:len(magic)]), magic)
	case n < headerSize:
		return fmt.Errorf("offset %d: the file is truncated within its %d-byte header", n, headerSize)
	}
	if v := binary.LittleEndian.Uint32(buffer[4:]); v != version {
		return fmt.Errorf("offset 4: version %d is not supported, only %d", v, version)
	}
	count := int64(binary.LittleEndian.Uint32(buffer[8:]))
	offset := func(index int64) int64 { return headerSize + index*recordSize }
	if r.trusting && count > 0 && count <= mostTrusted {
		r.code.exact = make([]pim.Instr, count)
	}

	for done := int64(0); done < count; done = int64(r.code.length) {
		room, err := r.code.room()
		if err != nil {
			return fmt.Errorf("offset %d: %w", offset(done), err)
		}
		room = room[:min(int64(len(room)), count-done)]
		n, err := fill(in, buffer[:len(room)*recordSize])
		if err != nil {
			return fmt.Errorf("offset %d: %w", offset(done)+int64(n), err)
		}
		if n < len(room)*recordSize {
			return fmt.Errorf("offset %d: the file is truncated at instruction %d: its header counts %d instructions, which take %d bytes",
				offset(done)+int64(n), done+int64(n/recordSize), count, offset(count))
		}
		if bad := decodeRecords(room, buffer); bad >= 0 {
			index := done + int64(bad)
			return fmt.Errorf("offset %d: instruction %d: %v has a negative size, %d", offset(index), index, room[bad].Op, room[bad].Size())
		}
		r.code.length += len(room)
	}

	if n, err = fill(in, buffer[:1]); err != nil {
		return fmt.Errorf("offset %d: %w", offset(count), err)
	} else if n > 0 {
		trailing := fmt.Errorf("offset %d: more bytes follow the %d instructions that the header counts", offset(count), count)
		if r.loader.Strict {
			return trailing
		}
		r.report.Warn(r.name, 0, "%v; they are ignored", trailing)
	}
	return nil
}

// decodeRecords fills code from data, and returns the index of the first negative size, or -1.
func decodeRecords(code []pim.Instr, data []byte) int {
	for i := range code {
		record, in := (*[recordSize]byte)(data[i*recordSize:]), &code[i]
		in.Op, in.Rd, in.Rs1, in.Flags = pim.Op(record[0]), record[1], record[2], record[3]
		in.A = int32(binary.LittleEndian.Uint32(record[4:]))
		in.B = int32(binary.LittleEndian.Uint32(record[8:]))
		in.C = int32(binary.LittleEndian.Uint32(record[12:]))
		in.D = int32(binary.LittleEndian.Uint32(record[16:]))
		if in.D < 0 && in.Op.HasSize() {
			return i
		}
	}
	return -1
}

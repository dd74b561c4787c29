package pim

import (
	"slices"

	"stagelight/model/pim"
)

const blockLength = 4096

// A staging area collects the code of a core, whose length is not known until
// its last byte is read. Its blocks serve core after core, so reading leaves no
// garbage and each core gets a slice of the exact size.
type staging struct {
	blocks []*[blockLength]pim.Instr
	exact  []pim.Instr // takes their place where a header gives the length
	length int
	bytes  [blockLength * recordSize]byte // the binary form of a block
}

// room returns free space, of at least one instruction. Adding to length takes it.
func (s *staging) room() ([]pim.Instr, error) {
	if s.length > MaxInstructions {
		return nil, errTooLong
	}
	if s.exact != nil {
		return s.exact[s.length:min(s.length+blockLength, len(s.exact))], nil
	}
	if s.length == len(s.blocks)*blockLength {
		s.blocks = append(s.blocks, new([blockLength]pim.Instr))
	}
	return s.blocks[s.length/blockLength][s.length%blockLength:], nil
}

// take returns the code and empties the area.
func (s *staging) take() []pim.Instr {
	if code := s.exact; code != nil {
		s.exact, s.length = nil, 0
		return code
	}
	var parts [][]pim.Instr
	for i := 0; s.length > 0; i++ {
		n := min(s.length, blockLength)
		parts, s.length = append(parts, s.blocks[i][:n]), s.length-n
	}
	return slices.Concat(parts...)
}

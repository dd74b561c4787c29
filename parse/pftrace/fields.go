package pftrace

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is the unread rest of a protobuf message, and the field that was read last.
type message struct {
	rest   []byte
	number protowire.Number
	value  uint64 // of a field of fixed size or a varint
	bytes  []byte // of any other; nil if the field is a number
	broken bool
}

// next reads a field, and reports whether there is one.
func (m *message) next() bool {
	if len(m.rest) == 0 {
		return false
	}
	if rest := m.rest; len(rest) > 1 && rest[0]|rest[1] < 0x80 && rest[0]&7 == byte(protowire.VarintType) && rest[0] != 0 { // half of all fields
		m.number, m.value, m.bytes, m.rest = protowire.Number(rest[0]>>3), uint64(rest[1]), nil, rest[2:]
		return true
	}
	number, kind, n := protowire.ConsumeTag(m.rest)
	if m.number, m.value, m.bytes = number, 0, nil; n >= 0 {
		m.rest = m.rest[n:]
		switch kind {
		case protowire.VarintType:
			m.value, n = protowire.ConsumeVarint(m.rest)
		case protowire.BytesType:
			m.bytes, n = protowire.ConsumeBytes(m.rest)
		case protowire.Fixed64Type:
			m.value, n = protowire.ConsumeFixed64(m.rest)
		case protowire.Fixed32Type:
			_, n = protowire.ConsumeFixed32(m.rest)
		default:
			n = -1
		}
	}
	if m.broken = n < 0; m.broken {
		m.rest = nil
		return false
	}
	m.rest = m.rest[n:]
	return true
}

func (m *message) float() float64 { return math.Float64frombits(m.value) }

// appendRepeated adds the one value of a repeated field, or all if they are packed.
func (m *message) appendRepeated(list []uint64, consume func([]byte) (uint64, int)) []uint64 {
	if m.bytes == nil {
		return append(list, m.value)
	}
	for rest := m.bytes; len(rest) > 0; {
		value, n := consume(rest)
		if n < 0 {
			break
		}
		list, rest = append(list, value), rest[n:]
	}
	return list
}

// The numbers of the fields, from Perfetto's protos, by message.
const (
	tracePacket = 1

	packetFtrace     = 1
	packetSnapshot   = 6
	packetTimestamp  = 8
	packetSequence   = 10
	packetEvent      = 11
	packetInterned   = 12
	packetFlags      = 13
	packetCleared    = 41
	packetProcess    = 43
	packetThread     = 44
	packetDeflated   = 50
	packetClock      = 58
	packetDefaults   = 59
	packetTrack      = 60
	packetZstandard  = 133
	flagStateCleared = 1

	trackID         = 1
	trackName       = 2
	trackProcess    = 3
	trackThread     = 4
	trackParent     = 5
	trackCounter    = 8
	trackStaticName = 10
	trackRank       = 12
	trackAtraceName = 13

	taskPID         = 1
	threadTID       = 2
	threadName      = 5
	threadReference = 6
	processName     = 6

	counterBuiltIn     = 1
	counterUnit        = 3
	counterMultiplier  = 4
	counterIncremental = 5
	counterUnitName    = 6

	eventDelta          = 1
	eventCategoryID     = 3
	eventAnnotation     = 4
	eventLegacy         = 6
	eventType           = 9
	eventNameID         = 10
	eventTrack          = 11
	eventIntegers       = 12
	eventAbsolute       = 16
	eventCategory       = 22
	eventName           = 23
	eventInteger        = 30
	eventIntegerTracks  = 31
	eventOldFlows       = 36
	eventOldEndingFlows = 42
	eventFloat          = 44
	eventFloatTracks    = 45
	eventFloats         = 46
	eventFlows          = 47
	eventEndingFlows    = 48

	legacyNameID    = 1
	legacyPhase     = 2
	legacyDuration  = 3
	legacyID        = 6
	legacyFlow      = 8
	legacyLocalID   = 10
	legacyGlobalID  = 11
	legacyDirection = 13
	flowIn, flowOut = 1, 2 // its bits

	internedCategories      = 1
	internedNames           = 2
	internedAnnotationNames = 3
	internedStrings         = 29
	internedID              = 1
	internedText            = 2

	snapshotClock    = 1
	snapshotPrimary  = 2
	clockID          = 1
	clockTimestamp   = 2
	clockIncremental = 3
	clockMultiplier  = 4

	annotationNameID   = 1
	annotationBool     = 2
	annotationUint     = 3
	annotationInt      = 4
	annotationFloat    = 5
	annotationString   = 6
	annotationPointer  = 7
	annotationJSON     = 9
	annotationName     = 10
	annotationMember   = 11
	annotationElement  = 12
	annotationStringID = 17
)

// The values of eventType.
const (
	typeBegin = iota + 1
	typeEnd
	typeInstant
	typeCounter
)

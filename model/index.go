package model

import "hash/maphash"

// Seed is for the hashes that an [Index] is given.
var Seed = maphash.MakeSeed()

// An Index finds the number of a key that its user keeps in a list. A map of a million
// names misses the cache several times for each, and hashes them all again as it grows.
// This misses it once, and grows in order. The zero Index is empty.
type Index struct {
	slots []uint64 // the upper half of a hash, and a number plus one
	count int
}

// home keeps slots in the order of their hashes.
func (x *Index) home(hash uint64) int { return int(hash >> 32 * uint64(len(x.slots)) >> 32) }

// Find returns the number that has a hash and whose key is the one wanted.
func (x *Index) Find(hash uint64, wanted func(number int32) bool) (number int32, ok bool) {
	for at := x.home(hash); x.count > 0 && x.slots[at] != 0; at = (at + 1) & (len(x.slots) - 1) {
		if slot := x.slots[at]; slot>>32 == hash>>32 && wanted(int32(slot)-1) {
			return int32(slot) - 1, true
		}
	}
	return 0, false
}

// Add enters the number of a new key.
func (x *Index) Add(hash uint64, number int32) {
	if x.count++; 2*x.count > len(x.slots) {
		old := x.slots
		x.slots = make([]uint64, max(2*len(old), 16))
		for _, slot := range old {
			if slot != 0 {
				x.put(slot)
			}
		}
	}
	x.put(hash>>32<<32 | uint64(number+1))
}

func (x *Index) put(slot uint64) {
	at := x.home(slot)
	for x.slots[at] != 0 {
		at = (at + 1) & (len(x.slots) - 1)
	}
	x.slots[at] = slot
}

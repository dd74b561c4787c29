package model_test

import (
	"math/rand/v2"
	"testing"

	"stagelight/model"
)

func TestIndexAgreesWithAMapWhateverTheHashes(t *testing.T) {
	for _, hashOf := range []func(uint64) uint64{
		func(key uint64) uint64 { return key * 0x9e3779b97f4a7c15 },
		func(uint64) uint64 { return 0 },
		func(key uint64) uint64 { return ^(key % 3 << 32) }, // these wrap round the end
	} {
		var index model.Index
		var keys []uint64
		random, want := rand.New(rand.NewPCG(1, 2)), map[uint64]int32{}
		for range 3000 {
			key := random.Uint64N(1000)
			got, ok := index.Find(hashOf(key), func(n int32) bool { return keys[n] == key })
			if number, known := want[key]; ok != known || got != number {
				t.Fatalf("key %d: got %d, %v; want %d, %v", key, got, ok, number, known)
			}
			if !ok {
				want[key], keys = int32(len(keys)), append(keys, key)
				index.Add(hashOf(key), want[key])
			}
		}
	}
}

package sha1dc

// This file has what follows a kernel's prefix: the tail, recompression, and the safe hash.

import (
	"math/bits"
	"slices"
)

// A kernel compresses blocks, and tests a prefix of the conditions on every one.
//
// Its method scan runs until the blocks end or the pool is full, and returns how many bytes that
// was. It takes one block or more, and two slots or more. Each block with a living disturbance
// vector (DV) stays in a slot, in no order. No other slot is left alive.
type kernel struct {
	id string
	// number selects its code. A call through a function value would move the pool to the heap.
	number  int
	usesSHA bool
	canRun  bool
	// tails has an entry for each bit of the prefix's result.
	tails []tail
}

var best = &kernels[slices.IndexFunc(kernels, func(k kernel) bool { return k.canRun })]

// A tail is a DV, with the conditions that the prefix left open for it.
type tail struct {
	dv    uint8
	tests []test
}

// A test is a word and bit of the schedule, another word and bit, and the XOR of the two bits.
type test struct{ a, aBit, b, bBit, xor uint8 }

type dv struct {
	// pivot is a step before which the two blocks of an attack have the same state.
	pivot int
	// difference is what their schedules differ by.
	difference [80]uint32
}

func newDV(pivot int, firstWords [80]uint32) dv {
	expand(&firstWords)
	return dv{pivot, firstWords}
}

// A slot is what a kernel keeps of a block.
type slot struct {
	// words has schedule words 32 to 67, and then the vectors that are named below.
	words [52]uint32
	// alive is the prefix's result: a bit for each DV that is still alive.
	alive uint64
	// offset is where the block is in the input of its scan.
	offset int
}

const (
	// Kernels keep the state before step middle, which is the pivot of all DVs that survive often.
	middle    = 60
	firstWord = 32
	atEarlier = 36 // A to D before step 56, whose A becomes E by the middle
	atState   = 40 // A to D before the middle
	atOutput  = 44 // the chaining output
)

// at finds a word of the slot. SHA-NI holds the first word of a vector in its highest lane, so for
// it all words are in reverse.
func (s *slot) at(i int) *uint32 {
	if mirrored {
		i = len(s.words) - 1 - i
	}
	return &s.words[i]
}

// differ is all ones if two bits of the schedule differ.
func (s *slot) differ(a, aBit, b, bBit uint8) uint32 {
	return -((*s.at(int(a) - firstWord)>>(aBit&31) ^ *s.at(int(b) - firstWord)>>(bBit&31)) & 1)
}

func (s *slot) output() (chaining [5]uint32) {
	for i := range chaining {
		chaining[i] = *s.at(atOutput + i)
	}
	return chaining
}

// survivors returns the DVs whose conditions a block meets in full, as a mask.
func (k *kernel) survivors(s *slot) (mask uint32) {
next:
	for alive := s.alive; alive != 0; alive &= alive - 1 {
		tail := &k.tails[bits.TrailingZeros64(alive)]
		for _, t := range tail.tests {
			if s.differ(t.a, t.aBit, t.b, t.bBit)&1 != uint32(t.xor) {
				continue next
			}
		}
		mask |= 1 << tail.dv
	}
	return mask
}

// collides is recompression: whether the block's partner under v has the same output as the block.
func collides(s *slot, block *[BlockSize]byte, v *dv) bool {
	var w [80]uint32
	schedule(&w, block)
	pivot := [5]uint32{4: bits.RotateLeft32(*s.at(atEarlier), 30)}
	for i := range 4 {
		pivot[i] = *s.at(atState + i)
	}
	pivot = run(pivot, &w, middle, v.pivot)
	for t := range w {
		w[t] ^= v.difference[t]
	}
	output := run(pivot, &w, v.pivot, 80)
	for i, word := range run(pivot, &w, v.pivot, 0) {
		output[i] += word
	}
	return output == s.output()
}

// Assembly cannot be pre-empted, so one scan takes no more than this many bytes.
const mostInScan = 64 << 10

// hash hashes whole blocks, and checks each. A large pool interrupts the kernel less often, but a
// short message gets a small one, which is quicker to clear.
func (d *digest) hash(blocks []byte) {
	var pool []slot
	if len(blocks) <= 8*BlockSize {
		pool = make([]slot, 2)
	} else {
		pool = make([]slot, 16)
	}
	for len(blocks) > 0 {
		done := d.kernel.scan(&d.chaining, blocks[:min(len(blocks), mostInScan)], pool)
		blocks = blocks[d.settle(blocks[:done], pool):]
	}
}

// settle checks and empties the pool that a scan of blocks filled, and returns how many bytes are
// done. The safe hash compresses an attacked block twice more, so hashing resumes after it.
func (d *digest) settle(blocks []byte, pool []slot) int {
	done := len(blocks)
	for i := range pool {
		s := &pool[i]
		if s.alive == 0 {
			continue
		}
		d.tailEntries++
		mask := d.kernel.survivors(s)
		s.alive = 0
		for ; mask != 0 && s.offset < done; mask &= mask - 1 {
			v, block := &dvs[bits.TrailingZeros32(mask)], (*[BlockSize]byte)(blocks[s.offset:])
			if d.kernel.usesSHA && v.pivot == middle && !screen(s, block, &v.difference) {
				continue
			}
			if collides(s, block, v) {
				d.attacked, d.chaining, done = true, s.output(), s.offset+BlockSize
				compress(&d.chaining, block, s)
				compress(&d.chaining, block, s)
				break
			}
		}
	}
	return done
}

package sha1dc

// This file has SHA-1's steps in plain Go, forwards and backwards. Compression is in kernels.go,
// where it is unrolled.

import (
	"encoding/binary"
	"math/bits"
)

// expand completes a schedule from its first sixteen words.
func expand(w *[80]uint32) {
	for t := 16; t < 80; t++ {
		w[t] = bits.RotateLeft32(w[t-3]^w[t-8]^w[t-14]^w[t-16], 1)
	}
}

func schedule(w *[80]uint32, block *[BlockSize]byte) {
	for t := range 16 {
		w[t] = binary.BigEndian.Uint32(block[4*t:])
	}
	expand(w)
}

// Each of these mixes B, C and D for twenty steps, and adds their constant.
func mix0(b, c, d uint32) uint32 { return d ^ b&(c^d) + 0x5a827999 }
func mix1(b, c, d uint32) uint32 { return b ^ c ^ d + 0x6ed9eba1 }
func mix2(b, c, d uint32) uint32 { return b&c | d&(b|c) + 0x8f1bbcdc }
func mix3(b, c, d uint32) uint32 { return b ^ c ^ d + 0xca62c1d6 }

func mix(t int, b, c, d uint32) uint32 {
	switch {
	case t < 20:
		return mix0(b, c, d)
	case t < 40:
		return mix1(b, c, d)
	case t < 60:
		return mix2(b, c, d)
	}
	return mix3(b, c, d)
}

// step returns the new A, and the rotated B.
func step(a, b, sum uint32) (uint32, uint32) {
	return sum + bits.RotateLeft32(a, 5), bits.RotateLeft32(b, 30)
}

// run takes the state before step from to the state before step to, in either direction.
func run(state [5]uint32, w *[80]uint32, from, to int) [5]uint32 {
	a, b, c, d, e := state[0], state[1], state[2], state[3], state[4]
	for t := from; t < to; t++ {
		e, b = step(a, b, e+w[t]+mix(t, b, c, d))
		a, b, c, d, e = e, a, b, c, d
	}
	for t := from - 1; t >= to; t-- {
		a, b, c, d, e = b, bits.RotateLeft32(c, 2), d, e, a
		e -= bits.RotateLeft32(a, 5) + w[t] + mix(t, b, c, d)
	}
	return [5]uint32{a, b, c, d, e}
}

// keepMiddle and keepOutput write to a slot what the check needs of a block's states.
func (s *slot) keepMiddle(a, b, c, d, e uint32) {
	*s.at(atState), *s.at(atState + 1), *s.at(atState + 2), *s.at(atState + 3) = a, b, c, d
	*s.at(atEarlier) = bits.RotateLeft32(e, 2)
}

func (s *slot) keepOutput(chaining *[5]uint32, state [5]uint32) {
	for i, word := range state {
		chaining[i] += word
		*s.at(atOutput + i) = chaining[i]
	}
}

// inTurn is the scan of a kernel without SHA instructions: a block's prefix follows its compression.
func (k *kernel) inTurn(chaining *[5]uint32, blocks []byte, pool []slot) (offset int) {
	for ; offset < len(blocks) && len(pool) > 0; offset += BlockSize {
		s := &pool[0]
		compress(chaining, (*[BlockSize]byte)(blocks[offset:]), s)
		s.alive, s.offset = k.prefix(s), offset
		if s.alive != 0 {
			pool = pool[1:]
		}
	}
	return offset
}

package sha1dc

// This file has SHA-1's steps in plain Go, forwards and backwards.

import (
	"encoding/binary"
	"math/bits"
)

// expand completes a schedule from its first sixteen words.
func expand(w *[80]uint32) {
	// Each word needs the third before it, which is slow to read back from memory.
	x, y, z := w[13], w[14], w[15]
	for t := 16; t < 77; t += 3 {
		x = bits.RotateLeft32(w[t-8]^w[t-14]^w[t-16]^x, 1)
		y = bits.RotateLeft32(w[t-7]^w[t-13]^w[t-15]^y, 1)
		z = bits.RotateLeft32(w[t-6]^w[t-12]^w[t-14]^z, 1)
		w[t], w[t+1], w[t+2] = x, y, z
	}
	w[79] = bits.RotateLeft32(w[71]^w[65]^w[63]^x, 1)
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

// compress compresses one block, and keeps in s what the check needs of it.
func compress(chaining *[5]uint32, block *[BlockSize]byte, s *slot) {
	var w [80]uint32
	schedule(&w, block)
	for i := range atEarlier {
		*s.at(i) = w[firstWord+i]
	}
	a, b, c, d, e := chaining[0], chaining[1], chaining[2], chaining[3], chaining[4]
	for t := 0; t < 16; t += 5 {
		e, b = step(a, b, e+w[t]+mix0(b, c, d))
		d, a = step(e, a, d+w[t+1]+mix0(a, b, c))
		c, e = step(d, e, c+w[t+2]+mix0(e, a, b))
		b, d = step(c, d, b+w[t+3]+mix0(d, e, a))
		a, c = step(b, c, a+w[t+4]+mix0(c, d, e))
	}
	for t := 20; t < 36; t += 5 {
		e, b = step(a, b, e+w[t]+mix1(b, c, d))
		d, a = step(e, a, d+w[t+1]+mix1(a, b, c))
		c, e = step(d, e, c+w[t+2]+mix1(e, a, b))
		b, d = step(c, d, b+w[t+3]+mix1(d, e, a))
		a, c = step(b, c, a+w[t+4]+mix1(c, d, e))
	}
	for t := 40; t < 56; t += 5 {
		e, b = step(a, b, e+w[t]+mix2(b, c, d))
		d, a = step(e, a, d+w[t+1]+mix2(a, b, c))
		c, e = step(d, e, c+w[t+2]+mix2(e, a, b))
		b, d = step(c, d, b+w[t+3]+mix2(d, e, a))
		a, c = step(b, c, a+w[t+4]+mix2(c, d, e))
	}
	*s.at(atState), *s.at(atState + 1), *s.at(atState + 2), *s.at(atState + 3) = a, b, c, d
	*s.at(atEarlier) = bits.RotateLeft32(e, 2)
	for t := 60; t < 76; t += 5 {
		e, b = step(a, b, e+w[t]+mix3(b, c, d))
		d, a = step(e, a, d+w[t+1]+mix3(a, b, c))
		c, e = step(d, e, c+w[t+2]+mix3(e, a, b))
		b, d = step(c, d, b+w[t+3]+mix3(d, e, a))
		a, c = step(b, c, a+w[t+4]+mix3(c, d, e))
	}
	for i, word := range [5]uint32{a, b, c, d, e} {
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

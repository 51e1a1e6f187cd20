// Package sha1dc is SHA-1 with collision detection.
//
// The digest of an ordinary message is its SHA-1. A message that holds a collision attack gets a
// safe hash instead, which differs from that of the message that it collides with.
package sha1dc

import (
	"encoding/binary"
	"errors"
	"hash"
)

// The sizes of a digest and of a block, in bytes.
const (
	Size      = 20
	BlockSize = 64
)

// Hash is what New returns. It also implements encoding.BinaryMarshaler and BinaryUnmarshaler.
type Hash interface {
	hash.Hash
	// CollisionResistantSum is Sum, and also reports whether the message holds an attack.
	CollisionResistantSum(b []byte) ([]byte, bool)
}

// New begins a message. The result is a Hash.
func New() hash.Hash {
	d := begin(best)
	return &d
}

// Sum returns the digest of data, and whether data holds an attack.
func Sum(data []byte) ([Size]byte, bool) {
	d := begin(best)
	d.Write(data)
	return d.finish()
}

// Kernel names the kernel that runs on this CPU.
func Kernel() string { return best.id }

type digest struct {
	kernel   *kernel
	chaining [5]uint32
	attacked bool
	length   uint64
	// buffer is zero past the bytes that wait in it.
	buffer [BlockSize]byte
	// tailEntries counts the blocks in which a DV survived the prefix.
	tailEntries uint64
}

func begin(k *kernel) digest {
	return digest{kernel: k, chaining: [5]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}}
}

func (d *digest) Reset()         { *d = begin(d.kernel) }
func (d *digest) Size() int      { return Size }
func (d *digest) BlockSize() int { return BlockSize }

func (d *digest) Write(p []byte) (int, error) {
	n, buffered := len(p), int(d.length%BlockSize)
	d.length += uint64(n)
	if buffered > 0 {
		p = p[copy(d.buffer[buffered:], p):]
		if n < BlockSize-buffered {
			return n, nil
		}
		d.hashBuffer()
	}
	whole := len(p) &^ (BlockSize - 1)
	copy(d.buffer[:], p[whole:])
	if whole > 0 {
		d.hash(p[:whole])
	}
	return n, nil
}

func (d *digest) hashBuffer() {
	d.hash(d.buffer[:])
	d.buffer = [BlockSize]byte{}
}

// finish pads the message, after which d is of no more use.
func (d *digest) finish() (sum [Size]byte, attacked bool) {
	buffered := d.length % BlockSize
	d.buffer[buffered] = 0x80
	if buffered >= BlockSize-8 {
		d.hashBuffer()
	}
	binary.BigEndian.PutUint64(d.buffer[BlockSize-8:], d.length<<3)
	d.hash(d.buffer[:])
	for i, word := range d.chaining {
		binary.BigEndian.PutUint32(sum[4*i:], word)
	}
	return sum, d.attacked
}

func (d *digest) Sum(b []byte) []byte {
	b, _ = d.CollisionResistantSum(b)
	return b
}

func (d *digest) CollisionResistantSum(b []byte) ([]byte, bool) {
	fork := *d
	sum, attacked := fork.finish()
	return append(b, sum[:]...), attacked
}

// A marshalled state has the layout of crypto/sha1's, with its own magic and then the verdict.
const (
	magic     = "sha1dc\x01"
	stateSize = len(magic) + Size + BlockSize + 8 + 1
)

func (d *digest) MarshalBinary() ([]byte, error) {
	return d.AppendBinary(make([]byte, 0, stateSize))
}

func (d *digest) AppendBinary(b []byte) ([]byte, error) {
	b = append(b, magic...)
	for _, word := range d.chaining {
		b = binary.BigEndian.AppendUint32(b, word)
	}
	b = binary.BigEndian.AppendUint64(append(b, d.buffer[:]...), d.length)
	if d.attacked {
		return append(b, 1), nil
	}
	return append(b, 0), nil
}

func (d *digest) UnmarshalBinary(b []byte) error {
	if len(b) != stateSize || string(b[:len(magic)]) != magic {
		return errors.New("sha1dc: this is not a marshalled state of this package")
	}
	d.Reset()
	b = b[len(magic):]
	for i := range d.chaining {
		d.chaining[i] = binary.BigEndian.Uint32(b[4*i:])
	}
	d.length = binary.BigEndian.Uint64(b[Size+BlockSize:])
	copy(d.buffer[:d.length%BlockSize], b[Size:])
	d.attacked = b[len(b)-1] != 0
	return nil
}

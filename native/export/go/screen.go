//go:build !purego && (amd64 || arm64)

package sha1dc

import "runtime"

const mirrored = runtime.GOARCH == "amd64"

// screen is recompression on the SHA instructions, for a DV whose pivot is the middle. It is false
// only if the block is no attack by that DV.
//
// SHA instructions only run forwards. So it runs the partner from the middle to the end, which tells
// what input an attack would need, and then from that input to the middle. Only the right input
// arrives at the state that it started from.
//
//go:noescape
func screen(s *slot, block *[BlockSize]byte, difference *[80]uint32) bool

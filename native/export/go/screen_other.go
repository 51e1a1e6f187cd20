//go:build purego || !(amd64 || arm64)

package sha1dc

const mirrored = false

// screen is never called, since no kernel here has SHA instructions.
func screen(*slot, *[BlockSize]byte, *[80]uint32) bool { return true }

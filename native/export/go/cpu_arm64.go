//go:build !purego

package sha1dc

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

var hasSHA = features()

// The runtime keeps this for packages that have to ask about the CPU.
//
//go:linkname getAuxv runtime.getAuxv
func getAuxv() []uintptr

func features() bool {
	const atHWCap, sha1Bit = 16, 1 << 5
	if runtime.GOOS == "linux" || runtime.GOOS == "android" {
		for pairs := getAuxv(); len(pairs) >= 2; pairs = pairs[2:] {
			if pairs[0] == atHWCap {
				return pairs[1]&sha1Bit != 0
			}
		}
	}
	return runtime.GOOS == "darwin" || runtime.GOOS == "ios"
}

//go:build !purego

package sha1dc

// hasSHA includes SSSE3 and SSE4.1. hasAVX2 includes BMI1, BMI2, and the system's support.
var hasSHA, hasAVX2 = features()

func cpuid(leaf uint32) (eax, ebx, ecx uint32)
func xgetbv() uint32

func features() (sha, avx2 bool) {
	if highest, _, _ := cpuid(0); highest < 7 {
		return false, false
	}
	has := func(bits, wanted uint32) bool { return bits&wanted == wanted }
	_, _, basic := cpuid(1)
	_, extended, _ := cpuid(7)
	avx := has(basic, 1<<27|1<<28) && has(xgetbv(), 6)
	return has(basic, 1<<9|1<<19) && has(extended, 1<<29), avx && has(extended, 1<<3|1<<5|1<<8)
}

//go:build !purego

#include "arm64.h"

#undef KEEP
#define KEEP(vector, i)
#define PARTNER(n, w) FMOVQ (16*n)(R0), F22; VEOR V22.B16, w.B16, w.B16

TEXT ·screen(SB), NOSPLIT, $0-25
	MOVD  s+0(FP), BEHIND
	MOVD  block+8(FP), BLOCK
	MOVD  difference+16(FP), R0
	STEP_CONSTANTS
	WORDS(52, F5); WORDS(56, F6); WORDS(60, F7); WORDS(64, F4)
	ADD   $(4*const_atEarlier), BEHIND
	VLD1  (BEHIND), [V24.S4, V25.S4, V26.S4, V27.S4] // earlier, state and output
	SHA1H V24, E1
	VMOV  V25.B16, ABCD.B16
	MIDDLE_TO_END

	VSUB ABCD.S4, V26.S4, ABCD.S4
	VSUB E0.S4, V27.S4, E0.S4
	START_TO_MIDDLE

	VEOR V25.B16, ABCD.B16, ABCD.B16
	VMOV ABCD.D[0], R0
	VMOV ABCD.D[1], R1
	ORR  R1, R0
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, ret+24(FP)
	RET

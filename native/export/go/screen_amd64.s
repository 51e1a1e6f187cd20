//go:build !purego

#include "amd64.h"

#undef KEEP
#define KEEP(vector, i)
#define PARTNER(n, w) MOVOU (16*n)(DX), X14; PSHUFD $0x1b, X14, X14; PXOR X14, w

TEXT ·screen(SB), NOSPLIT, $0-25
	MOVQ  s+0(FP), BEHIND
	MOVQ  block+8(FP), BLOCK
	MOVQ  difference+16(FP), DX
	MOVOU ·reversed(SB), REVERSED
	WORDS(52, W1); WORDS(56, W2); WORDS(60, W3); WORDS(64, W0)
	MOVOU AT(const_atState)(BEHIND), ABCD
	MOVOU AT(const_atEarlier)(BEHIND), E1
	MOVO  ABCD, X10
	MIDDLE_TO_END

	PXOR      ZERO, ZERO
	SHA1NEXTE ZERO, E0
	MOVOU     AT(const_atOutput)(BEHIND), ABCD_IN
	MOVOU     AT(const_atOutput+4)(BEHIND), E_IN
	PSUBL     ABCD, ABCD_IN
	PSUBL     E0, E_IN
	MOVO      ABCD_IN, ABCD
	MOVO      E_IN, E0
	START_TO_MIDDLE

	PXOR  X10, ABCD
	PTEST ABCD, ABCD
	SETEQ ret+24(FP)
	RET

TEXT ·cpuid(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	RET

TEXT ·xgetbv(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET

// Two orders of bytes: all in reverse, and the bottom and then the top byte of each word.
DATA ·reversed+0(SB)/8, $0x08090a0b0c0d0e0f
DATA ·reversed+8(SB)/8, $0x0001020304050607
GLOBL ·reversed(SB), RODATA|NOPTR, $16
DATA ·ends+0(SB)/8, $0x03070b0f0004080c
GLOBL ·ends(SB), RODATA|NOPTR, $16

// The macros of the amd64 kernels. A vector holds its first word in the highest lane.
//
// SHA-NI can run 60 times slower while the upper half of a YMM register is in use, so all code here
// stays 128 bits wide.

#include "rounds.h"

#define ABCD X0
#define E0 X1
#define E1 X2
#define W0 X3
#define W1 X4
#define W2 X5
#define W3 X6
#define ABCD_IN X7
#define E_IN X8
#define REVERSED X9
#define ZERO X15

#define BLOCK SI
#define NEXT DI   // the slot that the rounds write
#define BEHIND BX // the slot of the block before
#define UNUSED DX // the first slot that has held no block
#define ALIVE AX  // a prefix's result, and until then a scratch register

// Where the vector of a slot's words i to i + 3 is.
#define AT(i) (4*(48-(i)))
#define KEEP(vector, i) MOVOU vector, AT(i)(NEXT)

#define LOAD(n, w) MOVOU (16*n)(BLOCK), w; PSHUFB REVERSED, w
#define MESSAGE LOAD(0, W0); LOAD(1, W1); LOAD(2, W2); LOAD(3, W3)
#define NEXT_WORDS(w0, w1, w2, w3) SHA1MSG1 w1, w0; PXOR w2, w0; SHA1MSG2 w3, w0

// After the first round, e has the last round's ABCD, whose A has since become E.
#define STEPS(function, e, next) MOVO ABCD, next; SHA1RNDS4 $function, e, ABCD
#define FIRST(e, next, w) PADDL w, e; STEPS(0, e, next)
#define CHOOSE(e, next, w) SHA1NEXTE w, e; STEPS(0, e, next)
#define PARITY(e, next, w) SHA1NEXTE w, e; STEPS(1, e, next)
#define MAJORITY(e, next, w) SHA1NEXTE w, e; STEPS(2, e, next)
#define LAST(e, next, w) SHA1NEXTE w, e; STEPS(3, e, next)

// ENTER and LEAVE are the two ends of func(chaining *[5]uint32, blocks []byte, pool []slot) int.
#define ENTER \
	MOVQ   chaining+0(FP), AX; \
	MOVOU  (AX), ABCD; \
	PSHUFD $0x1b, ABCD, ABCD; \
	MOVL   16(AX), E0; \
	PSLLO  $12, E0; \
	MOVOU  ·reversed(SB), REVERSED; \
	PXOR   ZERO, ZERO; \
	MOVQ   blocks_base+8(FP), BLOCK; \
	MOVQ   blocks_len+16(FP), AX; \
	ADDQ   BLOCK, AX; \
	MOVQ   AX, end-8(SP); \
	MOVQ   pool_base+32(FP), NEXT; \
	IMUL3Q $slot__size, pool_len+40(FP), AX; \
	ADDQ   NEXT, AX; \
	MOVQ   AX, full-16(SP)

#define LEAVE \
	MOVQ   chaining+0(FP), AX; \
	PSHUFD $0x1b, ABCD, ABCD; \
	MOVOU  ABCD, (AX); \
	PEXTRD $3, E0, 16(AX); \
	SUBQ   blocks_base+8(FP), BLOCK; \
	MOVQ   BLOCK, ret+56(FP); \
	RET

#define BEGIN_BLOCK \
	PREFETCHT0 1024(BLOCK); \
	MOVQ BLOCK, AX; \
	SUBQ blocks_base+8(FP), AX; \
	MOVQ AX, slot_offset(NEXT); \
	MESSAGE; \
	MOVO ABCD, ABCD_IN; \
	MOVO E0, E_IN

#define END_BLOCK \
	PADDL     ABCD_IN, ABCD; \
	SHA1NEXTE E_IN, E0; \
	KEEP(ABCD, const_atOutput); \
	KEEP(E0, const_atOutput+4); \
	ADDQ      $const_BlockSize, BLOCK

#define GO_ON_OR(label) CMPQ BLOCK, end-8(SP); JEQ label; CMPQ NEXT, full-16(SP); JEQ label

// A bit-sliced prefix works from registers, so it runs among its own block's last rounds.
#define KEEP_OWN_RESULT \
	MOVQ    ALIVE, slot_alive(NEXT); \
	LEAQ    slot__size(NEXT), CX; \
	TESTQ   ALIVE, ALIVE; \
	CMOVQNE CX, NEXT

// Any other prefix loads at any alignment, which stalls until the stores to the slot have landed. So
// it runs among the rounds of the next block, and the slots take turns.
#define BEGIN_TURNS MOVQ NEXT, BEHIND; ADDQ $slot__size, NEXT; LEAQ slot__size(NEXT), UNUSED
#define KEEP_RESULT MOVQ ALIVE, slot_alive(BEHIND)
#define TAKE_TURNS \
	LEAQ    slot__size(UNUSED), CX; \
	TESTQ   ALIVE, ALIVE; \
	CMOVQNE UNUSED, BEHIND; \
	CMOVQNE CX, UNUSED; \
	XCHGQ   BEHIND, NEXT

// The two ends of a prefix that runs alone: func(s *slot) uint64.
#define ENTER_PREFIX MOVQ s+0(FP), BEHIND; PXOR ZERO, ZERO
#define LEAVE_PREFIX MOVQ ALIVE, ret+8(FP); RET

// Schedule words t to t + 3.
#define WORDS(t, to) MOVOU AT(t-const_firstWord)(BEHIND), to

// All ones if two bits of the schedule differ.
#define TOP_BIT(t, bit, to) MOVL AT(t-const_firstWord-3)(BEHIND), to; SHLL $(31-bit), to
#define DIFFER(a, aBit, b, bBit, to) TOP_BIT(a, aBit, to); TOP_BIT(b, bBit, AX); XORL AX, to; SARL $31, to

#define ALIVE_OF_HALVES(low, high) MOVL high, ALIVE; SHLQ $32, ALIVE; MOVL low, CX; ORQ CX, ALIVE
#define ALIVE_OF_DEAD_LANES(dead) \
	PSHUFD $0x4e, dead, X14; \
	POR    dead, X14; \
	MOVQ   X14, ALIVE; \
	MOVQ   ALIVE, CX; \
	SHRQ   $32, CX; \
	ORL    CX, ALIVE; \
	NOTL   ALIVE

// Conditions read only the bottom and top byte of a word. These gather those of words 32 to 47 and
// of 48 to 63. Words 64 to 66, which are in W0, take the place of 32 to 34.
#define BOTTOM0 X10
#define TOP0 X11
#define BOTTOM1 X12
#define TOP1 X13
#define ENDS(i, to) VMOVDQU AT(i)(NEXT), to; VPSHUFB X15, to, to
#define GATHER_HALF(i, bottom, top) \
	ENDS(i+4, X14); \
	VPUNPCKLDQ  X14, top, top; \
	ENDS(i+8, bottom); \
	ENDS(i+12, X14); \
	VPUNPCKLDQ  X14, bottom, X14; \
	VPUNPCKLQDQ X14, top, bottom; \
	VPUNPCKHQDQ X14, top, top
#define GATHER_BYTES \
	VMOVDQU  ·ends(SB), X15; \
	VPBLENDD $1, AT(0)(NEXT), W0, TOP0; \
	VPSHUFB  X15, TOP0, TOP0; \
	GATHER_HALF(0, BOTTOM0, TOP0); \
	ENDS(16, TOP1); \
	GATHER_HALF(16, BOTTOM1, TOP1)

// Half of a plane, which has one bit position of 32 words: bit t % 32 comes from word t.
#define HALF_PLANE(bytes, bit, to) VPSLLW $(7-(bit&7)), bytes, X14; VPMOVMSKB X14, to

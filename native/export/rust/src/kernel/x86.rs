//! Vectors and SHA-NI on x86-64. A vector holds its first word in the highest lane.
//!
//! SHA-NI can run 60 times slower while the upper half of a YMM register is in use, so all code
//! here stays 128 bits wide. No kernel turns AVX on, and the empty `asm!` statements keep the
//! compiler from joining vectors in a build that does.

#[path = "sha.rs"]
pub mod sha;

use super::Slot;
use core::arch::asm;
pub use core::arch::x86_64::*;
use core::arch::x86_64::{_mm_add_epi32 as add, _mm_sub_epi32 as sub, _mm_xor_si128 as xor};
use sha::State;

type Vector = __m128i;

/// The same value, computed by this point. The compiler cannot see where it came from.
#[inline(always)]
pub unsafe fn pinned(mut value: u32) -> u32 {
    asm!("/* {:e} */", inout(reg) value, options(nomem, nostack, preserves_flags));
    value
}

#[inline(always)]
unsafe fn load(from: *const u32) -> Vector {
    _mm_loadu_si128(from.cast())
}

#[inline(always)]
unsafe fn store(to: *mut u32, words: Vector) {
    _mm_storeu_si128(to.cast(), words)
}

#[inline(always)]
unsafe fn prefetch(bytes: *const u8) {
    _mm_prefetch(bytes.cast(), _MM_HINT_T0)
}

/// Turns words in the order of memory into a vector, and back.
#[inline(always)]
unsafe fn in_order(words: Vector) -> Vector {
    _mm_shuffle_epi32(words, 0x1b)
}

#[inline(always)]
unsafe fn message(bytes: *const u8) -> Vector {
    let reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    _mm_shuffle_epi8(load(bytes.cast()), reversed)
}

#[inline(always)]
pub unsafe fn lanes(a: u32, b: u32, c: u32, d: u32) -> Vector {
    _mm_set_epi32(a as i32, b as i32, c as i32, d as i32)
}

#[inline(always)]
pub unsafe fn or_lanes(x: Vector) -> u32 {
    let halves = _mm_cvtsi128_si64(_mm_or_si128(x, _mm_shuffle_epi32(x, 0x4e)));
    (halves | (halves >> 32)) as u32
}

#[inline(always)]
unsafe fn next_words(w0: Vector, w1: Vector, w2: Vector, w3: Vector) -> Vector {
    _mm_sha1msg2_epu32(xor(_mm_sha1msg1_epu32(w0, w1), w2), w3)
}

/// E, from the A to D of one round earlier.
#[inline(always)]
unsafe fn e_after(earlier: Vector) -> Vector {
    _mm_sha1nexte_epu32(earlier, _mm_setzero_si128())
}

#[inline(always)]
unsafe fn round([mut abcd, e]: State, n: usize, words: Vector) -> State {
    let with_e = match n {
        0 => add(e, words),
        _ => _mm_sha1nexte_epu32(e, words),
    };
    asm!("/* {} */", inout(xmm_reg) abcd, options(nomem, nostack, preserves_flags));
    let next = match n / 5 {
        0 => _mm_sha1rnds4_epu32(abcd, with_e, 0),
        1 => _mm_sha1rnds4_epu32(abcd, with_e, 1),
        2 => _mm_sha1rnds4_epu32(abcd, with_e, 2),
        _ => _mm_sha1rnds4_epu32(abcd, with_e, 3),
    };
    [next, abcd]
}

/// The bottom and the top bytes of words 32 to 47 (half 0) or 48 to 63 (half 1), which are all that
/// conditions read. Words 64 to 66 take the place of 32 to 34.
#[inline(always)]
pub unsafe fn end_bytes(slot: *const Slot, half: usize) -> [Vector; 2] {
    let ends = _mm_setr_epi8(12, 8, 4, 0, 15, 11, 7, 3, 0, 0, 0, 0, 0, 0, 0, 0);
    let mut w = [ends; 4];
    for (n, bytes) in w.iter_mut().enumerate() {
        let mut words = sha::words(slot, 32 + 16 * half + 4 * n);
        if half == 0 && n == 0 {
            words = _mm_blend_epi16(sha::words(slot, 64), words, 3);
        }
        *bytes = _mm_shuffle_epi8(words, ends);
    }
    let early = _mm_unpacklo_epi32(w[0], w[1]);
    let late = _mm_unpacklo_epi32(w[2], w[3]);
    let bottoms = _mm_unpacklo_epi64(early, late);
    [bottoms, _mm_unpackhi_epi64(early, late)]
}

/// Half of a *plane*, which has one bit position of 32 words: bit `t % 32` comes from word `t`.
#[inline(always)]
pub unsafe fn half_plane(bytes: &[[Vector; 2]; 2], bit: i32, half: usize) -> u32 {
    let by = _mm_cvtsi32_si128(7 - bit % 8);
    let moved = _mm_sll_epi16(bytes[half][usize::from(bit >= 8)], by);
    pinned(_mm_movemask_epi8(moved) as u32) << (16 * half)
}

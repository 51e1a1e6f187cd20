//! NEON and the SHA instructions on 64-bit ARM. A vector holds its first word in the lowest lane.

#[path = "sha.rs"]
pub mod sha;

use super::portable::STEP_CONSTANTS;
pub use core::arch::aarch64::*;
use core::arch::aarch64::{vaddq_u32 as add, veorq_u32 as xor, vsubq_u32 as sub};
use core::arch::aarch64::{vld1q_u32 as load, vst1q_u32 as store};
use core::convert::identity as in_order;
use sha::State;

type Vector = uint32x4_t;

/// Stable Rust has no prefetch for ARM.
fn prefetch(_: *const u8) {}

#[inline(always)]
unsafe fn message(bytes: *const u8) -> Vector {
    vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(bytes)))
}

#[inline(always)]
pub unsafe fn lanes(a: u32, b: u32, c: u32, d: u32) -> Vector {
    load([a, b, c, d].as_ptr())
}

#[inline(always)]
pub unsafe fn or_lanes(x: Vector) -> u32 {
    let halves = vorr_u32(vget_low_u32(x), vget_high_u32(x));
    let halves = vget_lane_u64(vreinterpret_u64_u32(halves), 0);
    (halves | (halves >> 32)) as u32
}

#[inline(always)]
unsafe fn next_words(w0: Vector, w1: Vector, w2: Vector, w3: Vector) -> Vector {
    vsha1su1q_u32(vsha1su0q_u32(w0, w1, w2), w3)
}

/// E, from the A to D of one round earlier.
#[inline(always)]
unsafe fn e_after(earlier: Vector) -> Vector {
    lanes(vsha1h_u32(vgetq_lane_u32(earlier, 0)), 0, 0, 0)
}

#[inline(always)]
unsafe fn round([abcd, e]: State, n: usize, words: Vector) -> State {
    let e = vgetq_lane_u32(if n == 0 { e } else { e_after(e) }, 0);
    let sums = add(words, vdupq_n_u32(STEP_CONSTANTS[n / 5]));
    let next = match n / 5 {
        0 => vsha1cq_u32(abcd, e, sums),
        2 => vsha1mq_u32(abcd, e, sums),
        _ => vsha1pq_u32(abcd, e, sums),
    };
    [next, abcd]
}

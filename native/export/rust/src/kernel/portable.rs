//! SHA-1's steps in plain Rust, forwards and backwards.

use super::{Chaining, Slot, EARLIER, FIRST_WORD, MIDDLE, OUTPUT, STATE};
use core::ops::Range;

pub const STEP_CONSTANTS: [u32; 4] = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6];

#[inline(always)]
const fn next_word(w: &[u32; 80], t: usize) -> u32 {
    (w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16]).rotate_left(1)
}

/// The schedule that begins with these words.
pub const fn expand(first: [u32; 16]) -> [u32; 80] {
    let (mut w, mut t) = ([0; 80], 0);
    while t < 80 {
        w[t] = if t < 16 { first[t] } else { next_word(&w, t) };
        t += 1;
    }
    w
}

#[inline(always)]
fn word_of(block: &[u8], t: usize) -> u32 {
    u32::from_be_bytes(block[4 * t..][..4].try_into().unwrap())
}

pub fn schedule(block: &[u8]) -> [u32; 80] {
    expand(core::array::from_fn(|t| word_of(block, t)))
}

/// What step `t` adds to E.
#[inline(always)]
fn sum(t: usize, [a, b, c, d]: [u32; 4], word: u32) -> u32 {
    let mixed = match t / 20 {
        0 => d ^ (b & (c ^ d)),
        2 => (b & c) | (d & (b | c)),
        _ => b ^ c ^ d,
    };
    let early = word.wrapping_add(STEP_CONSTANTS[t / 20]);
    early.wrapping_add(mixed).wrapping_add(a.rotate_left(5))
}

#[inline(always)]
fn step(t: usize, [a, b, c, d, e]: Chaining, word: u32) -> Chaining {
    let next = e.wrapping_add(sum(t, [a, b, c, d], word));
    [next, a, b.rotate_left(30), c, d]
}

pub fn forwards(state: Chaining, w: &[u32; 80], steps: Range<usize>) -> Chaining {
    steps.fold(state, |state, t| step(t, state, w[t]))
}

pub fn backwards(state: Chaining, w: &[u32; 80], steps: Range<usize>) -> Chaining {
    steps.rfold(state, |[next, a, rotated, c, d], t| {
        let b = rotated.rotate_right(30);
        [a, b, c, d, next.wrapping_sub(sum(t, [a, b, c, d], w[t]))]
    })
}

/// Compresses one block, and keeps in `slot` what the check needs of it.
pub fn compress(chaining: &mut Chaining, block: &[u8], slot: &mut Slot) {
    let (block, mut w, mut state) = (&block[..crate::BLOCK], [0; 80], *chaining);
    unrolled!(n in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 => for t in 4 * n..4 * n + 4 {
        if t == MIDDLE {
            (0..4).for_each(|i| slot.set(STATE + i, state[i]));
            slot.set(EARLIER, state[4].rotate_right(30));
        }
        w[t] = if t < 16 { word_of(block, t) } else { next_word(&w, t) };
        if (FIRST_WORD..FIRST_WORD + EARLIER).contains(&t) {
            slot.set(t - FIRST_WORD, w[t]);
        }
        state = step(t, state, w[t]);
    });
    for i in 0..5 {
        chaining[i] = chaining[i].wrapping_add(state[i]);
        slot.set(OUTPUT + i, chaining[i]);
    }
}

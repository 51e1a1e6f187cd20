//! The loops on SHA instructions, written on x86.rs or arm.rs.
//!
//! A block's 20 rounds form one chain of about 120 cycles, and leave the CPU's other units idle. The
//! prefix runs in that time. A loop never branches on its result: every block is written to a slot,
//! which is used again if no DV survived.

use super::{add, e_after, in_order, lanes, load, message, next_words, or_lanes};
use super::{prefetch, round, store, sub, xor, Vector};
use crate::check::Dv;
use crate::kernel::{Chaining, Prefix, Rounds, Slot};
use crate::kernel::{EARLIER, FIRST_WORD, MIDDLE, MIRRORED, OUTPUT, STATE};
use crate::BLOCK;

/// A to D, and E. After a round, the second is instead the A to D before it, whose A becomes E.
pub type State = [Vector; 2];

/// Where the vector of a slot's words `at` to `at + 3` is.
#[inline(always)]
unsafe fn place(slot: *const Slot, at: usize) -> *mut u32 {
    let words = slot.cast::<u32>().cast_mut();
    words.add(if MIRRORED { 48 - at } else { at })
}

/// Schedule words `t` to `t + 3`.
#[inline(always)]
pub unsafe fn words(slot: *const Slot, t: usize) -> Vector {
    load(place(slot, t - FIRST_WORD))
}

/// Replaces the words of round `n` by those of round `n + 4`.
#[inline(always)]
unsafe fn advance(w: &mut [Vector; 4], n: usize) {
    w[n % 4] = next_words(w[n % 4], w[(n + 1) % 4], w[(n + 2) % 4], w[(n + 3) % 4]);
}

/// One block on its way through the rounds.
struct Compression {
    input: State,
    state: State,
    w: [Vector; 4],
    slot: *mut Slot,
}

impl Compression {
    #[inline(always)]
    unsafe fn begin(input: State, blocks: &[u8], offset: usize, slot: *mut Slot) -> Self {
        let block = blocks.as_ptr().add(offset);
        prefetch(block.wrapping_add(1024));
        (*slot).offset = offset;
        let mut w = [input[0]; 4];
        unrolled!(n in 0 1 2 3 => w[n] = message(block.add(16 * n)));
        Self {
            input,
            state: input,
            w,
            slot,
        }
    }

    #[inline(always)]
    unsafe fn end(self) -> State {
        let [abcd, e] = [self.state[0], e_after(self.state[1])];
        let output = [add(abcd, self.input[0]), add(e, self.input[1])];
        unrolled!(n in 0 1 => store(place(self.slot, OUTPUT + 4 * n), output[n]));
        output
    }
}

impl Rounds for Compression {
    #[inline(always)]
    unsafe fn run(&mut self, n: usize) {
        if 4 * n == MIDDLE - 4 || 4 * n == MIDDLE {
            store(place(self.slot, STATE + 4 * n - MIDDLE), self.state[0]);
        }
        self.state = round(self.state, n, self.w[n % 4]);
        if n < 16 {
            advance(&mut self.w, n);
        }
        if (FIRST_WORD..FIRST_WORD + EARLIER).contains(&(4 * n + 16)) {
            store(place(self.slot, 4 * n + 16 - FIRST_WORD), self.w[n % 4]);
        }
    }
}

#[inline(always)]
unsafe fn vectors_of(chaining: &Chaining) -> State {
    let abcd = in_order(load(chaining.as_ptr()));
    [abcd, lanes(chaining[4], 0, 0, 0)]
}

#[inline(always)]
unsafe fn write_back(chaining: &mut Chaining, [abcd, e]: State) {
    store(chaining.as_mut_ptr(), in_order(abcd));
    chaining[4] = core::mem::transmute::<Vector, [u32; 4]>(in_order(e))[0];
}

/// A bit-sliced prefix works from registers, so it runs among its own block's last rounds.
#[inline(always)]
pub(in crate::kernel) unsafe fn fused<P: Prefix>(
    chaining: &mut Chaining,
    blocks: &[u8],
    pool: &mut [Slot],
) -> usize {
    let (mut value, mut slots, mut offset) = (vectors_of(chaining), pool.as_mut_ptr_range(), 0);
    while offset < blocks.len() && !slots.is_empty() {
        let mut block = Compression::begin(value, blocks, offset, slots.start);
        unrolled!(n in 0 1 2 3 4 5 6 7 8 9 10 11 12 => block.run(n));
        let alive = P::alive(slots.start, &mut block);
        value = block.end();
        (*slots.start).alive = alive;
        slots.start = slots.start.add(usize::from(alive != 0));
        offset += BLOCK;
    }
    write_back(chaining, value);
    offset
}

/// Any other prefix loads at any alignment, which stalls until the stores to the slot have landed.
/// So it runs among the rounds of the next block.
#[inline(always)]
pub(in crate::kernel) unsafe fn overlapped<P: Prefix>(
    chaining: &mut Chaining,
    blocks: &[u8],
    pool: &mut [Slot],
) -> usize {
    let (count, slots) = (pool.len(), pool.as_mut_ptr());
    let mut block = Compression::begin(vectors_of(chaining), blocks, 0, slots);
    unrolled!(n in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 => block.run(n));
    let (mut value, mut offset) = (block.end(), BLOCK);
    let (mut last, mut next, mut unused) = (0, 1, 2);
    while offset < blocks.len() && next < count {
        let mut block = Compression::begin(value, blocks, offset, slots.add(next));
        let alive = P::alive(slots.add(last), &mut block);
        value = block.end();
        (*slots.add(last)).alive = alive;
        (last, next) = (next, if alive != 0 { unused } else { last });
        unused += usize::from(alive != 0);
        offset += BLOCK;
    }
    write_back(chaining, value);
    (*slots.add(last)).alive = P::alive(slots.add(last), &mut ());
    offset
}

/// SHA instructions only run forwards. So this runs the partner from the middle to the end, which
/// tells what input an attack would need, and then from that input to the middle. Only the right
/// input arrives at the state that it started from.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "sha,sse4.1"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "sha2"))]
pub unsafe fn screen(slot: &Slot, block: &[u8], dv: &Dv) -> bool {
    let partner = |own, n: usize| xor(own, in_order(load(dv.difference[4 * n..].as_ptr())));
    let kept = |at| load(place(slot, at));
    let mut w = [kept(STATE); 4];
    unrolled!(n in 13 14 15 16 => w[n % 4] = partner(words(slot, 4 * n), n));
    let mut state = [kept(STATE), kept(EARLIER)];
    unrolled!(n in 15 16 17 18 19 => {
        state = round(state, n, w[n % 4]);
        advance(&mut w, n - 2);
    });

    let [abcd, e] = [state[0], e_after(state[1])];
    state = [sub(kept(OUTPUT), abcd), sub(kept(OUTPUT + 4), e)];
    unrolled!(n in 0 1 2 3 => w[n] = partner(message(block.as_ptr().add(16 * n)), n));
    unrolled!(n in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 => {
        state = round(state, n, w[n % 4]);
        advance(&mut w, n);
    });
    or_lanes(xor(state[0], kept(STATE))) == 0
}

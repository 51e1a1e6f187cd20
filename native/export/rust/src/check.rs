//! What follows a kernel's prefix: the tail, recompression, and the safe hash.

use crate::kernel::portable::{backwards, compress, forwards, schedule};
use crate::kernel::{Chaining, Kernel, Slot, MIDDLE};
use crate::{tables::DVS, BLOCK};

/// A disturbance vector (DV).
pub struct Dv {
    /// A step before which the two blocks of an attack have the same state.
    pub pivot: usize,
    /// What their schedules differ by.
    pub difference: [u32; 80],
}

/// A condition: a word and bit of the schedule, another word and bit, and the XOR of the two bits.
pub type Test = [u8; 5];

/// For one bit of a prefix's result: its DV, and the conditions that the prefix left open for it.
pub type Tail = (u8, &'static [Test]);

/// The DVs whose conditions a block meets in full, as a mask.
#[inline]
pub fn survivors(tails: &[Tail], slot: &Slot) -> u32 {
    let bit = |t: u8, bit: u8| (slot.word(t.into()) >> bit) as u8;
    let holds = |&[a, i, b, j, xor]: &Test| (bit(a, i) ^ bit(b, j)) & 1 == xor;
    let (mut alive, mut mask) = (slot.alive, 0);
    while alive != 0 {
        let (dv, tests) = tails[alive.trailing_zeros() as usize];
        mask |= u32::from(tests.iter().all(holds)) << dv;
        alive &= alive - 1;
    }
    mask
}

/// Recompression: whether the block's partner under this DV has the same output as the block.
#[inline(never)]
fn collides(slot: &Slot, block: &[u8], dv: &Dv) -> bool {
    let own = schedule(block);
    let partner = core::array::from_fn(|t| own[t] ^ dv.difference[t]);
    let (before, after) = (dv.pivot..MIDDLE, MIDDLE..dv.pivot);
    let pivot = forwards(backwards(slot.middle(), &own, before), &own, after);
    let input = backwards(pivot, &partner, 0..dv.pivot);
    let end = forwards(pivot, &partner, dv.pivot..80);
    (0..5).all(|i| input[i].wrapping_add(end[i]) == slot.output()[i])
}

/// Hashes whole blocks, and checks each.
#[derive(Clone)]
pub struct Checker {
    pub kernel: &'static Kernel,
    pub chaining: Chaining,
    pub attacked: bool,
    /// How many blocks had a DV that survived the prefix.
    pub tail_entries: u64,
}

impl Checker {
    pub fn new(kernel: &'static Kernel) -> Self {
        Self {
            kernel,
            chaining: [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0],
            attacked: false,
            tail_entries: 0,
        }
    }

    /// Hashes and checks whole blocks. A short message gets a small pool, which clears faster.
    #[inline]
    pub fn hash(&mut self, blocks: &[u8]) {
        match blocks.len() / BLOCK {
            0 => {}
            1..=8 => self.hash_with(blocks, &mut [Slot::EMPTY; 2]),
            _ => self.hash_with(blocks, &mut [Slot::EMPTY; 16]),
        }
    }

    fn hash_with(&mut self, mut blocks: &[u8], pool: &mut [Slot]) {
        while !blocks.is_empty() {
            let done = self.kernel.scan(&mut self.chaining, blocks, pool);
            blocks = &blocks[self.settle(&blocks[..done], pool)..];
        }
    }

    /// Checks and empties the pool that a scan of `blocks` filled, and returns how many bytes are
    /// done. The safe hash compresses an attacked block twice more, so hashing resumes after it.
    #[inline]
    pub fn settle(&mut self, blocks: &[u8], pool: &mut [Slot]) -> usize {
        let mut done = blocks.len();
        for slot in pool.iter_mut().filter(|slot| slot.alive != 0) {
            self.tail_entries += 1;
            let mut mask = survivors(self.kernel.tails, slot);
            slot.alive = 0;
            while mask != 0 && slot.offset < done {
                let dv = &DVS[mask.trailing_zeros() as usize];
                mask &= mask - 1;
                let block = &blocks[slot.offset..][..BLOCK];
                if self.kernel.suspects(slot, block, dv) && collides(slot, block, dv) {
                    self.attacked = true;
                    self.chaining = slot.output();
                    compress(&mut self.chaining, block, slot);
                    compress(&mut self.chaining, block, slot);
                    done = slot.offset + BLOCK;
                    break;
                }
            }
        }
        done
    }
}

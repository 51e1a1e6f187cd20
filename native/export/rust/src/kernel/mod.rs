//! The kernels. Each compresses blocks, and tests a *prefix* of the conditions on every one.
//!
//! All of the crate's `unsafe` is in this module, for two reasons. Instructions that not every CPU
//! has may only run once the CPU is known to have them: a `Kernel` is the proof of that. And vectors
//! are loaded and stored through pointers, at offsets that are constants within a slot or a block.

// Which parts are used depends on the target, and on the kernels that were exported.
#![allow(dead_code, unused_imports, unused_macros)]

use crate::check::{Dv, Tail};
use crate::BLOCK;

/// Whether the CPU has these features. Without `std`, only the build's own flags can tell.
macro_rules! cpu_has {
    ($detected:ident: $($feature:tt),+) => {{
        #[cfg(feature = "std")]
        let has = $(std::arch::$detected!($feature))&&+;
        #[cfg(not(feature = "std"))]
        let has = cfg!(all($(target_feature = $feature),+));
        has
    }};
}

/// Runs an expression for each of these rounds, so that the round is a constant in it.
macro_rules! unrolled {
    ($n:ident in $($round:literal)+ => $body:expr) => {$({ let $n: usize = $round; $body })+};
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[cfg(target_endian = "little")]
#[path = "arm.rs"]
mod arch;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86.rs"]
mod arch;
#[rustfmt::skip]
mod emitted;
pub mod portable;

pub type Chaining = [u32; 5];

/// The step before which kernels keep the state. It is the pivot of all DVs that survive often.
pub const MIDDLE: usize = 60;

/// What a kernel keeps of a block: schedule words 32 to 67, and then the vectors that are named
/// below. SHA-NI holds the first word of a vector in its highest lane, so on x86 all is in reverse.
#[repr(C, align(16))]
pub struct Slot {
    words: [u32; 52],
    /// The prefix's result: a bit for each DV that is still alive, which `Kernel::tails` names.
    pub alive: u64,
    /// Where the block is in the input of its scan.
    pub offset: usize,
}

const MIRRORED: bool = cfg!(target_arch = "x86_64");
const FIRST_WORD: usize = 32;
/// A to D before step 56, whose A becomes E by the middle; A to D there; and the chaining output.
const EARLIER: usize = 36;
const STATE: usize = 40;
pub const OUTPUT: usize = 44;

impl Slot {
    pub const EMPTY: Self = Self {
        words: [0; 52],
        alive: 0,
        offset: 0,
    };

    fn get(&self, at: usize) -> u32 {
        self.words[if MIRRORED { 51 - at } else { at }]
    }

    pub fn set(&mut self, at: usize, word: u32) {
        self.words[if MIRRORED { 51 - at } else { at }] = word;
    }

    pub fn word(&self, t: usize) -> u32 {
        self.get(t - FIRST_WORD)
    }

    pub fn middle(&self) -> Chaining {
        let e = self.get(EARLIER).rotate_left(30);
        core::array::from_fn(|i| if i < 4 { self.get(STATE + i) } else { e })
    }

    pub fn output(&self) -> Chaining {
        core::array::from_fn(|i| self.get(OUTPUT + i))
    }
}

/// A block's rounds, which a prefix runs among its groups. A round is four steps.
trait Rounds {
    unsafe fn run(&mut self, round: usize);
}

/// For a prefix that runs alone.
impl Rounds for () {
    #[inline(always)]
    unsafe fn run(&mut self, _: usize) {}
}

trait Prefix {
    /// Finds the DVs that the block in `slot` leaves alive.
    unsafe fn alive(slot: *const Slot, rounds: &mut impl Rounds) -> u64;
}

/// All ones if two bits of the schedule differ.
#[inline(always)]
unsafe fn differ(slot: *const Slot, a: usize, a_bit: u32, b: usize, b_bit: u32) -> u32 {
    ((((*slot).word(a) >> a_bit) ^ ((*slot).word(b) >> b_bit)) & 1).wrapping_neg()
}

/// Without SHA instructions, a block's prefix simply follows its compression.
#[inline(always)]
unsafe fn in_turn<P: Prefix>(chaining: &mut Chaining, blocks: &[u8], pool: &mut [Slot]) -> usize {
    let (mut offset, mut next) = (0, 0);
    while offset < blocks.len() && next < pool.len() {
        let slot = &mut pool[next];
        portable::compress(chaining, &blocks[offset..][..BLOCK], slot);
        (slot.alive, slot.offset) = (P::alive(slot, &mut ()), offset);
        next += usize::from(slot.alive != 0);
        offset += BLOCK;
    }
    offset
}

type Screen = unsafe fn(&Slot, &[u8], &Dv) -> bool;

/// A kernel. Code outside this module can only get those that this CPU can run.
pub struct Kernel {
    pub id: &'static str,
    can_run: fn() -> bool,
    scan: unsafe fn(&mut Chaining, &[u8], &mut [Slot]) -> usize,
    /// Recompression on the SHA instructions, for a DV whose pivot is the middle.
    screen: Option<Screen>,
    pub tails: &'static [Tail],
}

impl Kernel {
    /// The kernels that this CPU can run, best first.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        emitted::KERNELS.iter().filter(|kernel| (kernel.can_run)())
    }

    /// Compresses blocks until they end or the pool is full, and returns how many bytes that was.
    /// Each block with a living DV stays in a slot, in no order. No other slot is left alive.
    pub fn scan(&self, chaining: &mut Chaining, blocks: &[u8], pool: &mut [Slot]) -> usize {
        assert!(!blocks.is_empty() && blocks.len() & (BLOCK - 1) == 0 && pool.len() >= 2);
        // SAFETY: the CPU can run this kernel, and the loops rely on nothing but the above.
        unsafe { (self.scan)(chaining, blocks, pool) }
    }

    /// False only if the block is no attack by this DV.
    pub fn suspects(&self, slot: &Slot, block: &[u8], dv: &Dv) -> bool {
        match self.screen {
            // SAFETY: the screen needs no more of the CPU than its kernel, and reads one block.
            Some(screen) if dv.pivot == MIDDLE => unsafe { screen(slot, &block[..BLOCK], dv) },
            _ => true,
        }
    }
}

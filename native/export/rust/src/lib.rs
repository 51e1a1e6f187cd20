#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "std"), no_std)]
#![deny(unsafe_code, missing_docs)]

mod check;
#[allow(unsafe_code)]
mod kernel;
#[rustfmt::skip]
mod tables;
#[cfg(test)]
mod tests;

use check::Checker;
use core::fmt;
use kernel::Kernel;

const BLOCK: usize = 64;

/// The error for a message that holds a collision attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collision([u8; 20]);

impl Collision {
    /// The message's safe hash. Unlike its SHA-1, this differs from the colliding message's.
    pub fn safe_hash(&self) -> [u8; 20] {
        self.0
    }
}

impl fmt::Display for Collision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the message holds a SHA-1 collision attack")
    }
}

impl core::error::Error for Collision {}

/// Hashes a message that comes in pieces.
#[derive(Clone)]
pub struct Hasher {
    checker: Checker,
    length: u64,
    buffer: [u8; BLOCK],
}

impl Hasher {
    /// Begins a message, with the best kernel that this CPU can run.
    pub fn new() -> Self {
        Self::with(Kernel::all().next().expect("the last kernel runs anywhere"))
    }

    fn with(kernel: &'static Kernel) -> Self {
        Self {
            checker: Checker::new(kernel),
            length: 0,
            buffer: [0; BLOCK],
        }
    }

    /// Takes in the next bytes of the message.
    pub fn update(&mut self, mut data: &[u8]) {
        let buffered = self.length as usize % BLOCK;
        self.length = self.length.wrapping_add(data.len() as u64);
        if buffered > 0 {
            let (head, rest) = data.split_at(data.len().min(BLOCK - buffered));
            self.buffer[buffered..][..head.len()].copy_from_slice(head);
            if buffered + head.len() < BLOCK {
                return;
            }
            self.checker.hash(&self.buffer);
            self.buffer = [0; BLOCK];
            data = rest;
        }
        let (blocks, rest) = data.split_at(data.len() / BLOCK * BLOCK);
        self.buffer[..rest.len()].copy_from_slice(rest);
        self.checker.hash(blocks);
    }

    /// The message's SHA-1, unless it holds an attack.
    pub fn finalize(mut self) -> Result<[u8; 20], Collision> {
        self.finish()
    }

    /// Pads the message. The buffer is always zero past the bytes that wait in it.
    fn finish(&mut self) -> Result<[u8; 20], Collision> {
        let buffered = self.length as usize % BLOCK;
        self.buffer[buffered] = 0x80;
        if buffered >= BLOCK - 8 {
            self.checker.hash(&self.buffer);
            self.buffer = [0; BLOCK];
        }
        self.buffer[BLOCK - 8..].copy_from_slice(&(self.length << 3).to_be_bytes());
        self.checker.hash(&self.buffer);

        let mut digest = [0; 20];
        for (bytes, word) in digest.chunks_exact_mut(4).zip(self.checker.chaining) {
            bytes.copy_from_slice(&word.to_be_bytes());
        }
        match self.checker.attacked {
            true => Err(Collision(digest)),
            false => Ok(digest),
        }
    }
}

impl Default for Hasher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Hasher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kernel = self.checker.kernel.id;
        f.debug_struct("Hasher").field("kernel", &kernel).finish()
    }
}

#[cfg(feature = "std")]
impl std::io::Write for Hasher {
    fn write(&mut self, data: &[u8]) -> std::io::Result<usize> {
        self.update(data);
        Ok(data.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The SHA-1 of a message, unless it holds an attack.
pub fn digest(message: &[u8]) -> Result<[u8; 20], Collision> {
    let mut hasher = Hasher::new();
    hasher.update(message);
    hasher.finish()
}

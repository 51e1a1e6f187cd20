//! Gives the data of witnesses.txt, which explains its lines, to every kernel that the CPU can run.

extern crate std;

use crate::check::{survivors, Checker};
use crate::kernel::{portable, Chaining, Kernel, Slot, OUTPUT};
use crate::{Collision, Hasher, BLOCK};
use std::vec::Vec;

/// The fields of each line of this kind.
fn rows(kind: &str) -> Vec<Vec<Vec<u8>>> {
    let byte = |hex: &str, at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let bytes = |hex: &str| (0..hex.len()).step_by(2).map(|at| byte(hex, at)).collect();
    let lines = include_str!("../testdata/witnesses.txt").lines();
    let fields = lines.filter_map(|line| line.strip_prefix(kind));
    let rows = Vec::from_iter(fields.map(|line| line.split_whitespace().map(bytes).collect()));
    assert!(!rows.is_empty());
    rows
}

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    core::array::from_fn(|i| u32::from_be_bytes(bytes[4 * i..][..4].try_into().unwrap()))
}

#[test]
fn every_block_gets_its_mask_wherever_it_is_in_a_scan() {
    let rows = rows("block ");
    let data = Vec::from_iter(rows.iter().flat_map(|row| row[0].clone()));
    for kernel in Kernel::all() {
        std::println!("kernel {}", kernel.id);
        for most in [1, 2, 3, 40] {
            let (mut masks, mut at) = (std::vec![0; rows.len()], 0);
            while at < data.len() {
                let mut pool = [Slot::EMPTY; 16];
                let end = data.len().min(at + most * BLOCK);
                let done = kernel.scan(&mut [0; 5], &data[at..end], &mut pool);
                for slot in &pool {
                    masks[(at + slot.offset) / BLOCK] |= survivors(kernel.tails, slot);
                }
                at += done;
            }
            for (row, mask) in rows.iter().zip(masks) {
                assert_eq!([mask], words(&row[1]), "{} {:02x?}", kernel.id, row[0]);
            }
        }
    }
}

#[test]
fn a_planted_attack_is_found_for_every_dv_and_not_once_a_bit_is_changed() {
    for (at, row) in rows("planted ").iter().enumerate() {
        for (kernel, wrong) in Kernel::all().flat_map(|k| (0..=5).map(move |word| (k, word))) {
            let (block, mut output): (_, Chaining) = (&row[0], words(&row[2]));
            if wrong < 5 {
                output[wrong] ^= 1 << (at % 32);
            }
            let (mut checker, mut pool) = (Checker::new(kernel), [Slot::EMPTY; 2]);
            checker.chaining = words(&row[1]);
            let blocks = [&block[..], &[0; BLOCK]].concat();
            let done = kernel.scan(&mut checker.chaining, &blocks, &mut pool);
            (0..5).for_each(|i| pool[0].set(OUTPUT + i, output[i]));
            let done = checker.settle(&blocks[..done], &mut pool);
            assert_eq!(checker.attacked, wrong == 5, "{} row {at}", kernel.id);
            if checker.attacked {
                (0..2).for_each(|_| portable::compress(&mut output, block, &mut pool[0]));
                assert_eq!((done, checker.chaining), (BLOCK, output));
            }
        }
    }
}

#[test]
fn digests_verdicts_and_safe_hashes_are_right_however_the_input_is_split() {
    let blocks = Vec::from_iter(rows("block ").iter().flat_map(|row| row[0].clone()));
    for (kind, attacked) in [("sound ", false), ("attacked ", true)] {
        for row in rows(kind) {
            let [length] = words(&row[0]);
            let message = [&row[2..].concat(), &blocks[..length as usize]].concat();
            let digest = row[1][..].try_into().unwrap();
            let expected = (!attacked).then_some(digest).ok_or(Collision(digest));
            assert_eq!(crate::digest(&message), expected);
            for kernel in Kernel::all() {
                for size in [1, 7, 63, 64, 65, 128, 192, 320, 576, 640, 1000, usize::MAX] {
                    let mut hasher = Hasher::with(kernel);
                    message.chunks(size).for_each(|piece| hasher.update(piece));
                    assert_eq!(hasher.finalize(), expected, "{} {size}", kernel.id);
                }
            }
        }
    }
}

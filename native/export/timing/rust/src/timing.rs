//! This makes a shared library of a crate, for "tune --lang rust".
#![allow(unsafe_code)]

use crate::{Hasher, Kernel};
use core::ffi::{c_char, CStr};

#[repr(C)]
struct Answer([u8; 20], bool);

/// As in native/timing/trial.cc. It does for each message what `digest` does.
#[no_mangle]
unsafe extern "C" fn sha1scope_hash_each(
    id: *const c_char,
    mut data: *const u8,
    _size: usize,
    lengths: *const u32,
    count: usize,
    answers: *mut Answer,
) -> i64 {
    let id = CStr::from_ptr(id).to_bytes();
    let Some(kernel) = Kernel::all().find(|kernel| kernel.id.as_bytes() == id) else {
        return -1;
    };
    let mut tail_entries = 0;
    for at in 0..count {
        let length = *lengths.add(at) as usize;
        let mut hasher = Hasher::with(kernel);
        hasher.update(core::slice::from_raw_parts(data, length));
        *answers.add(at) = match hasher.finish() {
            Ok(digest) => Answer(digest, false),
            Err(collision) => Answer(collision.safe_hash(), true),
        };
        tail_entries += hasher.checker.tail_entries as i64;
        data = data.add(length);
    }
    tail_entries
}

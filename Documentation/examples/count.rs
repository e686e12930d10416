// SPDX-License-Identifier: MIT OR GPL-2.0-only
//! Counts a function from Rust. The argument is a list of events.
use std::ffi::{CStr, CString};
use std::os::raw::{c_char, c_int, c_uint, c_void};
use std::ptr;

#[link(name = "upmc-core")]
extern "C" {
    fn upmc_open(set: *mut *mut c_void, events: *const c_char, opts: *const c_void) -> c_int;
    fn upmc_close(set: *mut c_void);
    fn upmc_num_events(set: *const c_void) -> c_uint;
    fn upmc_read(set: *mut c_void, values: *mut u64, n: c_uint) -> c_int;
    fn upmc_errmsg() -> *const c_char;
}

fn check(result: c_int) -> Result<(), String> {
    if result == 0 {
        return Ok(());
    }
    // SAFETY: the message lasts until this thread's next error.
    let message = unsafe { CStr::from_ptr(upmc_errmsg()) };
    Err(message.to_string_lossy().into_owned())
}

fn count(events: &str, function: impl FnOnce()) -> Result<Vec<u64>, String> {
    let events = CString::new(events).map_err(|error| error.to_string())?;
    let mut set = ptr::null_mut();
    // SAFETY: the set is open from here to its close, and each array has room for its n events.
    unsafe {
        check(upmc_open(&mut set, events.as_ptr(), ptr::null()))?;
        let n = upmc_num_events(set);
        let mut before = vec![0; n as usize];
        let mut after = before.clone();
        let first = upmc_read(set, before.as_mut_ptr(), n);
        function();
        let second = upmc_read(set, after.as_mut_ptr(), n);
        let outcome = check(first).and(check(second));
        upmc_close(set);
        outcome?;
        Ok(after.iter().zip(before).map(|(a, b)| a - b).collect())
    }
}

fn fill_64_megabytes() {
    let bytes = vec![b'x'; 64 << 20];
    // SAFETY: the vector is not empty. The read keeps the compiler from dropping the work.
    unsafe { ptr::read_volatile(bytes.as_ptr().add(bytes.len() - 1)) };
}

fn main() -> Result<(), String> {
    let events = std::env::args().nth(1);
    let events = events.as_deref().unwrap_or("cycles,instructions");
    for total in count(events, fill_64_megabytes)? {
        println!("{total}");
    }
    Ok(())
}

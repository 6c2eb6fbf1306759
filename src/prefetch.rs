//! Asks for memory ahead of its use.

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code)]
pub fn prefetch<T>(all: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    const CACHE_LINE: usize = 64;
    let start: *const i8 = all.as_ptr().wrapping_add(index).cast();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        // SAFETY: Every x86-64 processor has this instruction, and it is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch<T>(_: &[T], _: usize) {}

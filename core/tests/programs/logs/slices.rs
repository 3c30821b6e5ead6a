// Slices, an iterator, `Option`, bounds checks and overflow.
#![no_std]

#[unsafe(no_mangle)]
pub fn total(values: &[u32]) -> u32 {
    let mut total = 0u32;
    for value in values {
        total = total.wrapping_add(*value);
    }
    total
}

#[unsafe(no_mangle)]
pub fn shift(values: &mut [i32], at: usize) {
    values[at] = values[at + 1] / values[0];
}

#[unsafe(no_mangle)]
pub fn doubled(value: Option<u8>) -> Option<u8> {
    value?.checked_mul(2)
}

//! Seeded choices. Each is a function of a key, so both sides of a step make the same ones in
//! whatever order they ask, and on any machine.

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Copy)]
pub struct Dice(pub u64);

/// One key made of two.
pub fn mix(a: u64, b: u64) -> u64 {
    Dice(a.rotate_left(23) ^ b.wrapping_mul(0xd6e8_feb8_6659_fd93)).roll()
}

pub fn key_of(text: &str) -> u64 {
    text.bytes().fold(1, |key, byte| mix(key, byte.into()))
}

impl Dice {
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.roll() % bound
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len().max(1) as u64) as usize)
    }
}

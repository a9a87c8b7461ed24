//! Rolls of 3d6.

use crate::dice::Stream;

/// Every roll of 3d6 in rising order, so that one draw rolls them; and the chance of each total or more.
const THREE_D6: ([u8; 216], [f32; 19]) = {
    const WAYS: [usize; 19] = [0, 0, 0, 1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1];
    let (mut rolls, mut at_least, mut filled, mut total, mut ways) = ([0; 216], [1.0; 19], 0, 3, 0);
    while filled < 216 {
        if ways == WAYS[total] {
            (total, ways) = (total + 1, 0);
            at_least[total] = (216 - filled) as f32 / 216.0;
        }
        rolls[filled] = total as u8;
        (filled, ways) = (filled + 1, ways + 1);
    }
    (rolls, at_least)
};

/// The chance that 3d6 rolls at least a number, up to 18.
#[inline(always)]
pub fn chance_of(roll: i32) -> f32 {
    THREE_D6.1[roll as usize]
}

#[inline(always)]
pub fn roll_3d6(stream: &mut Stream) -> i32 {
    THREE_D6.0[stream.below(216)].into()
}

/// The roll that hits a difficulty: 17 and 18 always do, and 3 and 4 never.
#[inline(always)]
pub fn roll_needed(difficulty: i32, av: i32) -> i32 {
    (difficulty - av).clamp(5, 17)
}

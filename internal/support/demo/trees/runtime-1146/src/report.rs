//! What a run used, for sizing the arena of the next one.

use std::fmt;

use crate::arena::Arena;

pub struct Usage {
    pub capacity: usize,
    pub peak: usize,
}

impl Usage {
    pub fn of(arena: &Arena) -> Self {
        Usage { capacity: arena.capacity(), peak: arena.peak() }
    }

    /// The capacity that would have left a tenth to spare, in whole pages.
    pub fn advised(&self) -> usize {
        (self.peak + self.peak / 10).next_multiple_of(4096)
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let share = 100 * self.peak / self.capacity.max(1);
        write!(f, "arena: {} of {} bytes ({share}%)", self.peak, self.capacity)?;
        if self.advised() < self.capacity / 2 {
            write!(f, "; {} would do", self.advised())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Usage;

    #[test]
    fn a_mostly_empty_arena_gets_advice() {
        let usage = Usage { capacity: 1 << 20, peak: 10_000 };
        assert_eq!(usage.to_string(), "arena: 10000 of 1048576 bytes (0%); 12288 would do");
    }
}

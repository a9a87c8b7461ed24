//! Where a battle keeps its lists and its grid.
//!
//! Most battles fit in arrays of a fixed size, which are reached with no pointer and no bounds check. The engine is
//! written once, and compiled for each kind of room.

use std::ops::{Deref, DerefMut, Index, IndexMut};

/// The most pieces in a [`Snug`] room.
pub const SNUG_PIECES: usize = 1 << 10;

pub trait Room: Default + Send + 'static {
    const IS_SNUG: bool;

    /// `N` items in a snug room, and any number in a vast one.
    type Slots<T: Copy + Send, const N: usize>: AsRef<[T]> + AsMut<[T]> + Send;

    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> Self::Slots<T, N>;
}

#[derive(Default)]
pub struct Snug;

impl Room for Snug {
    const IS_SNUG: bool = true;
    type Slots<T: Copy + Send, const N: usize> = [T; N];

    #[inline(always)]
    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> [T; N] {
        assert!(len <= N, "this battle needs a vast room");
        [filler; N]
    }
}

#[derive(Default)]
pub struct Vast;

impl Room for Vast {
    const IS_SNUG: bool = false;
    type Slots<T: Copy + Send, const N: usize> = Vec<T>;

    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> Vec<T> {
        vec![filler; len]
    }
}

/// A list with a place for every piece.
#[repr(C)]
pub struct Lineup<T: Copy + Send, M: Room> {
    slots: M::Slots<T, SNUG_PIECES>,
    len: usize,
}

impl<T: Copy + Send, M: Room> Lineup<T, M> {
    #[inline(always)]
    pub fn new(filler: T, most: usize) -> Self {
        Self { len: 0, slots: M::slots(filler, most) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        let len = self.len;
        (self[len], self.len) = (item, len + 1);
    }

    /// Starts again with those of `items` that it `keeps`. It writes them all: a branch could not be predicted.
    #[inline(always)]
    pub fn refill(&mut self, items: impl Iterator<Item = T>, keeps: impl Fn(T) -> bool) {
        let mut kept = 0;
        for item in items {
            self[kept] = item;
            kept += usize::from(keeps(item));
        }
        self.len = kept;
    }

    #[inline(always)]
    pub fn retain(&mut self, keeps: impl Fn(T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            self[kept] = self[index];
            kept += usize::from(keeps(self[index]));
        }
        self.len = kept;
    }

    #[inline(always)]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.slots.as_mut()[self.len..][..items.len()].copy_from_slice(items);
        self.len += items.len();
    }

    /// The items from `first` on.
    #[inline(always)]
    pub fn starting_at(&mut self, first: usize) -> &mut [T] {
        &mut self.slots.as_mut()[first..self.len]
    }
}

impl<T: Copy + Send, M: Room> Index<usize> for Lineup<T, M> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(!M::IS_SNUG || index < SNUG_PIECES);
        &self.slots.as_ref()[if M::IS_SNUG { index % SNUG_PIECES } else { index }]
    }
}

impl<T: Copy + Send, M: Room> IndexMut<usize> for Lineup<T, M> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(!M::IS_SNUG || index < SNUG_PIECES);
        &mut self.slots.as_mut()[if M::IS_SNUG { index % SNUG_PIECES } else { index }]
    }
}

impl<T: Copy + Send, M: Room> Deref for Lineup<T, M> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots.as_ref()[..self.len]
    }
}

impl<T: Copy + Send, M: Room> DerefMut for Lineup<T, M> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.starting_at(0)
    }
}

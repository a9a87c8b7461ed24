//! Where a battle keeps its lists and its grid.
//!
//! Most battles fit in arrays of a fixed size, which are reached with no pointer and no bounds check. The engine is
//! written once, and compiled for each kind of storage.

use std::ops::{Deref, DerefMut, Index, IndexMut};

/// The most pieces in [`Fixed`] storage.
pub const FIXED_PIECES: usize = 1 << 10;

pub trait Storage: Clone + Default + Send + 'static {
    const IS_FIXED: bool;

    /// `N` items in fixed storage, and any number on the heap.
    type Slots<T: Copy + Send, const N: usize>: AsRef<[T]> + AsMut<[T]> + Clone + Send;

    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> Self::Slots<T, N>;
}

#[derive(Clone, Default)]
pub struct Fixed;

impl Storage for Fixed {
    const IS_FIXED: bool = true;
    type Slots<T: Copy + Send, const N: usize> = [T; N];

    #[inline(always)]
    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> [T; N] {
        assert!(len <= N, "this battle needs heap storage");
        [filler; N]
    }
}

#[derive(Clone, Default)]
pub struct Heap;

impl Storage for Heap {
    const IS_FIXED: bool = false;
    type Slots<T: Copy + Send, const N: usize> = Vec<T>;

    fn slots<T: Copy + Send, const N: usize>(filler: T, len: usize) -> Vec<T> {
        vec![filler; len]
    }
}

/// A list with a place for every piece.
#[derive(Clone)]
#[repr(C)]
pub struct Lineup<T: Copy + Send, S: Storage> {
    slots: S::Slots<T, FIXED_PIECES>,
    len: usize,
}

impl<T: Copy + Send, S: Storage> Lineup<T, S> {
    #[inline(always)]
    pub fn new(filler: T, most: usize) -> Self {
        Self { len: 0, slots: S::slots(filler, most) }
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

impl<T: Copy + Send, S: Storage> Index<usize> for Lineup<T, S> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(!S::IS_FIXED || index < FIXED_PIECES);
        &self.slots.as_ref()[if S::IS_FIXED { index % FIXED_PIECES } else { index }]
    }
}

impl<T: Copy + Send, S: Storage> IndexMut<usize> for Lineup<T, S> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(!S::IS_FIXED || index < FIXED_PIECES);
        &mut self.slots.as_mut()[if S::IS_FIXED { index % FIXED_PIECES } else { index }]
    }
}

impl<T: Copy + Send, S: Storage> Deref for Lineup<T, S> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots.as_ref()[..self.len]
    }
}

impl<T: Copy + Send, S: Storage> DerefMut for Lineup<T, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.starting_at(0)
    }
}

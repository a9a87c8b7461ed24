//! What a side must do to win.

/// So many of a group's units.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub group: usize,
    pub copies: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Objectives {
    pub take: Option<usize>,
    pub slay: Option<Quota>,
    pub slay_hero: Option<usize>,
    pub survive: Option<i32>,
    pub escape: Option<Quota>,
}

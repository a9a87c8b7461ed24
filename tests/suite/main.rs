//! The tests that use Evenfield from outside. They share one binary, since linking takes longer than running them.

mod analyses;
mod battlefield;
mod browser;
mod commands;
mod d20;
mod errors;
mod faults;
mod folders;
mod fuzion;
mod guide;
mod limits;
mod movement;
mod plans;
mod resuming;
mod rosters;
mod server;
mod signatures;
mod statistics;
mod support;
mod tactics;
mod warband;
mod warband_exact;
mod warnings;

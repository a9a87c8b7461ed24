//! Values that remember where they were typed, and how they become checked, typed fields.
//!
//! A [`record!`] declares a table's fields once. That one declaration gives the Rust struct, its reader, and the
//! [`Shape`] behind error messages, the JSON Schema and the workbench's forms.

mod file;
mod hidden;
mod node;
mod problem;
mod read;
mod record;
mod schema;
mod shape;

pub use file::{LARGEST_FILE, decode, parse_toml, parse_value, read_bytes};
pub use hidden::{escape_hidden, is_direction_mark, is_hidden, visible_toml};
pub use node::{Key, Node, Place, Step, Value, column_letters, name_key, same_name};
pub(crate) use problem::Cause;
pub use problem::{Problem, Problems, suggestion};
pub use read::{At, Both, Decimal, Either, List, Named, OneOf, Percent, Read, Whole, as_thousands, leaf, whole_number};
pub(crate) use record::{choice, record};
pub use shape::{Elsewhere, Field, Kind, Shape, canonical};

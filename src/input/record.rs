//! The two macros that declare what a file may say.

use super::{Node, Problem, Read, canonical, suggestion};

/// Declares a table: each line is a field's description, name, kind and, after `=`, its default as typed.
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $(#[doc = $about:literal] $field:ident: $kind:ty $(= $default:literal)?,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        #[allow(dead_code, reason = "some keys are declared only so that they are checked and documented")]
        pub struct $name {
            $(#[doc = $about] pub $field: <$kind as $crate::input::Read>::Value,)*
        }

        impl $crate::input::Read for $name {
            type Value = Self;

            #[allow(unused_variables, reason = "a record may have no fields")]
            fn read(node: &$crate::input::Node) -> Result<Self, $crate::input::Problem> {
                Ok(Self {
                    $($field: node.field::<$kind>(stringify!($field), $about, None$(.or(Some($default)))?)?,)*
                })
            }

            fn shape() -> $crate::input::Shape {
                $crate::input::Shape::Record(vec![$($crate::input::Field {
                    name: stringify!($field).trim_start_matches("r#"),
                    about: $about,
                    shape: <$kind as $crate::input::Read>::shape(),
                    default: None$(.or(Some($default)))?,
                },)*])
            }
        }
    };
}

/// Declares a fixed set of words, in their natural order, after the noun that errors call them by.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident as $noun:literal { $($(#[$mark:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $(#[doc = $word] $(#[$mark])* $variant,)* }

        impl $name {
            /// Every choice, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];
            /// Every choice as it is typed.
            pub const WORDS: &'static [&'static str] = &[$($word,)*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(Self::WORDS[*self as usize])
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl $crate::input::Read for $name {
            type Value = Self;

            fn read(node: &$crate::input::Node) -> Result<Self, $crate::input::Problem> {
                node.choose($noun, Self::WORDS).map(|index| Self::ALL[index])
            }

            fn shape() -> $crate::input::Shape {
                $crate::input::leaf::<Self>($crate::input::Kind::Choice(Self::WORDS))
            }
        }
    };
}

pub(crate) use {choice, record};

impl Node {
    /// One field of this table: as written, else its default, else what its kind gives for an absent one.
    pub fn field<T: Read>(&self, name: &str, about: &str, default: Option<&str>) -> Result<T::Value, Problem> {
        let name = name.trim_start_matches("r#");
        match (self.get(name), default) {
            (Some(node), _) => T::read(node),
            (None, Some(default)) => T::read(&Node::text(default, self.place.clone())),
            (None, None) => T::absent().ok_or_else(|| {
                Problem::omission(&self.place, format!("`{name}` is missing")).help(format!("add `{name}`:{about}"))
            }),
        }
    }

    /// Which of `words` this value is.
    pub fn choose(&self, noun: &str, words: &[&str]) -> Result<usize, Problem> {
        let text = self.plain().unwrap_or_default();
        let typed = canonical(&text).replace('_', " ");
        words.iter().position(|word| *word == typed).ok_or_else(|| {
            Problem::at(&self.place, format!("unknown {noun} `{text:.60}`"))
                .help(suggestion(&text, words.iter().copied()))
        })
    }
}

//! A [`Shape`] as JSON Schema.

use serde_json::{Map, Value, json};

use super::{Field, Kind, Place, Shape, parse_value};

impl Shape {
    /// Nothing is `required`, since a unit may take any field from its type.
    pub fn json_schema(&self) -> Value {
        match self {
            Self::Leaf(kind, _) => kind.json_schema(),
            Self::List(item) => {
                json!({ "anyOf": [{ "type": "array", "items": item.json_schema() }, item.json_schema()] })
            }
            Self::Record(fields) => {
                let properties: Map<String, Value> =
                    fields.iter().map(|field| (field.name.to_owned(), field.json_schema())).collect();
                json!({ "type": "object", "properties": properties, "additionalProperties": false })
            }
            Self::Named(item) => json!({ "type": "object", "additionalProperties": item.json_schema() }),
            Self::Either(plain, table) => json!({ "anyOf": [plain.json_schema(), table.json_schema()] }),
            Self::Any => json!({}),
        }
    }
}

impl Field {
    fn json_schema(&self) -> Value {
        let mut schema = self.shape.json_schema();
        schema["description"] = self.about.trim().into();
        if let Some(default) = self.default {
            schema["default"] = json!(parse_value(default, &Place::Nowhere));
        }
        schema
    }
}

impl Kind {
    fn json_schema(self) -> Value {
        match self {
            Self::Flag => json!({ "type": "boolean" }),
            Self::Whole { least, most } => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Self::Decimal { least, most } => json!({ "type": "number", "minimum": least, "maximum": most }),
            Self::Percent => json!({ "type": "string", "pattern": "^\\s*[0-9.,]+\\s*%\\s*$", "examples": ["50%"] }),
            Self::Dice => json!({ "type": ["string", "integer"], "examples": ["2d6+3"] }),
            Self::Choice(words) => json!({ "type": "string", "enum": words }),
            Self::Text => json!({ "type": "string" }),
            Self::Notation(examples) => json!({ "type": ["string", "integer"], "examples": examples }),
        }
    }
}

//! The value of a command, or a saved one, as JSON.

use serde_json::{Value as Json, json};

use crate::input::Value;
use crate::math::vec2;

pub(super) fn to_json(value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Flag(flag) => json!(flag),
        // A score reads better without ".0". The bits are compared to keep the sign of a zero.
        Value::Number(number)
            if number.abs() < Value::MOST_EXACT as f64
                && (*number as i64 as f64).to_bits() == number.to_bits() =>
        {
            json!(*number as i64)
        }
        Value::Number(number) => json!(number),
        Value::Whole(whole) => json!(whole),
        Value::Text(text) => json!(&**text),
        Value::Point(point) => json!([point.x, point.y]),
    }
}

/// `None` for an object, a list that is not a point, or a whole number that would be rounded.
pub(super) fn from_json(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(number) => match (number.as_u64(), number.as_i64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(negative)) if negative.unsigned_abs() > Value::MOST_EXACT => return None,
            _ => Value::Number(number.as_f64()?),
        },
        Json::String(text) => text.as_str().into(),
        Json::Array(pair) => match &pair[..] {
            [x, y] => Value::Point(vec2(x.as_f64()? as f32, y.as_f64()? as f32)),
            _ => return None,
        },
        Json::Object(_) => return None,
    })
}

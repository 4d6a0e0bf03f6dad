//! Reading an id that is an index into an array.

use serde::{Deserialize, Deserializer, de};

/// Refuses an index that is not below `COUNT`.
pub(super) fn below<'de, const COUNT: usize, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<u8, D::Error> {
    let index = u8::deserialize(deserializer)?;
    if usize::from(index) < COUNT {
        Ok(index)
    } else {
        let problem = format!("the index {index} must be from 0 to {}", COUNT - 1);
        Err(de::Error::custom(problem))
    }
}

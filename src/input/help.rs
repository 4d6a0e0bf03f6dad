//! Help text that names the keys as they are bound now.

use super::{Bindings, Player};
use crate::error::{Error, Result};

/// `template`, with each `{action}` replaced by the first binding of that action on the preferred kind
/// of device, or else on any.
pub(crate) fn fill(
    template: &str,
    bindings: &Bindings,
    player: Player,
    prefers_pad: bool,
    prefers_touch: bool,
) -> Result<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, opened)) = rest.split_once('{') {
        let (action, after) = opened.split_once('}').ok_or_else(|| {
            let what = format!("the help \"{template:.40}\"");
            Error::invalid(what, "has a { with no } after it")
        })?;
        let bound = bindings.of_known(player, action)?;
        let preferred = bound.iter().find(|it| it.is_on_pad() == prefers_pad);
        text += before;
        match (
            bindings.touch_name(player, action),
            preferred.or(bound.first()),
        ) {
            (Some(name), binding) if prefers_touch || binding.is_none() => text += name,
            (_, Some(binding)) => text += &binding.to_string(),
            (_, None) => text += "(no key)",
        }
        rest = after;
    }
    Ok(text + rest)
}

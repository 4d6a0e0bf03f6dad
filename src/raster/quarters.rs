//! Applies one of WebAssembly's instructions to a vector that is four times as wide as its own.
//!
//! The four calls are written out. A build for size does not unroll a loop over them, and so keeps
//! the vectors in memory, which makes blending several times as slow.

/// Calls `$instruction` on each quarter of the arrays `$a` and `$b`, read as a `$vector`.
macro_rules! quarterwise {
    ($token:ident, $vector:ident, $instruction:ident, $a:ident, $b:ident) => {{
        let (a_low, a_high) = $vector::load_array($token, $a).split();
        let (b_low, b_high) = $vector::load_array($token, $b).split();
        let low = quarterwise!(@half $token, $instruction, a_low, b_low);
        let high = quarterwise!(@half $token, $instruction, a_high, b_high);
        low.combine(high).to_array()
    }};
    (@half $token:ident, $instruction:ident, $a:ident, $b:ident) => {{
        let ((mut low, mut high), (b_low, b_high)) = ($a.split(), $b.split());
        low = $instruction(low.into(), b_low.into()).simd_into($token);
        high = $instruction(high.into(), b_high.into()).simd_into($token);
        low.combine(high)
    }};
}

pub(super) use quarterwise;

//! Which vector instructions the kernels run on.

use std::fmt;

use fearless_simd::Level;

/// A family of vector instructions to draw with. All of them give the same picture.
///
/// ```
/// use tickframe::InstructionSet;
///
/// let widest = InstructionSet::available()[0];
/// println!("drawing with {widest}");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// 512-bit vectors on x86, from Ice Lake and Zen 4 on.
    Avx512,
    /// 256-bit vectors on x86.
    Avx2,
    /// 128-bit vectors on x86, up to SSE4.2.
    Sse42,
    /// 128-bit vectors on every 64-bit x86 processor.
    Sse2,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// Whatever the compiler's target offers, on a processor that has none of the others.
    Portable,
}

impl InstructionSet {
    const VECTOR: [Self; 5] = [
        Self::Avx512,
        Self::Avx2,
        Self::Sse42,
        Self::Sse2,
        Self::Neon,
    ];

    /// Those that this processor has, widest first. Never empty.
    pub fn available() -> Vec<Self> {
        let all = Self::VECTOR.into_iter().chain([Self::Portable]);
        all.filter(|set| set.level().is_some()).collect()
    }

    /// The token that kernels are dispatched on. `None` if this processor lacks the instructions.
    pub(super) fn level(self) -> Option<Level> {
        let widest = Level::new();
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => widest.as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => widest.as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => widest.as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => widest.as_sse2().map(Level::Sse2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => widest.as_neon().map(Level::Neon),
            Self::Portable if Self::VECTOR.iter().all(|set| set.level().is_none()) => Some(widest),
            _ => None,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Sse42 => "SSE4.2",
            Self::Sse2 => "SSE2",
            Self::Neon => "NEON",
            Self::Portable => "portable",
        })
    }
}

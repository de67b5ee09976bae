//! Lanes: 512 what-ifs in one flood, a bit each.

use std::fmt::Debug;
use std::marker::PhantomData;

use fearless_simd::Level;

use super::Condition;

pub const LANES: usize = 512;
pub type Lanes = LanesOf<{ LANES / 64 }, CacheLine>;
pub type LaneSet = LaneSetOf<{ LANES / 64 }, CacheLine>;

/// A flood of no more cases than this is quicker in narrow lanes, since it moves an eighth of the memory.
pub const FEW_LANES: usize = 64;
pub const NARROW: LanesOf<{ FEW_LANES / 64 }, u64> = LanesOf::at(None);

/// A type that a set of lanes is aligned like.
pub trait Alignment: Copy + Debug + Eq + Send + Sync + 'static {}

/// An allocator need not align to more than 16 bytes, and a wide set that straddles two cache lines is slower to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct CacheLine;

/// The same for a set of half a cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct HalfLine;

impl Alignment for CacheLine {}
impl Alignment for HalfLine {}
impl Alignment for u64 {}

/// The vector instructions that floods use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The best that this processor has.
    #[default]
    Auto,
    /// x86-64's 512-bit instructions.
    Avx512,
    /// x86-64's 256-bit instructions.
    Avx2,
    /// Arm's 128-bit instructions.
    Neon,
    /// Only what every processor of this architecture has.
    Portable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneSetOf<const WORDS: usize, A: Alignment>([u64; WORDS], [A; 0]);

impl<const WORDS: usize, A: Alignment> LaneSetOf<WORDS, A> {
    pub const NONE: Self = Self([0; WORDS], []);
    pub const ALL: Self = Self([!0; WORDS], []);

    pub fn only(lane: usize) -> Self {
        [lane].into_iter().collect()
    }

    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(count) as u32)), [])
    }

    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// Returns whether it now holds `lane`.
    #[inline(always)]
    pub fn toggle(&mut self, lane: usize) -> bool {
        self.0[lane / 64] ^= 1 << (lane % 64);
        self.contains(lane)
    }

    /// How many of its lanes `other` lacks.
    pub fn count_outside(&self, other: &Self) -> u64 {
        self.0.iter().zip(other.0).map(|(own, other)| u64::from((own & !other).count_ones())).sum()
    }

    pub fn widened(&self) -> LaneSet {
        LaneSetOf(std::array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)), [])
    }

    /// The lanes that it holds, lowest first.
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rest = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rest.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }

    /// A fixed-size loop over words, which becomes one to four vector instructions wherever it is inlined.
    #[inline(always)]
    fn zip(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

impl<const WORDS: usize, A: Alignment> FromIterator<usize> for LaneSetOf<WORDS, A> {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut set = Self::NONE;
        lanes.into_iter().for_each(|lane| set.insert(lane));
        set
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LanesOf<const WORDS: usize, A: Alignment> {
    level: Option<Level>,
    alignment: PhantomData<A>,
}

impl<const WORDS: usize, A: Alignment> LanesOf<WORDS, A> {
    const fn at(level: Option<Level>) -> Self {
        Self { level, alignment: PhantomData }
    }
}

impl Lanes {
    /// `None` if this processor lacks the instructions.
    pub fn new(simd: Simd) -> Option<Self> {
        let best = Level::new();
        let level = match simd {
            Simd::Portable => return Some(Self::at(None)),
            Simd::Auto => best,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Simd::Avx512 => Level::Avx512(best.as_avx512()?),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Simd::Avx2 => Level::Avx2(best.as_avx2()?),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => Level::Neon(best.as_neon()?),
            _ => return None,
        };
        Some(Self::at(Some(level)))
    }

    /// Half as many, with the same instructions.
    pub fn halved(&self) -> LanesOf<{ LANES / 128 }, HalfLine> {
        LanesOf::at(self.level)
    }

    /// The instructions in use.
    pub fn simd(&self) -> Simd {
        let offered = |simd: &Simd| self.level.zip(Self::new(*simd).and_then(|lanes| lanes.level));
        let same = |(own, other): (Level, Level)| std::mem::discriminant(&own) == std::mem::discriminant(&other);
        [Simd::Avx512, Simd::Avx2, Simd::Neon]
            .into_iter()
            .find(|simd| offered(simd).is_some_and(same))
            .unwrap_or(Simd::Portable)
    }
}

impl<const WORDS: usize, A: Alignment> Condition for LanesOf<WORDS, A> {
    type When = LaneSetOf<WORDS, A>;

    #[inline(always)]
    fn never(&self) -> Self::When {
        LaneSetOf::NONE
    }

    #[inline(always)]
    fn always(&self) -> Self::When {
        LaneSetOf::ALL
    }

    #[inline(always)]
    fn is_never(&self, when: &Self::When) -> bool {
        let mut any = 0;
        for word in 0..WORDS {
            any |= when.0[word];
        }
        any == 0
    }

    #[inline(always)]
    fn and(&self, left: &Self::When, right: &Self::When) -> Self::When {
        left.zip(right, |left, right| left & right)
    }

    #[inline(always)]
    fn or(&self, left: &Self::When, right: &Self::When) -> Self::When {
        left.zip(right, |left, right| left | right)
    }

    #[inline(always)]
    fn and_not(&self, left: &Self::When, right: &Self::When) -> Self::When {
        left.zip(right, |left, right| left & !right)
    }

    #[inline(always)]
    fn accelerate(&self, work: impl FnOnce()) {
        // Other processors have their best vector instructions in all code, and one word gains nothing from them.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if const { WORDS > 1 } {
            use fearless_simd::Simd;
            if const { WORDS > 4 }
                && let Some(avx512) = self.level.and_then(Level::as_avx512)
            {
                return avx512.vectorize(work);
            }
            if let Some(avx2) = self.level.and_then(Level::as_avx2) {
                return avx2.vectorize(work);
            }
        }
        work();
    }
}

//! The versions of OoT Randomizer, and what their code does differently. Whatever the logic files and the tables show
//! by themselves, such as a setting or an item that a version lacks, needs no row here.

use std::fmt;

use serde::Deserialize;

/// Development builds count up from the release before them: 7.1.112 lies between 7.1 and 8.0.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct Version(u32, u32, u32);

/// A rule of the randomizer's code that only some versions have. Each must be in [`Difference::ALL`].
#[derive(Clone, Copy, Debug)]
pub enum Difference {
    /// Shuffling bosses turns a closed forest into a closed Deku Tree.
    BossShuffleOpensForest,
    /// Skipping child Zelda hands over Malon's check too.
    SkipsMalon,
    /// An open fortress hands over the Gerudo card, unless that is shuffled.
    FreeGerudoCard,
    /// Fifty arrows need a wallet.
    ArrowsNeedWallet,
    /// Shuffling the adult trade stops Biggoron from being always hinted.
    TradeShuffleUnhintsBiggoron,
    /// Shuffling the Mask of Truth stops the theater from being always hinted.
    MaskShuffleUnhintsTheater,
    /// A key ring gives its boss key even in a dungeon whose keys are not on a ring.
    AnyRingGivesBossKey,
    /// A second copy of a stone, a medallion or an ocarina button counts as another one.
    CountsDuplicates,
}

impl Difference {
    pub const ALL: [Self; 8] = [
        Self::BossShuffleOpensForest,
        Self::SkipsMalon,
        Self::FreeGerudoCard,
        Self::ArrowsNeedWallet,
        Self::TradeShuffleUnhintsBiggoron,
        Self::MaskShuffleUnhintsTheater,
        Self::AnyRingGivesBossKey,
        Self::CountsDuplicates,
    ];
}

impl Version {
    #[cfg(feature = "cli")]
    pub const OLDEST: Self = Self(7, 1, 0);
    /// The last release whose code the reader follows.
    pub const NEWEST: Self = Self(8, 2, 0);

    pub fn has(self, difference: Difference) -> bool {
        match difference {
            Difference::BossShuffleOpensForest => self < Self(7, 1, 5),
            Difference::SkipsMalon => self < Self(7, 1, 49),
            Difference::FreeGerudoCard => self >= Self(7, 1, 112),
            Difference::ArrowsNeedWallet => self < Self(7, 1, 146),
            Difference::TradeShuffleUnhintsBiggoron => self >= Self(7, 1, 148),
            Difference::MaskShuffleUnhintsTheater => self >= Self(7, 1, 167),
            Difference::AnyRingGivesBossKey => self < Self(8, 0, 16),
            Difference::CountsDuplicates => (Self(7, 1, 43)..Self(8, 2, 20)).contains(&self),
        }
    }

    /// The release that this is, or was developed from.
    pub fn release(self) -> Self {
        Self(self.0, self.1, 0)
    }
}

/// Reads `8.2.21`, and whatever follows a space, as in `8.2.21 f.LUM` or `7.1.0 Release`, names the branch.
impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let numbers = text.split(' ').next().unwrap_or_default().split('.').map(str::parse);
        match numbers.collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[major, minor, build]) => Ok(Self(major, minor, build)),
            _ => Err(format!("`{text}` is not a version such as `8.2.0`")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(major, minor, 0) => write!(f, "{major}.{minor}"),
            Self(major, minor, build) => write!(f, "{major}.{minor}.{build}"),
        }
    }
}

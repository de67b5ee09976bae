//! One small index type for each kind of thing, so that a spot never fits where an item is wanted.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {
        $(index_vec::define_index_type! { $(#[$doc])* pub struct $name = u32; })*
    };
}

ids! {
    AreaId,
    DatumId,
    EffectId,
    FileId,
    /// A bit of the state that is set once and never cleared: a location visited, a lock opened.
    FlagId,
    ItemId,
    LocationId,
    LockId,
    RuleId,
    SettingId,
    SpotId,
    StepId,
    ValueId,
    VarId,
}

/// The value of a spot or area variable that holds no place.
pub const NONE: i32 = 0;

macro_rules! places {
    ($($name:ident),*) => {$(
        impl $name {
            /// This place as a variable holds it. Places count from 1, which leaves [`NONE`] free.
            pub fn to_value(self) -> i32 {
                self.raw() as i32 + 1
            }

            pub fn from_value(value: i32) -> Option<Self> {
                (value > NONE).then(|| Self::from_raw(value as u32 - 1))
            }
        }
    )*};
}

places!(SpotId, AreaId);

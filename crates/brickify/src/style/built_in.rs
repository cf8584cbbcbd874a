use super::BrickStyle;
use bevy::asset::uuid::Uuid;
use bevy::prelude::*;

/// The styles that come with the crate. Each is an ordinary style file, embedded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum BuiltIn {
    /// Bricks from 1×1 to 2×8, slopes, inverted and corner slopes, and low plates on top.
    #[default]
    Classic,
    /// Plate-high cells, three to a brick, with smooth tiles on top and wedges in the steps.
    Plates,
    /// The seven pieces of four cubes, in every orientation, each in its own colour.
    Tetromino,
    /// One cube for each voxel.
    Cubes,
}

impl BuiltIn {
    /// Every built-in style.
    pub const ALL: [Self; 4] = [Self::Classic, Self::Plates, Self::Tetromino, Self::Cubes];

    fn source(self) -> (&'static str, &'static str) {
        match self {
            Self::Classic => ("classic", include_str!("../../styles/classic.style.ron")),
            Self::Plates => ("plates", include_str!("../../styles/plates.style.ron")),
            Self::Tetromino => ("tetromino", include_str!("../../styles/tetromino.style.ron")),
            Self::Cubes => ("cubes", include_str!("../../styles/cubes.style.ron")),
        }
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.source().0
    }

    /// The style of that name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|style| style.name().eq_ignore_ascii_case(name))
    }

    /// A copy of the style.
    pub fn style(self) -> BrickStyle {
        BrickStyle::from_ron(self.source().1).expect("the built-in styles are valid")
    }

    /// The asset that the plugin keeps it in.
    pub fn handle(self) -> Handle<BrickStyle> {
        Uuid::from_u128(0xb81c_41f7_52d0_4c6e_9a3b_70e5_d1a4_0000 + self as u128).into()
    }
}

impl From<BuiltIn> for Handle<BrickStyle> {
    fn from(style: BuiltIn) -> Self {
        style.handle()
    }
}

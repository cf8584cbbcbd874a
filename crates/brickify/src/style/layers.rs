use crate::Region;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What one cell of a pattern asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// `1`: a voxel that no brick covers yet. The brick covers it.
    Brick,
    /// `X`: open air. The brick takes it, and it is special from then on.
    Add,
    /// `0`: open air that is not special.
    Air,
    /// `#`: part of the model: a voxel, covered or not, or the hollow inside a shell.
    Solid,
    /// `=`: a cell that an earlier brick covers or has taken.
    Placed,
    /// `?`: anything.
    #[default]
    Any,
}

impl Symbol {
    /// Every symbol.
    pub const ALL: [Self; 6] =
        [Self::Brick, Self::Solid, Self::Air, Self::Add, Self::Placed, Self::Any];

    /// How it is written.
    pub fn letter(self) -> char {
        match self {
            Self::Brick => '1',
            Self::Add => 'X',
            Self::Air => '0',
            Self::Solid => '#',
            Self::Placed => '=',
            Self::Any => '?',
        }
    }

    /// Whether the brick takes up this cell.
    pub fn is_body(self) -> bool {
        matches!(self, Self::Brick | Self::Add)
    }
}

/// The cells of a pattern. A file lists layers from the bottom up, each with one string for each
/// row along z, and one letter for each cell along x.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<String>>", into = "Vec<Vec<String>>")]
pub struct Layers {
    size: IVec3,
    symbols: Vec<Symbol>,
}

impl Layers {
    /// The most cells along any side.
    pub const MAX_SIDE: i32 = 64;

    /// Asks `symbol` for each cell. The size is kept between 1 and [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(size: IVec3, symbol: impl FnMut(IVec3) -> Symbol) -> Self {
        let size = size.clamp(IVec3::ONE, IVec3::splat(Self::MAX_SIDE));
        Self { size, symbols: Region::of_size(size).cells().map(symbol).collect() }
    }

    /// Reads layers as a file has them, such as `&[&["110"], &["?0?"]]`.
    pub fn parse(layers: &[&[&str]]) -> Result<Self, String> {
        layers
            .iter()
            .map(|layer| layer.iter().map(ToString::to_string).collect())
            .collect::<Vec<Vec<_>>>()
            .try_into()
    }

    /// The number of cells along x, of layers, and of rows.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// Outside the pattern is [`Symbol::Any`].
    pub fn get(&self, cell: IVec3) -> Symbol {
        Region::of_size(self.size).index(cell).map_or(Symbol::Any, |index| self.symbols[index])
    }

    /// Does nothing outside the pattern.
    pub fn set(&mut self, cell: IVec3, symbol: Symbol) {
        if let Some(index) = Region::of_size(self.size).index(cell) {
            self.symbols[index] = symbol;
        }
    }

    /// Every cell with its symbol.
    pub fn iter(&self) -> impl Iterator<Item = (IVec3, Symbol)> + Clone {
        Region::of_size(self.size).cells().zip(self.symbols.iter().copied())
    }

    /// The box around the `1` and `X` cells, which the brick's shape fills.
    pub fn body(&self) -> Region {
        Region::around(self.iter().filter(|(_, symbol)| symbol.is_body()).map(|(cell, _)| cell))
    }

    /// Whether any cell has this symbol.
    pub fn has(&self, symbol: Symbol) -> bool {
        self.symbols.contains(&symbol)
    }
}

impl Default for Layers {
    /// One `1`.
    fn default() -> Self {
        Self::from_fn(IVec3::ONE, |_| Symbol::Brick)
    }
}

impl TryFrom<Vec<Vec<String>>> for Layers {
    type Error = String;

    fn try_from(layers: Vec<Vec<String>>) -> Result<Self, String> {
        let first_row = layers
            .first()
            .and_then(|layer| layer.first())
            .filter(|row| !row.is_empty())
            .ok_or("the layers have no cells")?;
        let [width, depth] = [first_row.chars().count(), layers[0].len()];
        if width.max(depth).max(layers.len()) > Self::MAX_SIDE as usize {
            return Err(format!(
                "a pattern of {width}×{}×{depth} cells is past the limit of {} a side",
                layers.len(),
                Self::MAX_SIDE
            ));
        }
        let mut symbols = Vec::new();
        for (layer, y) in layers.iter().zip(1..) {
            if layer.len() != depth {
                return Err(format!(
                    "layer {y} has {} rows, but the first has {depth}",
                    layer.len()
                ));
            }
            for (row, z) in layer.iter().zip(1..) {
                if row.chars().count() != width {
                    return Err(format!(
                        "row {z} of layer {y}, {row:?}, has {} cells, but the first has {width}",
                        row.chars().count()
                    ));
                }
                for letter in row.chars() {
                    let symbol = Symbol::ALL
                        .into_iter()
                        .find(|symbol| symbol.letter() == letter.to_ascii_uppercase());
                    let unknown = || {
                        let hint = "use 1, #, 0, X, = or ?";
                        format!("row {z} of layer {y} has the unknown symbol {letter:?}; {hint}")
                    };
                    symbols.push(symbol.ok_or_else(unknown)?);
                }
            }
        }
        Ok(Self { size: ivec3(width as i32, layers.len() as i32, depth as i32), symbols })
    }
}

impl From<Layers> for Vec<Vec<String>> {
    fn from(Layers { size, symbols }: Layers) -> Self {
        let rows = |layer: &[Symbol]| {
            layer
                .chunks(size.x as usize)
                .map(|row| row.iter().map(|symbol| symbol.letter()).collect())
                .collect()
        };
        symbols.chunks((size.x * size.z) as usize).map(rows).collect()
    }
}

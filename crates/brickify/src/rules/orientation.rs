use crate::Rotations;
use bevy::prelude::*;

/// One of the 24 turns of a cube, after a mirror in x or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    /// Where x, y and z end up.
    axes: [IVec3; 3],
}

impl Orientation {
    /// The upright turns come first, anticlockwise seen from above, and mirror images last.
    pub(crate) fn all(rotations: Rotations, mirror: bool) -> impl Iterator<Item = Self> {
        let ups = [IVec3::Y, IVec3::X, IVec3::Z, IVec3::NEG_Y, IVec3::NEG_X, IVec3::NEG_Z];
        let turns = ups.into_iter().flat_map(|y| {
            let first = if y.x == 0 { IVec3::X } else { IVec3::Z };
            std::iter::successors(Some(first), move |&x| Some(y.cross(x)))
                .take(4)
                .map(move |x| [x, y, x.cross(y)])
        });
        let turns = turns.take(match rotations {
            Rotations::AsWritten => 1,
            Rotations::Upright => 4,
            Rotations::All => 24,
        });
        let mirrored = turns.clone().filter(move |_| mirror).map(|[x, y, z]| [-x, y, z]);
        turns.chain(mirrored).map(|axes| Self { axes })
    }

    /// Where a step in the pattern as written points.
    pub fn apply(self, step: IVec3) -> IVec3 {
        self.axes[0] * step.x + self.axes[1] * step.y + self.axes[2] * step.z
    }

    /// Whether it includes the mirror.
    pub fn is_mirrored(self) -> bool {
        self.axes[0].cross(self.axes[1]) != self.axes[2]
    }

    /// The turn that follows the mirror.
    pub fn rotation(self) -> Quat {
        let [_, y, z] = self.axes.map(|axis| axis.as_vec3());
        Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
    }

    pub(crate) fn matrix(self) -> Mat3 {
        let [x, y, z] = self.axes.map(|axis| axis.as_vec3());
        Mat3::from_cols(x, y, z)
    }
}

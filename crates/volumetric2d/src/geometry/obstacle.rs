use super::bounds::{Bounds, Region};
use super::cells::Cells;
use super::outline::Outline;
use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2, IRect, IVec2, Vec3};
use std::ops::Range;

/// Where a grid's cells are in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub to_world: DAffine2,
    pub to_cells: DAffine2,
    pub bounds: Bounds,
    pub size: IVec2,
    tolerance: f64,
}

impl Placement {
    /// `None` if the grid has no area there.
    pub fn new(to_world: DAffine2, size: IVec2) -> Option<Self> {
        let to_cells = (to_world.is_finite() && to_world.matrix2.determinant() != 0.0)
            .then(|| to_world.inverse())?;
        let bounds = Bounds { min: DVec2::ZERO, max: size.as_dvec2() }.transformed(&to_world);
        let cell = to_world.x_axis.length_squared().min(to_world.y_axis.length_squared()).sqrt();
        // The least keeps it well above the step by which a lamp is kept off grid lines.
        let tolerance = bounds.rounding().max(4e-6 * cell).min(0.01 * cell);
        Some(Self { to_world, to_cells, bounds, size, tolerance })
    }

    /// The cells that touch a part of the world.
    pub fn window(&self, area: Bounds) -> IRect {
        let area = area.transformed(&self.to_cells);
        let clamp = |corner: DVec2| corner.as_ivec2().clamp(IVec2::ZERO, self.size);
        IRect { min: clamp(area.min - 1e-6), max: clamp(area.max + (1.0 + 1e-6)) }
    }

    /// The part of the world that some cells cover.
    pub fn bounds_of(&self, cells: IRect) -> Bounds {
        Bounds { min: cells.min.as_dvec2(), max: cells.max.as_dvec2() }.transformed(&self.to_world)
    }

    /// Each row that touches a region, with the columns that do.
    fn rows(&self, region: &Region) -> impl Iterator<Item = (i32, Range<i32>)> {
        let window = self.window(region.bounds);
        let sides = region.sides.map(|side| {
            let outward = self.to_world.matrix2.transpose() * side.outward;
            (outward, side.offset - side.outward.dot(self.to_world.translation))
        });
        (window.min.y..window.max.y).map(move |y| {
            let mut columns = window.min.x..window.max.x;
            for (outward, offset) in sides {
                let x =
                    (offset - outward.y * f64::from(y + i32::from(outward.y < 0.0))) / outward.x;
                if outward.x > 0.0 {
                    columns.end = columns.end.min((x + 1.001) as i32);
                } else if outward.x < 0.0 {
                    columns.start = columns.start.max((x - 0.001) as i32);
                }
            }
            (y, columns)
        })
    }

    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        // Everything below zero is outside, so truncation from −1 serves as a floor.
        (self.to_cells.transform_point2(point) + 1.0).max(DVec2::ZERO).as_ivec2() - 1
    }

    fn border(&self, a: IVec2, b: IVec2) -> [DVec2; 2] {
        let ends = if self.to_world.matrix2.determinant() < 0.0 { [b, a] } else { [a, b] };
        ends.map(|corner| self.to_world.transform_point2(corner.as_dvec2()))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Grid(&'a Cells, &'a Placement),
    Shape(&'a Outline),
}

/// A grid or shape within reach of a source.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub id: Entity,
    pub body: Body<'a>,
}

impl<'a> Obstacle<'a> {
    pub fn bounds(&self) -> Bounds {
        match self.body {
            Body::Grid(_, placement) => placement.bounds,
            Body::Shape(outline) => outline.bounds,
        }
    }

    /// The distance below which two things count as touching.
    pub fn tolerance(&self) -> f64 {
        match self.body {
            Body::Grid(_, placement) => placement.tolerance,
            Body::Shape(outline) => outline.tolerance(),
        }
    }

    /// Its outline, if it is a shape that stops light.
    pub fn opaque_outline(&self) -> Option<&'a Outline> {
        match self.body {
            Body::Shape(outline) if outline.tint.is_none() => Some(outline),
            _ => None,
        }
    }

    /// A quick test that most lamps pass.
    pub fn is_surely_clear_of(&self, area: Bounds) -> bool {
        match self.body {
            Body::Grid(cells, placement) => {
                let IRect { min, max } = placement.window(area);
                (min.y..max.y).all(|y| cells.walls.row(y).first(min.x..max.x, true).is_none())
            }
            Body::Shape(outline) => !outline.bounds.touches(area),
        }
    }

    pub fn is_solid_at(&self, point: DVec2) -> bool {
        match self.body {
            Body::Grid(cells, placement) => {
                let cell = placement.cell_at(point);
                cells.walls.get(cell.x, cell.y)
            }
            Body::Shape(outline) => outline.tint.is_none() && outline.contains(point),
        }
    }

    pub fn has_inside(&self) -> bool {
        match self.body {
            Body::Grid(..) => true,
            Body::Shape(outline) => outline.closed && outline.tint.is_none(),
        }
    }

    pub fn has_glass(&self) -> bool {
        match self.body {
            Body::Grid(cells, _) => cells.has_glass(),
            Body::Shape(outline) => outline.tint.is_some(),
        }
    }

    pub fn tint_at(&self, point: DVec2) -> Option<Vec3> {
        match self.body {
            Body::Grid(cells, placement) => cells.tint(placement.cell_at(point)),
            Body::Shape(outline) => outline.tint.filter(|_| outline.contains(point)),
        }
    }

    /// Visits at least the borders of solid within `region`, each with the solid on its left.
    #[inline]
    pub fn solid_borders(&self, region: &Region, mut visit: impl FnMut([DVec2; 2])) {
        match self.body {
            Body::Grid(cells, placement) => cells
                .wall_borders(placement.window(region.bounds), |a, b| {
                    visit(placement.border(a, b))
                }),
            Body::Shape(outline) if self.has_inside() => {
                outline.edges(|bounds| region.touches(bounds), visit)
            }
            Body::Shape(_) => {}
        }
    }

    /// Visits at least the borders of glass within `region`, each with the glass on its left.
    pub fn glass_borders(&self, region: &Region, mut visit: impl FnMut([DVec2; 2], Vec3)) {
        match self.body {
            Body::Grid(cells, placement) => {
                for (y, columns) in placement.rows(region) {
                    cells.glass_borders(y, columns, |a, b, tint| {
                        visit(placement.border(a, b), tint)
                    });
                }
            }
            Body::Shape(outline) => {
                let Some(tint) = outline.tint else { return };
                outline.edges(
                    |bounds| region.touches(bounds),
                    |[a, b]| {
                        visit([a, b], tint);
                        if !outline.closed {
                            visit([b, a], tint);
                        }
                    },
                );
            }
        }
    }
}

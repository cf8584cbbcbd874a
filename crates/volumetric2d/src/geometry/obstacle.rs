use super::cells::Cells;
use bevy::ecs::entity::Entity;
use bevy::math::{DAffine2, DVec2, IRect, IVec2, Vec3, dvec2};

/// An upright rectangle that includes its border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Default for Bounds {
    /// Holds nothing.
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points
            .into_iter()
            .fold(Self::default(), |bounds, point| bounds.union(Self::square(point, 0.0)))
    }

    pub fn square(centre: DVec2, half_side: f64) -> Self {
        Self { min: centre - half_side, max: centre + half_side }
    }

    pub fn is_empty(self) -> bool {
        !self.touches(self)
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn transformed(self, transform: &DAffine2) -> Self {
        let centre = transform.transform_point2(self.centre());
        let half_size = transform.matrix2.abs() * (0.5 * (self.max - self.min));
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// How far apart `f32` rounding may leave things in here that were meant to touch.
    fn rounding(self) -> f64 {
        4.0 * f64::from(f32::EPSILON) * self.min.abs().max(self.max.abs()).max_element()
    }
}

/// Where a grid's cells are in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub to_world: DAffine2,
    pub to_cells: DAffine2,
    pub bounds: Bounds,
    size: IVec2,
    tolerance: f64,
}

impl Placement {
    /// `None` if the grid has no area there.
    pub fn new(to_world: DAffine2, size: IVec2) -> Option<Self> {
        let to_cells = (to_world.is_finite() && to_world.matrix2.determinant() != 0.0)
            .then(|| to_world.inverse())?;
        let bounds = Bounds { min: DVec2::ZERO, max: size.as_dvec2() }.transformed(&to_world);
        let cell = to_world.x_axis.length_squared().min(to_world.y_axis.length_squared()).sqrt();
        let tolerance = bounds.rounding().min(0.01 * cell);
        Some(Self { to_world, to_cells, bounds, size, tolerance })
    }

    /// The cells that touch a part of the world.
    pub fn window(&self, area: Bounds) -> IRect {
        let area = area.transformed(&self.to_cells);
        let clamp = |corner: DVec2| corner.as_ivec2().clamp(IVec2::ZERO, self.size);
        IRect { min: clamp(area.min - 1e-6), max: clamp(area.max + (1.0 + 1e-6)) }
    }

    fn cell_at(&self, point: DVec2) -> IVec2 {
        // Everything below zero is outside, so truncation from −1 serves as a floor.
        (self.to_cells.transform_point2(point) + 1.0).max(DVec2::ZERO).as_ivec2() - 1
    }

    fn border(&self, a: IVec2, b: IVec2) -> [DVec2; 2] {
        let ends = if self.to_world.matrix2.determinant() < 0.0 { [b, a] } else { [a, b] };
        ends.map(|corner| self.to_world.transform_point2(corner.as_dvec2()))
    }
}

/// A free shape, in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    points: Vec<DVec2>,
    /// A closed outline runs anticlockwise around a solid. An open one has no inside.
    pub closed: bool,
    /// What light is multiplied by on its way through, or `None` if it is stopped.
    pub tint: Option<Vec3>,
    pub bounds: Bounds,
}

impl Outline {
    pub fn set(&mut self, points: impl Iterator<Item = DVec2>, closed: bool, tint: Option<Vec3>) {
        self.points.clear();
        self.points.extend(points);
        (self.closed, self.tint) = (closed, tint);
        self.bounds = Bounds::around(self.points.iter().copied());
        let corner = self.bounds.min;
        if self.edges().map(|[a, b]| (a - corner).perp_dot(b - corner)).sum::<f64>() < 0.0 {
            self.points.reverse();
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let closing = self.points.last().zip(self.points.first()).filter(|_| self.closed);
        self.points.array_windows().copied().chain(closing.map(|(&a, &b)| [a, b]))
    }

    fn contains(&self, point: DVec2) -> bool {
        let passes_right = |&[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.closed
            && self.bounds.touches(Bounds::square(point, 0.0))
            && self.edges().filter(passes_right).count() % 2 == 1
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

impl Obstacle<'_> {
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
            Body::Shape(Outline { bounds, .. }) => {
                bounds.rounding().min(0.01 * bounds.min.distance(bounds.max))
            }
        }
    }

    /// A quick test that most lamps pass.
    fn is_surely_clear_of(&self, area: Bounds) -> bool {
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
            Body::Shape(outline) => outline.closed,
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

    /// Visits at least the borders of solid within `area`, each with the solid on its left.
    pub fn solid_borders(&self, area: Bounds, mut visit: impl FnMut([DVec2; 2])) {
        match self.body {
            Body::Grid(cells, placement) => {
                cells.wall_borders(placement.window(area), |a, b| visit(placement.border(a, b)))
            }
            Body::Shape(outline) if outline.closed && outline.tint.is_none() => {
                outline.edges().for_each(visit)
            }
            Body::Shape(_) => {}
        }
    }

    /// Visits at least the borders of glass within `area`, each with the glass on its left.
    pub fn glass_borders(&self, area: Bounds, mut visit: impl FnMut([DVec2; 2], Vec3)) {
        match self.body {
            Body::Grid(cells, placement) => {
                cells.glass_borders(placement.window(area), |a, b, tint| {
                    visit(placement.border(a, b), tint)
                });
            }
            Body::Shape(outline) => {
                let Some(tint) = outline.tint else { return };
                for [a, b] in outline.edges() {
                    visit([a, b], tint);
                    if !outline.closed {
                        visit([b, a], tint);
                    }
                }
            }
        }
    }
}

/// Moves a lamp that stands on a face or corner just clear of it. `None` if it is inside a wall.
pub(crate) fn step_clear(origin: DVec2, tolerance: f64, obstacles: &[Obstacle]) -> Option<DVec2> {
    // No probe lies along an axis or a diagonal, where faces are likely.
    const PROBES: [DVec2; 8] = {
        let (a, b) = (0.92, 0.38);
        [
            dvec2(a, b),
            dvec2(b, a),
            dvec2(-b, a),
            dvec2(-a, b),
            dvec2(-a, -b),
            dvec2(-b, -a),
            dvec2(b, -a),
            dvec2(a, -b),
        ]
    };
    let surroundings = Bounds::square(origin, tolerance);
    if obstacles.iter().all(|obstacle| obstacle.is_surely_clear_of(surroundings)) {
        return Some(origin);
    }
    let is_free = |offset: &DVec2| {
        !obstacles.iter().any(|obstacle| obstacle.is_solid_at(origin + *offset * tolerance))
    };
    let free = PROBES.into_iter().filter(is_free);
    let away = free.clone().sum::<DVec2>();
    let away = if away.length_squared() > 0.01 { away.normalize() } else { DVec2::ZERO };
    // Where walls meet at a corner the point itself is ambiguous, so a free side is chosen.
    let is_pinched = away == DVec2::ZERO && !(is_free(&PROBES[0]) && is_free(&PROBES[2]));
    let offset = (!is_pinched).then_some(away).filter(is_free).or_else(|| free.clone().next())?;
    Some(origin + offset * tolerance)
}

//! How much of a source's light gets to a point. `light.wgsl` draws the same.

use super::bounds::{Bounds, HalfPlane};
use super::disc::{Side, hidden_share};
use super::projection::Projection;
use super::sight::{Fan, Sight};
use super::smoothstep;
use bevy::math::{DVec2, Vec3};

impl Sight {
    /// The share of each colour that shadows, glass and walls let through to a point of the world.
    pub(crate) fn transmission(&self, point: DVec2) -> Vec3 {
        self.transmission_by(&self.fans, point)
    }

    /// The same, given the only fans that can reach the point.
    #[inline]
    pub(crate) fn transmission_by(&self, fans: &[Fan], point: DVec2) -> Vec3 {
        let mut point = self.source().local(point);
        let (mut sum, tolerance) = (Vec3::ZERO, self.scan.tolerance);
        // A fan overlaps its parent by a hair. The light is the same just beside that.
        'attempt: for attempt in 1..=4 {
            for fan in fans {
                let own = fan.to_own(point);
                if let Some(side) = fan.side {
                    let [right, left] = [own.y, own.perp_dot(fan.last_ray)];
                    if right.min(left) < -tolerance {
                        continue;
                    }
                    let (gap, seam) = match side {
                        Side::Left => (left, fan.last_ray),
                        Side::Right => (right, DVec2::X),
                    };
                    if gap < tolerance && seam.dot(own) > 0.0 && attempt < 4 {
                        let aside = fan.axis.rotate(seam).perp();
                        (point, sum) = (point + aside * 3.0 * tolerance, Vec3::ZERO);
                        continue 'attempt;
                    }
                }
                sum += self.through(fan, own).unwrap_or_default();
            }
            break;
        }
        sum
    }

    /// At least the fans that reach a part of the world. The sun's first has only the columns there.
    pub(crate) fn fans_over(&self, area: Bounds) -> impl Iterator<Item = Fan> {
        let area = area.transformed(&self.source().to_local()).grown(16.0 * self.scan.tolerance);
        self.fans.iter().filter_map(move |fan| {
            if fan.projection == Projection::Parallel {
                let columns = self.columns(fan);
                let first = columns.partition_point(|column| column.to < area.min.y);
                let end = columns.partition_point(|column| column.from <= area.max.y);
                let is_lit = columns[first..end].iter().any(|column| !column.pieces.is_empty());
                let columns = fan.columns.start + first..fan.columns.start + end;
                return is_lit.then_some(Fan { columns, ..*fan });
            }
            let sides = [fan.axis, -fan.axis.rotate(fan.last_ray)];
            let touches =
                sides.iter().all(|&way| HalfPlane::left_of(fan.origin, way).touches(area));
            (fan.side.is_none() || touches).then(|| fan.clone())
        })
    }

    /// `point` is in the fan's frame.
    #[inline]
    fn through(&self, fan: &Fan, point: DVec2) -> Option<Vec3> {
        let projection = fan.projection;
        let (direction, columns) = (projection.direction(point), self.columns(fan));
        let column = columns.get(columns.partition_point(|column| column.to < direction))?;
        let pieces = (column.from <= direction).then(|| self.pieces.of(column))?;
        let piece = pieces.iter().find(|piece| projection.behind(piece.far, point) <= 0.0)?;
        // Inside a wall, the light is what arrived at its face, fading with depth.
        let (arrival, fade) = match piece.entry.filter(|_| piece.in_wall) {
            Some(face) => {
                let arrival = projection.hit(direction, face);
                let depth = arrival.distance(point) / self.source().wall_depth;
                (arrival, smoothstep((1.0 - depth) as f32))
            }
            None => (point, 1.0),
        };
        let hidden = piece.corners.iter().flatten().map(|&link| {
            hidden_share(self.pieces.links[link as usize].corner.clearance(fan.to_sight(arrival)))
        });
        Some(piece.tint * fade * (1.0 - hidden.sum::<f64>()).max(0.0) as f32)
    }
}

use brickify::{Layers, Pattern, Shape};

/// Patterns to start from.
pub(crate) fn all() -> [Pattern; 8] {
    let template = |name: &str, shape, layers: &[&[&str]]| Pattern {
        name: name.into(),
        layers: Layers::parse(layers).expect("the templates are valid"),
        shape,
        ..Default::default()
    };
    [
        template("one cell", Shape::Box, &[&["1"]]),
        template("2x4 brick", Shape::Box, &[&["1111", "1111"]]),
        template("plate on top", Shape::Plate, &[&["11"], &["00"]]),
        template("slope at an edge", Shape::Slope, &[&["110"], &["?0?"]]),
        template("slope under a ledge", Shape::InvertedSlope, &[&["?0?"], &["110"]]),
        template("wedge added in a step", Shape::Wedge, &[&["?#"], &["#X"], &["?0"]]),
        Pattern {
            stride: [1, 1, 2],
            ..template("battlement on a rim", Shape::Box, &[&["#0"], &["X0"]])
        },
        template("L piece", Shape::Piece, &[&["111", "1??"]]),
    ]
}

//! The classic scene: one light among random blocks, which you can move, paint and take apart.

use bevy::color::palettes::css;
use bevy::prelude::*;
use clap::Parser;
use showcase::{Screenshot, Status, art, map};
use volumetric2d::*;

const CELLS: UVec2 = uvec2(40, 30);
const CELL_SIZE: f32 = 30.0;
const SPEED: f32 = 240.0;
const CONTROLS: &str = "Arrows, WASD or right drag: move   Left drag: paint or erase walls   F: falloff   O: outlines   H: haze and soft shadows";

/// One light among random blocks.
#[derive(Parser, Resource)]
struct Arguments {
    /// Start with the edges and shadow polygons outlined.
    #[arg(long)]
    outlines: bool,
    #[command(flatten)]
    screenshot: Screenshot,
}

fn main() -> AppExit {
    let arguments = Arguments::parse();
    showcase::app("lights", CELLS * CELL_SIZE as u32, CONTROLS, &arguments.screenshot)
        .add_plugins(Volumetric2dPlugin)
        .insert_resource(arguments)
        .add_systems(Startup, spawn)
        .add_systems(Update, (move_light, (paint_walls, draw_grid).chain(), switch))
        .add_systems(PostUpdate, outline.after(Volumetric2dSystems::Polygons))
        .run()
}

fn spawn(mut commands: Commands) {
    commands.spawn((Camera2d, Lighting2d::default()));
    let mut grid = map::random_blocks(CELLS, CELL_SIZE, 100, &mut fastrand::Rng::with_seed(3));
    grid.set(CELLS / 2, false);
    commands.spawn((Sprite::sized(CELLS.as_vec2() * CELL_SIZE), grid));
    commands.spawn((
        PointLight2d {
            radius: 900.0,
            intensity: 2.0,
            color: Color::srgb(1.0, 0.9, 0.7),
            ..default()
        },
        Transform::from_xyz(15.0, 15.0, 0.0),
    ));
}

fn pointer(window: &Window) -> Option<Vec2> {
    Some((window.cursor_position()? - window.size() / 2.0) * vec2(1.0, -1.0))
}

fn move_light(
    mut light: Single<&mut Transform, With<PointLight2d>>,
    grid: Single<&OccupancyGrid>,
    (keys, mouse, window): (
        Res<ButtonInput<KeyCode>>,
        Res<ButtonInput<MouseButton>>,
        Single<&Window>,
    ),
    time: Res<Time>,
) {
    let heading = showcase::heading(&keys) * SPEED * time.delta_secs();
    let dragged = pointer(&window).filter(|_| mouse.pressed(MouseButton::Right));
    let here = light.translation.xy();
    // Trying each axis alone lets the light slide along a wall.
    let wishes =
        [dragged.unwrap_or(here + heading), here + heading.with_y(0.0), here + heading.with_x(0.0)];
    if let Some(place) = wishes
        .into_iter()
        .find(|&place| place != here && grid.cell_at(place).is_some_and(|cell| !grid.is_wall(cell)))
    {
        light.translation = place.extend(0.0);
    }
}

/// A drag paints the opposite of the cell that it starts on.
fn paint_walls(
    mut grid: Single<&mut OccupancyGrid>,
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    mut stroke: Local<Option<(bool, Vec2)>>,
) {
    let is_down = mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left);
    let Some((point, cell)) =
        pointer(&window).filter(|_| is_down).and_then(|point| Some((point, grid.cell_at(point)?)))
    else {
        *stroke = None;
        return;
    };
    let (is_wall, last) = stroke.unwrap_or((!grid.is_wall(cell), point));
    let steps = (last.distance(point) / 5.0).ceil().max(1.0);
    for step in 0..=steps as u32 {
        if let Some(cell) = grid
            .cell_at(last.lerp(point, step as f32 / steps))
            .filter(|&cell| grid.is_wall(cell) != is_wall)
        {
            grid.set(cell, is_wall);
        }
    }
    *stroke = Some((is_wall, point));
}

fn draw_grid(
    grid: Single<(&OccupancyGrid, &mut Sprite), Changed<OccupancyGrid>>,
    mut images: ResMut<Assets<Image>>,
) {
    const PIXELS: u32 = 15;
    let (grid, mut sprite) = grid.into_inner();
    sprite.image =
        images.add(art::paint(CELLS * PIXELS, |pixel| match grid.is_wall(pixel / PIXELS) {
            true => art::masonry(pixel, uvec2(10, 5), Srgba::rgb(1.0, 0.56, 0.38)),
            false => {
                Srgba::gray(if (pixel % PIXELS).min_element() == 0 { 0.92 } else { 1.0 }).into()
            }
        }));
}

fn switch(
    keys: Res<ButtonInput<KeyCode>>,
    (mut light, mut lighting): (Single<&mut PointLight2d>, Single<&mut Lighting2d>),
    polygon: Single<&VisibilityPolygon>,
    (mut arguments, mut status): (ResMut<Arguments>, ResMut<Status>),
) {
    arguments.outlines ^= keys.just_pressed(KeyCode::KeyO);
    if keys.just_pressed(KeyCode::KeyF) {
        (light.falloff, light.intensity) = match light.falloff {
            Falloff::Linear => (Falloff::InverseSquare, 2.0),
            Falloff::InverseSquare => (Falloff::Linear, 1.0),
        };
    }
    if keys.just_pressed(KeyCode::KeyH) {
        (lighting.haze, light.source_radius) =
            if lighting.haze == Haze::NONE { (Haze::default(), 10.0) } else { (Haze::NONE, 0.0) };
    }
    status.set_if_neq(Status(format!(
        "{:?} falloff, {} edges",
        light.falloff,
        polygon.edges().count()
    )));
}

fn outline(arguments: Res<Arguments>, polygon: Single<&VisibilityPolygon>, mut gizmos: Gizmos) {
    if arguments.outlines {
        polygon
            .shadow_polygons()
            .for_each(|shadow| gizmos.linestrip_2d(shadow, css::DODGER_BLUE.with_alpha(0.5)));
        polygon.edges().for_each(|edge| gizmos.line_2d(edge.start, edge.end, css::LIME));
    }
}

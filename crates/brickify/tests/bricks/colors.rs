use crate::support::*;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ToExtents};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat};
use brickify::*;
use std::sync::Arc;

/// One row of texels.
fn strip(texels: &[[u8; 4]], wrap: ImageAddressMode) -> Image {
    let image = Image::new(
        uvec2(texels.len() as u32, 1).to_extents(),
        TextureDimension::D2,
        texels.concat(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    );
    Image {
        sampler: ImageSampler::Descriptor(ImageSamplerDescriptor {
            address_mode_u: wrap,
            ..default()
        }),
        ..image
    }
}

fn red_blue(wrap: ImageAddressMode) -> Image {
    strip(&[[255, 0, 0, 255], [0, 0, 255, 100]], wrap)
}

fn sheet(
    mesh: Mesh,
    material: StandardMaterial,
    image: Image,
    settings: VoxelSettings,
) -> Vec<Option<Plastic>> {
    let paint = Paint::from_material(&material, |_| Ok::<_, ()>(Arc::new(image.clone()))).unwrap();
    let voxels = cubes(&Model::new(vec![ModelPart::new(mesh, paint)]).unwrap(), 4, settings);
    (0..4).map(|x| voxels.get(ivec3(x, 1, 0))).collect()
}

/// The four voxels across a square with this material and texture.
fn across(material: StandardMaterial, image: Image) -> Vec<Option<Plastic>> {
    sheet(Rectangle::default().into(), material, image, default())
}

fn textured() -> StandardMaterial {
    StandardMaterial { base_color_texture: Some(default()), ..default() }
}

fn solid(colors: [Rgb; 4]) -> Vec<Option<Plastic>> {
    colors.map(|rgb| Some(rgb.into())).into()
}

#[test]
fn textures_follow_uv_transforms_and_wrap_modes_without_bleeding() {
    let doubled =
        || StandardMaterial { uv_transform: Affine2::from_scale(vec2(2.0, 1.0)), ..textured() };
    assert_eq!(across(textured(), red_blue(default())), solid([RED, RED, BLUE, BLUE]));
    assert_eq!(
        across(doubled(), red_blue(ImageAddressMode::Repeat)),
        solid([RED, BLUE, RED, BLUE])
    );
    assert_eq!(
        across(doubled(), red_blue(ImageAddressMode::MirrorRepeat)),
        solid([RED, BLUE, BLUE, RED])
    );
    assert_eq!(
        across(doubled(), red_blue(ImageAddressMode::ClampToEdge)),
        solid([RED, BLUE, BLUE, BLUE])
    );
}

#[test]
fn the_second_uv_set_is_used_when_the_material_asks() {
    let mesh = Mesh::from(Rectangle::default()).with_inserted_attribute(
        Mesh::ATTRIBUTE_UV_1,
        vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    );
    let material = StandardMaterial { base_color_channel: UvChannel::Uv1, ..textured() };
    assert_eq!(
        sheet(mesh, material, red_blue(default()), default()),
        solid([BLUE, BLUE, RED, RED])
    );
}

#[test]
fn base_colour_texture_and_vertex_colour_multiply_in_linear_space() {
    let mesh = Mesh::from(Rectangle::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[0.5, 1.0, 0.0, 1.0]; 4]);
    let material =
        StandardMaterial { base_color: LinearRgba::rgb(0.5, 1.0, 1.0).into(), ..textured() };
    let mut linear_texture = strip(&[[255, 128, 255, 255]], default());
    linear_texture.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    // A quarter and a half of full light are 137 and 188 on screen.
    assert_eq!(sheet(mesh, material, linear_texture, default()), solid([Rgb([137, 188, 0]); 4]));
}

#[test]
fn alpha_cuts_holes_or_makes_glass_and_emission_glows() {
    let [red, blue] = [RED, BLUE].map(|rgb| Some(Plastic::from(rgb)));
    let [glass, glow] = [(BLUE, Finish::Glass), (RED, Finish::Glow)]
        .map(|(rgb, finish)| Some(Plastic { rgb, finish }));
    let with_alpha =
        |alpha_mode| across(StandardMaterial { alpha_mode, ..textured() }, red_blue(default()));
    assert_eq!(with_alpha(AlphaMode::Mask(0.5)), [red, red, None, None]);
    assert_eq!(with_alpha(AlphaMode::Mask(0.3)), [red, red, blue, blue]);
    assert_eq!(with_alpha(AlphaMode::Blend), [red, red, glass, glass]);
    assert_eq!(
        across(StandardMaterial { specular_transmission: 0.9, ..textured() }, red_blue(default()))
            [3],
        glass
    );
    let lamp = StandardMaterial {
        emissive: LinearRgba::rgb(5.0, 0.0, 0.0),
        emissive_texture: Some(default()),
        ..textured()
    };
    assert_eq!(across(lamp, red_blue(default())), [glow, glow, blue, blue]);
}

#[test]
fn the_three_blends_weigh_a_stripe_at_a_cells_edge_differently() {
    let stripes: Vec<_> = (0..16)
        .map(|texel| if texel % 4 == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })
        .collect();
    let red_share = |blend| {
        let voxel = sheet(
            Rectangle::default().into(),
            textured(),
            strip(&stripes, default()),
            VoxelSettings { blend, ..default() },
        )[1];
        Color::from(voxel.unwrap().rgb).to_linear().red
    };
    assert!((red_share(Blend::Mean) - 0.25).abs() < 0.03, "{}", red_share(Blend::Mean));
    assert!((0.1..0.2).contains(&red_share(Blend::Weighted)));
    assert_eq!(red_share(Blend::Dominant), 0.0);
}

#[test]
fn a_label_hides_what_it_lies_on_and_a_neighbour_does_not() {
    let strip = |from: f32, to: f32, z: f32, rgb: Rgb| {
        let place = vec3(from.midpoint(to), 0.0, z);
        let mesh = Mesh::from(Rectangle::new(to - from, 4.0)).translated_by(place);
        ModelPart::new(mesh, Color::from(rgb).into())
    };
    let red_shares = |parts| {
        let voxels = cubes(&Model::new(parts).unwrap(), 4, default());
        [0, 1, 2, 3].map(|x| Color::from(voxels.get(ivec3(x, 1, 0)).unwrap().rgb).to_linear().red)
    };
    let (board, label) = (strip(0.0, 4.0, 0.0, BLUE), strip(0.0, 1.5, 0.02, RED));
    let beside = strip(1.5, 4.0, 0.0, BLUE);
    for parts in [[&board, &label], [&label, &board], [&label, &beside]] {
        let shares = Vec4::from(red_shares(parts.map(Clone::clone).into()));
        assert!(shares.abs_diff_eq(vec4(1.0, 0.5, 0.0, 0.0), 0.03), "{shares}");
    }
}

/// A cube that is red on the left and blue on the right.
fn two_tone() -> Model {
    let half = |x: f32, rgb: Rgb| {
        ModelPart::new(
            Mesh::from(Cuboid::new(0.5, 1.0, 1.0)).translated_by(Vec3::X * x),
            Color::from(rgb).into(),
        )
    };
    Model::new(vec![half(-0.25, RED), half(0.25, BLUE)]).unwrap()
}

#[test]
fn the_inside_takes_the_nearest_colour_or_a_mix() {
    let nearest = cubes(&two_tone(), 16, filled(Fill::Solid));
    assert!(nearest.iter().all(|(cell, color)| color.rgb == if cell.x < 8 { RED } else { BLUE }));
    let gradient: Vec<_> = (0..24)
        .map(|vertex| if vertex < 4 { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 0.0, 1.0, 1.0] })
        .collect();
    let cube = white(
        Mesh::from(Cuboid::default()).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, gradient),
    );
    let on_diagonal = |interior| {
        cubes(&cube, 16, VoxelSettings { interior, ..filled(Fill::Solid) })
            .get(ivec3(3, 8, 12))
            .unwrap()
            .rgb
    };
    assert!([RED, BLUE].contains(&on_diagonal(InteriorColor::Nearest)));
    assert_eq!(on_diagonal(InteriorColor::Weighted), Rgb([188, 0, 188]));
}

#[test]
fn the_best_palette_keeps_a_small_mark_and_merges_near_shades() {
    let color = |cell: IVec3| {
        if cell == ivec3(3, 3, 0) { Rgb([0; 3]) } else { Rgb([250 - (cell.x % 3) as u8, 200, 0]) }
    };
    let palette = ColorPalette::best_for(
        &Voxels::from_fn(UNIT, uvec3(40, 40, 1), |cell| Some(color(cell).into())).unwrap(),
        8,
    )
    .unwrap();
    assert_eq!(
        palette.colors.iter().map(|swatch| swatch.rgb).collect::<Vec<_>>(),
        [Rgb([249, 200, 0]), Rgb([0; 3])]
    );
}

#[test]
fn palettes_match_by_eye_and_dithering_mixes_two_colours() {
    let colors_of = |rgb: Rgb, palette: ColorPalette, dither| {
        let voxels = Voxels::from_fn(UNIT, uvec3(30, 30, 1), |_| Some(rgb.into())).unwrap();
        let layout = Layout::new(
            &voxels,
            rules(BuiltIn::Cubes),
            Coloring { palette: Some(palette), dither, ..default() },
            &default(),
        )
        .unwrap();
        layout.bricks().map(|brick| brick.color).collect::<Vec<_>>()
    };
    let real = ColorPalette::real_bricks();
    assert_eq!(
        real.find(colors_of(Rgb([190, 10, 5]), real.clone(), false)[0]).unwrap().ldraw,
        Some(4)
    );
    // This grey is 60% of the way to white in Oklab, though only a fifth in linear light.
    let ends = ColorPalette {
        colors: [Rgb([0; 3]), WHITE].map(|rgb| Plastic::from(rgb).into()).into(),
        ..default()
    };
    let whites = |dither| {
        colors_of(Rgb([128; 3]), ends.clone(), dither)
            .iter()
            .filter(|color| color.rgb == WHITE)
            .count()
    };
    assert_eq!(whites(false), 900);
    assert!((490..590).contains(&whites(true)), "{}", whites(true));
}

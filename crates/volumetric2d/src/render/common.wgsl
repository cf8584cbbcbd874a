#define_import_path volumetric2d::common

struct View {
    // Points of the ground are measured from `centre`. These give x, y and w.
    clip_from_world: mat3x3f,
    world_from_clip: mat3x3f,
    map_from_world: mat3x3f,
    // The depth of `unlit_z`, as its dot product with a screen point's (x, y, 1).
    depth: vec3f,
    bands: f32,
    // On screen.
    ambient: vec3f,
    dither: f32,
    linear_ambient: vec3f,
    time: f32,
    unseen: vec3f,
    streaks: f32,
    centre: vec2f,
    cloud_offset: vec2f,
    inverse_cloud_size: f32,
    clouds: f32,
    inverse_reach: f32,
    // −1 if the light map shows the ground mirrored.
    handedness: f32,
}

@group(0) @binding(0) var<uniform> view: View;

fn apply(matrix: vec4f, point: vec2f) -> vec2f {
    return matrix.xy * point.x + matrix.zw * point.y;
}

fn ease(t: f32) -> f32 {
    return smoothstep(0.0, 1.0, t);
}

fn to_linear(screen: vec3f) -> vec3f {
    return select(pow((screen + 0.055) / 1.055, vec3(2.4)), screen / 12.92, screen <= vec3(0.04045));
}

fn to_screen(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

// Smooth noise from 0 to 1, which repeats every 256 units.
fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let corners = vec4u(vec4i(vec2i(cell).xxyy) + vec4(0, 1, 0, 1)) & vec4(255u);
    var hashes = (corners.xyxy + corners.zzww * 256u + 1u) * 0x9E3779B1u;
    hashes = (hashes ^ (hashes >> vec4(15u))) * 0x85EBCA6Bu;
    let values = vec4f(vec4i(hashes >> vec4(16u))) / 65535.0;
    let weight = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let rows = mix(values.xz, values.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

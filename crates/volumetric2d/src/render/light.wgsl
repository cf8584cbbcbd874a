// Draws a batch of lights. `Look::at` and `Sight::transmission` compute the same on the CPU.
#import volumetric2d::common::{view, apply, ease, noise, to_linear}

struct Light {
    // The origin and +x of the light's frame, in the world.
    frame: vec4f,
    // The colour, and its strength in haze.
    color: vec4f,
    // The cone's axis in the light's frame, the cosine of its outer angle, and its sharpness.
    cone: vec4f,
    // 1/radius (0 for the sun), the falloff's steepness, −1 for a mirrored cookie, and 1/wall depth.
    shape: vec4f,
}

@group(1) @binding(0) var<uniform> lights: array<Light, #{BATCH_SIZE}>;
@group(1) @binding(1) var cookie: texture_2d<f32>;
@group(1) @binding(2) var cookie_sampler: sampler;

struct Vertex {
    // The point in its light's frame, its depth, and the light. Above zero, the depth is how far the
    // point is behind a wall's face; below, how far sunlight has come from a pane.
    @location(0) place: vec4f,
    @location(1) tint: vec4f,
#ifdef SOFT
    // For the corner on each side, how far the point is to its lit side and how far beyond it.
    @location(2) corners: vec4f,
    // The gain of each corner, and where the rays start. The sun's start at the least number.
    @location(3) fan: vec4f,
#endif
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(flat, either) color: vec3f,
    @location(2) @interpolate(flat, either) shape: vec4f,
    @location(3) @interpolate(flat, either) cone: vec4f,
    // The strength in haze, and how far the light's frame is to the side of the world's origin.
    @location(4) @interpolate(flat, either) haze: vec2f,
#ifdef SOFT
    @location(5) corners: vec4f,
    @location(6) @interpolate(flat, either) fan: vec4f,
#endif
}

struct Maps {
    @location(0) light: vec4f,
#ifdef HAZE
    @location(1) haze: vec4f,
#endif
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let own = lights[u32(in.place.w)];
    let left = vec2(-own.frame.w, own.frame.z);
    let point = (own.frame.xy - view.centre) + apply(vec4(own.frame.zw, left), in.place.xy);
    let on_map = view.map_from_world * vec3(point, 1.0);
    return Fragment(
        vec4(on_map.xy, 0.0, on_map.z),
        in.place.xyz,
        own.color.rgb * in.tint.rgb,
        own.shape,
        own.cone,
        vec2(own.color.a, dot(own.frame.xy, left)),
#ifdef SOFT
        in.corners,
        in.fan,
#endif
    );
}

// The share of the source that each of two corners hides: `hidden_share`, to 1 part in 5,000.
fn hidden(across: vec2f, along: vec2f, gain: vec2f, texel: vec2f) -> vec2f {
    let squares = across * across + along * along;
    let clearance = gain * across * inverseSqrt(squares + 1e-30);
    let offset = min(abs(clearance), vec2(1.0));
    let rest = 1.0 - offset;
    let lesser = rest * sqrt(rest) * (0.5 + offset * (0.1125 - 0.0128 * offset));
    // The corner itself is lit. There, the way from it is nothing but rounding.
    let is_beyond = (along > vec2(0.0)) & (squares > vec2(1e-4 * dot(texel, texel)));
    return select(vec2(0.0), select(1.0 - lesser, lesser, across > vec2(0.0)), is_beyond);
}

@fragment
fn light(in: Fragment, @builtin(front_facing) is_front: bool) -> Maps {
    let point = in.place.xy;
    let is_lamp = in.shape.x > 0.0;
    let range = max(length(point), 1e-12);
    let along = min(range * in.shape.x, 1.0);

#ifdef VIEWERS
    var share = ease(5.0 * (1.0 - along));
#else
    let stretched = in.shape.y * along + 1.0;
    var share = to_linear(vec3((1.0 - along) * (in.shape.y + stretched + 1.0) / ((in.shape.y + 2.0) * stretched * stretched))).x;
#endif

#ifdef SOFT
    let slices = hidden(in.corners.xz, in.corners.yw, in.fan.xy, dpdx(point));
    share *= max(1.0 - slices.x - slices.y, 0.0);
#endif

#ifdef SHAPED
#ifdef SOFT
    let is_radial = in.fan.z > -1e38;
    let ray_length = length(point - select(vec2(0.0), in.fan.zw, is_radial));
#else
    let is_radial = is_lamp;
    let ray_length = range;
#endif
    let behind = max(in.place.z, 0.0);
    share *= ease(1.0 - select(behind, ray_length * behind / (1.0 + behind), is_radial) * in.shape.w);
    share *= ease((dot(point, in.cone.xy) / range - in.cone.z) * in.cone.w);
#endif

    // Rounding to the GPU's grid may turn a sliver over, and then its neighbours overlap by as much.
    share *= select(-view.handedness, view.handedness, is_front);

    var color = in.color * share;
#ifdef COOKIE
    let turned = vec2(dot(in.cone.xy, point), in.shape.z * (in.cone.y * point.x - in.cone.x * point.y));
    let texel = textureSampleLevel(cookie, cookie_sampler, 0.5 + 0.5 * turned * in.shape.x, 0.0);
    color *= texel.rgb * texel.a;
#endif

    var maps: Maps;
#ifdef VIEWERS
    maps.light = vec4(0.0, 0.0, 0.0, share);
#else
    maps.light = vec4(color, 0.0);
#ifdef HAZE
    // Streaks depend only on which ray a point is on, and shimmer as time slides through the noise.
    let sideways = (point.y + in.haze.y) * view.inverse_cloud_size * 8.0;
    let ray = select(vec2(sideways, 0.0), point * (5.0 / range), is_lamp);
    let streak = 0.62 * noise(ray + vec2(0.0, view.time)) + 0.38 * noise(2.7 * ray + vec2(view.time, -2.0 * view.time));
    let streaks = mix(1.0, 3.4 * streak * streak, view.streaks * select(1.0, min(3.0 * along, 1.0), is_lamp));
    let travelled = select(max(-in.place.z, 0.0), range, is_lamp);
    let strength = in.haze.x * step(in.place.z, 0.0);
    maps.haze = vec4(color * (strength * streaks * exp(-travelled * view.inverse_reach)), 0.0);
#endif
#endif
    return maps;
}

// Multiplies the scene by the light map, then adds the light that haze and fog scatter.
#import volumetric2d::common::{view, apply, ease, noise, to_linear, to_screen}

@group(1) @binding(0) var light_map: texture_2d<f32>;
@group(1) @binding(1) var haze_map: texture_2d<f32>;
@group(1) @binding(2) var map_sampler: sampler;

struct Quad {
    @location(0) axes: vec4f,
    // The centre, the sharpness of the border, and 1 for an ellipse or −1 for the whole view.
    @location(1) shape: vec4f,
    @location(2) color: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // This and `point` are to be divided by their z.
    @location(0) on_map: vec3f,
    @location(1) corner: vec2f,
    @location(2) @interpolate(flat, either) border: vec2f,
    @location(3) @interpolate(flat, either) color: vec3f,
    @location(4) point: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    // Bit `index` of each mask says whether that vertex of the two triangles is at +1.
    let corner = vec2f((vec2(0x16u, 0x34u) >> vec2(index)) & vec2(1u)) * 2.0 - 1.0;
    var point = vec3(quad.shape.xy + apply(quad.axes, corner), 1.0);
    var clip = view.clip_from_world * point;
    if quad.shape.w < 0.0 {
        clip = vec3(corner, 1.0);
        point = view.world_from_clip * clip;
    }
    let depth = min(max(dot(view.depth, clip), 0.0), clip.z);
    return Fragment(vec4(clip.xy, depth, clip.z), view.map_from_world * point, corner, quad.shape.zw, quad.color.rgb, point);
}

fn to_uv(on_map: vec3f) -> vec2f {
    return 0.5 + vec2(0.5, -0.5) * on_map.xy / on_map.z;
}

fn read(map: texture_2d<f32>, uv: vec2f) -> vec4f {
#ifdef SCALED
    return textureSampleLevel(map, map_sampler, uv, 0.0);
#else
    let size = vec2i(textureDimensions(map));
    return textureLoad(map, clamp(vec2i(uv * vec2f(size)), vec2(0), size - 1), 0);
#endif
}

// A sum may have overflowed, or been rounded to just below zero.
fn in_range(light: vec3f) -> vec3f {
    return clamp(light, vec3(0.0), vec3(65000.0));
}

// Up to half a step of the screen's 255 either way, which breaks up the bands of slow gradients.
fn grain(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) * view.dither;
}

fn banded(screen: vec3f) -> vec3f {
#ifdef BANDED
    let brightest = max(max(screen.r, screen.g), max(screen.b, 1e-6));
    return screen * round(brightest * view.bands) / (view.bands * brightest);
#else
    return screen;
#endif
}

@fragment
fn multiply(in: Fragment) -> @location(0) vec4f {
    let texel = read(light_map, to_uv(in.on_map));
    var light = in_range(texel.rgb);
#ifdef GRADED
    let screen = banded(to_screen(light));
#ifdef BANDED
    light = to_linear(screen);
#endif
    // The falloff curves end on the ambient light, so dim light lifts it on screen. That gives
    // less and less as either nears white, and from there on the two simply add.
    let speck = grain(in.position.xy);
    let lifted = to_linear(view.ambient + max(1.0 - view.ambient, vec3(0.0)) * screen + speck);
    let sum = view.linear_ambient + light;
    light = max(lifted, sum + 2.0 * speck * sqrt(sum));
#endif
    light *= mix(view.unseen, vec3(1.0), saturate(texel.a));
#ifdef BLENDS_IN_SRGB
    light = to_screen(light);
#endif
    return vec4(0.5 * light, 1.0);
}

@fragment
fn scatter(in: Fragment) -> @location(0) vec4f {
    let inward = (1.0 - select(abs(in.corner), vec2(length(in.corner), 0.0), in.border.y > 0.0)) * in.border.x;
    let thickness = ease(inward.x) * ease(inward.y);

    // Clouds are looked up at the texel's middle, so that they are as blocky as the light.
    let uv = to_uv(in.on_map);
    let size = vec2f(textureDimensions(haze_map));
    let to_middle = (floor(uv * size) + 0.5) / size - uv;
    let scale = vec2(view.map_from_world[0].x, view.map_from_world[1].y);
    let snap = select(vec2(0.0), to_middle * vec2(2.0, -2.0) / scale, view.dither == 0.0);
    let at = (in.point.xy / max(in.point.z, 1e-9) + snap) * view.inverse_cloud_size + view.cloud_offset;
    let cloud = 0.6 * noise(at) + 0.28 * noise(2.0 * at.yx + view.time) + 0.12 * noise(5.0 * at - 2.0 * view.time);
    let clouds = mix(1.0, 3.5 * cloud * cloud, view.clouds);

    let seen = mix(view.unseen, vec3(1.0), saturate(read(light_map, uv).a));
    let light = in_range(read(haze_map, uv).rgb) + view.ambient * view.ambient;
    // A square root is close enough to the screen's curve for placing grain and bands.
    let screen = banded(sqrt(light * in.color * seen * (thickness * clouds)));
    let grained = max(screen + grain(in.position.xy), vec3(0.0));
#ifdef BLENDS_IN_SRGB
    return vec4(grained, 0.0);
#else
    return vec4(grained * grained, 0.0);
#endif
}

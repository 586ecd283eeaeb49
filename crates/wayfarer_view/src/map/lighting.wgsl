// Multiplies the map by the light that falls on it.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput
#import bevy_render::color_operations::linear_to_srgb

// As `MOST_LAMPS` in lighting.rs.
const MOST_LAMPS = 32u;
// Light falls off in this many steps, as it would be drawn by hand.
const BANDS = 6.0;

struct Light {
    ambient: vec4<f32>,
    // x, y and radius in world units.
    places: array<vec4<f32>, MOST_LAMPS>,
    colours: array<vec4<f32>, MOST_LAMPS>,
    count: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> light: Light;

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    // Each pixel of the art is lit as one.
    let pixel = floor(mesh.world_position.xy);
    let checker = abs(pixel.x + pixel.y) % 2.0;
    var total = light.ambient.rgb;
    for (var index = 0u; index < light.count; index++) {
        let place = light.places[index];
        let strength = 1.0 - smoothstep(0.25, 1.0, distance(pixel + 0.5, place.xy) / place.z);
        let banded = floor(strength * BANDS + 0.35 + checker * 0.3) / BANDS;
        total = mix(total, max(total, light.colours[index].rgb), banded * banded);
    }
#ifdef SRGB_OUTPUT
    total = linear_to_srgb(total);
#endif
    return vec4(total, 1.0);
}

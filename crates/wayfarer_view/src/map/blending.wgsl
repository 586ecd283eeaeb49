// Turns the whole picture from sRGB into linear light, or back.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import bevy_render::color_operations::{linear_to_srgb, srgb_to_linear}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(2) var<uniform> encodes: vec4<f32>;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let colour = textureLoad(picture, vec2<i32>(in.position.xy), 0);
    if encodes.x > 0.0 {
        return vec4(linear_to_srgb(colour.rgb), colour.a);
    }
    return vec4(srgb_to_linear(colour.rgb), colour.a);
}

#version 460
layout(local_size_x = 64) in;
layout(constant_id = 3) const float FACTOR = 2.0;
layout(constant_id = 4) const int LAYERS = 2;
layout(binding = 0) buffer Values { vec4 values[]; };
layout(set = 2, binding = 5) uniform sampler2D layers[LAYERS + 1];
layout(set = 2, binding = 6, rgba8) uniform writeonly image2D picture;
layout(set = 2, binding = 7) uniform samplerBuffer table;
layout(push_constant) uniform Constants { int layer; };
void main() {
    int at = int(gl_GlobalInvocationID.x);
    values[at] = textureLod(layers[layer], values[at].xy, 0) * FACTOR;
    imageStore(picture, ivec2(at, 0), texelFetch(table, at));
}

#version 460
// Each input has a factor of its own, which is in the code only while the input is unknown.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in vec2 first;
layout(location = 0, component = 2) in float packed;
layout(location = 1) flat in int index;
layout(location = 2) in mat2 matrix;
layout(location = 4) in Block { float list[2]; vec3 last; } block;
layout(location = 7) flat in double wide;
layout(location = 8) in float16_t narrow;
layout(location = 0) out vec4 colour;
layout(location = 2) out uvec4 bits;
void main() {
    vec4 at = gl_FragCoord;
    colour = vec4(first.y + at.x, packed + at.x, matrix[1].y + at.x, block.list[1] + at.x);
    colour = sqrt(colour * vec4(101, 102, 103, 104));
    vec4 others = vec4(index + gl_Layer, block.last.z, wide, narrow) + at.y;
    bits = floatBitsToUint(others * vec4(105, 106, 107, 108));
}

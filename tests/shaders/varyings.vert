#version 460
// Each output has a factor of its own, which is in the code only while the output is alive.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in vec3 position;
layout(location = 1) in ivec2 cell;
layout(location = 2) in mat2 skew;
layout(location = 0) out vec2 first;
layout(location = 0, component = 2) out float packed;
layout(location = 1) flat out int index;
layout(location = 2) out mat2 matrix;
layout(location = 4) out Block { float list[2]; vec3 last; } block;
layout(location = 7) flat out double wide;
layout(location = 8) out float16_t narrow;
void main() {
    gl_Position = vec4(position, 1);
    first = position.xy * 101.0;
    packed = position.x * 102.0;
    index = floatBitsToInt(float(cell.y) * 103.0);
    matrix = mat2(skew[0], skew[1] * 104.0);
    block.list = float[](position.z, position.z * 105.0);
    block.last = vec3(0, 0, position.y * 106.0);
    wide = double(position.y * 107.0);
    narrow = float16_t(sqrt(position.y * 108.0));
}

#version 460
layout(vertices = 4) out;
layout(location = 0) in vec3 corner[];
layout(location = 0) out vec3 point[];
void main() {
    point[gl_InvocationID] = corner[gl_InvocationID] * 3.0;
    gl_TessLevelOuter[gl_InvocationID] = corner[0].z;
    gl_TessLevelInner[gl_InvocationID & 1] = corner[1].z;
}

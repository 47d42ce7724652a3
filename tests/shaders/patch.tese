#version 460
layout(quads) in;
layout(location = 0) in vec3 point[];
layout(location = 0) out vec3 colour;
void main() {
    colour = mix(point[0], point[3], gl_TessCoord.x);
    gl_Position = vec4(colour, 1);
}

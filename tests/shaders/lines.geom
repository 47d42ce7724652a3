#version 460
layout(lines) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec3 tint[];
layout(location = 0) out vec3 colour;
void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i & 1].gl_Position + vec4(i);
        colour = tint[i & 1];
        EmitVertex();
    }
}

#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float v[]; };
void main() {
    uint i = gl_LocalInvocationIndex;
    float x = v[i];
    float y;
    if (x > 1.0) {
        y = x * x + 3.0;
        v[i + 64] = y;
    } else {
        y = sqrt(x);
        v[i + 128] = x;
    }
    v[i] = y - x;
}

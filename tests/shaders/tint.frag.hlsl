cbuffer Material : register(b0) { float4 tint; };
Texture2D picture : register(t0);
SamplerState linear_sampler : register(s0);

float4 shade(float2 uv : TEXCOORD0) : SV_Target {
    return picture.Sample(linear_sampler, uv) * tint;
}

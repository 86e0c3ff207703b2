#version 450
// GLSL's functions on floats, vectors, matrices and bits. There is no expected
// result: the interpreter and a driver must agree. Vulkan lets some of these
// functions be off by 2^-11.
//
// launch: --input 256xf32=random:1 --input 4096xf32 --input 1024xi32 --atol 2e-3 --rtol 2e-3
layout(local_size_x = 16) in;
layout(binding = 0) buffer In { vec4 given[]; };
layout(binding = 1) buffer Floats { vec4 floats[][16]; };
layout(binding = 2) buffer Ints { uvec4 ints[][16]; };

uint id = gl_LocalInvocationIndex, nextFloat = 0, nextInt = 0;
void put(vec4 value) { floats[nextFloat++][id] = value; }
void put(uvec4 value) { ints[nextInt++][id] = value; }

void main() {
  vec4 a = given[id], b = given[id + 16], c = given[id + 32];
  vec4 positive = abs(a) + 0.25, unit = a / 5, whole;
  put(floor(a)); put(ceil(a)); put(trunc(a)); put(roundEven(a)); put(fract(a));
  put(sign(a)); put(min(a, b)); put(max(a, b)); put(clamp(a, -1.0, 2.0));
  put(mod(a, 2.0)); put(mix(a, b, unit)); put(mix(a, b, lessThan(a, c)));
  put(step(a, b)); put(smoothstep(-1.0, 2.0, a)); put(fma(a, b, c));
  put(modf(a, whole)); put(whole);
  ivec4 exponent;
  put(frexp(positive, exponent)); put(ldexp(b, exponent));
  put(sqrt(positive)); put(inversesqrt(positive)); put(pow(positive, b));
  put(exp(a)); put(exp2(a)); put(log(positive)); put(log2(positive));
  put(sin(unit)); put(cos(unit)); put(tan(unit)); put(asin(unit)); put(acos(unit));
  put(atan(a)); put(atan(a, positive)); put(sinh(a)); put(cosh(a)); put(tanh(a));
  put(asinh(a)); put(acosh(positive + 1)); put(atanh(unit));
  put(radians(a)); put(degrees(a));
  put(vec4(dot(a, b), length(a), distance(a, b), any(equal(a, b))));
  put(normalize(positive)); put(cross(a.xyz, b.zyx).xyzz); put(reflect(a, b));
  put(faceforward(a, b, c)); put(refract(unit, normalize(positive), 0.5));

  mat4 m = outerProduct(a, b) + mat4(100);
  mat2x4 tall = mat2x4(a, c);
  put(m * c); put(c * m); put((m * tall)[1]); put(transpose(tall)[3].xyyx);
  put(inverse(m)[2] * 100); put(vec4(determinant(mat3(m))));

  uvec4 u = floatBitsToUint(a) ^ uvec4(ivec4(b * 8)), carry, high, low;
  ivec4 s = ivec4(u);
  put(uaddCarry(u, u.wzyx, carry)); put(carry);
  put(usubBorrow(u, u.wzyx, carry)); put(carry);
  umulExtended(u, u.yzwx, high, low); put(high); put(low);
  put(uvec4(findLSB(u))); put(uvec4(findMSB(u))); put(uvec4(findMSB(s)));
  put(uvec4(bitCount(u))); put(bitfieldReverse(u));
  put(uvec4(bitfieldExtract(s, 20, 9))); put(bitfieldInsert(u, low, 3, 17));
  put(uvec4(s / 7 + abs(s >> 3) * sign(s))); put(u % 11 + clamp(u, 5u, 1u << 30));
  put(uvec4(packHalf2x16(a.xy), packSnorm4x8(trunc(a)), packUnorm2x16(trunc(b.xy)), 0));
  put(vec4(unpackHalf2x16(0x3555c000 + id), unpackSnorm2x16(u.x))); put(unpackUnorm4x8(u.y));
}

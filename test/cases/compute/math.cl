// OpenCL C's functions, conversions, wide vectors and memory. There is no
// expected result: the interpreter and a driver must agree.
//
// launch: --groups 2 --group-size 16 --input 256xf32=random:1 --input 2048xf32 --input 1024xi32 --input 64xi8

typedef struct {
  char tag;
  long wide;
  short3 triple;
} Record;

constant int table[4] = {3, 1, 4, 1};

#define F(value) floats[32 * nextFloat++ + id] = (value)
#define I(value) ints[32 * nextInt++ + id] = (value)

kernel void math(global const float *given, global float *floats,
                 global int *ints, local int *scratch) {
  int id = get_global_id(0), nextFloat = 0, nextInt = 0;
  float a = given[id], b = given[id + 32], c = given[id + 64];
  float positive = fabs(a) + 0.25f, unit = a / 5;
  F(floor(a)); F(ceil(a)); F(trunc(a)); F(rint(a)); F(round(a)); F(sign(a));
  F(fmin(a, b)); F(fmax(a, b)); F(fdim(a, b)); F(copysign(a, b)); F(maxmag(a, b));
  F(fmod(a, positive)); F(remainder(b, positive)); F(fma(a, b, c)); F(mix(a, b, 0.25f));
  F(sqrt(a)); F(rsqrt(positive)); F(cbrt(a)); F(hypot(a, b)); F(pow(positive, b));
  F(pown(a, 3)); F(rootn(a, 3)); F(powr(positive, b)); F(ldexp(a, 3)); F(logb(positive));
  F(exp(a)); F(exp2(a)); F(exp10(unit)); F(expm1(a)); F(log(a)); F(log2(positive));
  F(log10(positive)); F(log1p(positive)); F(erf(a)); F(erfc(a)); F(tgamma(positive));
  F(sin(a)); F(cos(a)); F(tan(unit)); F(asin(unit)); F(acos(unit)); F(atan2(a, b));
  F(sinpi(a)); F(atanpi(a)); F(sinh(a)); F(tanh(a)); F(asinh(a)); F(atanh(unit));
  float4 v = vload4(id, given);
  F(length(v)); F(dot(v, v.wzyx)); F(normalize(v).y); F(cross(v, v.yzwx).x);

  int x = as_int(a) ^ (int)(b * 8), y = as_int(b) >> 3;
  I(clz(x)); I(popcount(x)); I(rotate(x, y)); I(abs(x)); I(abs_diff(x, y));
  I(add_sat(x, x)); I(sub_sat((uint)x, (uint)y)); I(hadd(x, y)); I(rhadd(x, y));
  I(mul_hi(x, y)); I(mad_sat(x, 3, y)); I(mul24(id, -7)); I(bitselect(x, y, 0xff0));
  I(convert_int_rte(a)); I(convert_int_rtn(a)); I(convert_uchar_sat(a * 100));
  I(as_int(nextafter(positive, b))); I((int)(((long)x * y) >> 24));

  Record records[4];
  for (int i = 0; i < 4; ++i) {
    records[i].tag = table[i];
    records[i].wide = (long)x * i;
  }
  I(records[id % 4].tag + (int)(records[id % 3].wide >> 8));

  scratch[get_local_id(0)] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  I(scratch[get_local_size(0) - 1 - get_local_id(0)] + get_num_groups(0));
}

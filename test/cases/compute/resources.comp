#version 450
// Uniform and storage buffers in two sets, push constants, row-major matrices,
// a runtime array's length, and constants that decide sizes.
//
// launch: --groups 2 --input 8xf32=1,2,0,0,3,4,0,0 --input 9xf32 --input f32=0.5 --input i32=7 \
//   --expect 1:9xf32=9,1.5,3.5,2,5,8,9,10,11
// launch: --spec 0:i32=3 --spec 1:i8=0 --input 8xf32=1,2,0,0,3,4,0,0 --input 8xf32 \
//   --input f32=1 --input i32=0 --expect 1:8xf32=8,2,4,-2,5,1,2,3
layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const bool positive = true;
layout(constant_id = 2) const int count = 2;

layout(set = 0, binding = 3, std140, row_major) uniform Transform { mat2 matrix; };
layout(set = 1, binding = 0) buffer Results { float results[]; };
layout(push_constant) uniform Constants { float bias; int base; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[5 + id] = float(base + int(id) + 1);
  if (id != 0)
    return;
  float numbers[count * 2 + 1];
  for (int i = 0; i < numbers.length(); ++i)
    numbers[i] = float(i + 1);
  vec2 column = matrix * vec2(1, 0) + bias;
  results[0] = float(results.length());
  results[1] = column.x;
  results[2] = column.y;
  results[3] = positive ? matrix[1][0] : determinant(matrix);
  results[4] = numbers[count * 2];
}

#version 450
#extension GL_KHR_shader_subgroup_ballot : require
// Four invocations leave nested constructs in different ways. Each ballot notes
// which of them execute it together. The dialect has no break or continue, so a
// round trip reroutes these exits; it must not change any ballot.
//
// Invocation 0 continues in round 0, 1 and 2 break in round 1 (2 from a switch
// first), 3 breaks in round 2, and 0 stays to the end. A row is one ballot, with
// a column for each invocation; an invocation that misses it leaves a 0.
//
// launch: --input 14x4xi32 --expect "0:14x4xi32= \
//   [15 15 15 15] [1 0 0 0] [0 0 0 0] [0 14 14 14] \
//   [15 15 15 15] [0 0 4 0] [0 6 6 0] [9 0 0 9] \
//   [9 0 0 9]     [0 0 0 0] [0 0 0 8] [1 0 0 0] \
//   [15 15 15 15] [1 0 0 0]"
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint seen[][4]; };

#define NOTE(row) seen[row][id] = subgroupBallot(true).x

void main() {
  uint id = gl_LocalInvocationIndex, round = 0;
  for (; round < 3; ++round) {
    NOTE(4 * round);
    if (id == 2 * round && round < 2) {
      NOTE(4 * round + 1);
      switch (id) {
      case 0:
        continue;
      default:
        break;
      }
    }
    if (id != 0) {
      if ((id + 1) / 2 == round) {
        NOTE(4 * round + 2);
        break;
      }
    }
    NOTE(4 * round + 3);
  }
  NOTE(12);
  if (round == 3)
    NOTE(13);
}

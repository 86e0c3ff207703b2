#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// Ids over a grid, atomics, shared memory and subgroup operations. There is no
// expected result: the interpreter and a driver must agree.
//
// launch: --groups 2,1,2 --input 256xi32=random:2 --input 8xi32 --input 8192xi32
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { int given[]; };
layout(binding = 1) buffer Totals { int totals[]; };
layout(binding = 2) buffer Out { int results[][256]; };

shared int mirror[64];
shared int groupSum;
uint id, next = 0;
void put(int value) { results[next++][id] = value; }
void put(uint value) { put(int(value)); }

void main() {
  uint local = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID;
  id = (gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + local;
  int x = given[id] - 8;
  put(gl_GlobalInvocationID.x + 1000 * gl_GlobalInvocationID.z);

  mirror[local] = x;
  if (local == 0)
    groupSum = 0;
  barrier();
  atomicAdd(groupSum, x);
  barrier();
  put(mirror[63 - local]); put(groupSum);
  atomicAdd(totals[0], x); atomicMin(totals[1], x); atomicMax(totals[2], x);
  atomicOr(totals[3], x & 0x55); atomicXor(totals[4], x);
  atomicCompSwap(totals[5], 0, 7); atomicExchange(totals[6], 9);

  put(subgroupAdd(x)); put(subgroupInclusiveAdd(x)); put(subgroupExclusiveMul(x | 1));
  put(subgroupExclusiveMin(x)); put(subgroupExclusiveMax(x)); put(subgroupMax(uint(x)));
  put(subgroupExclusiveAnd(x)); put(subgroupXor(x)); put(int(subgroupMin(float(x))));
  put(subgroupShuffle(x, (lane + 3) % gl_SubgroupSize)); put(subgroupShuffleXor(x, 1));
  int below = subgroupShuffleUp(x, 1), above = subgroupShuffleDown(x, 2);
  put(lane >= 1 ? below : 0); put(lane + 2 < gl_SubgroupSize ? above : 0);
  put(subgroupBroadcast(x, 2));
  if (x > -4) {
    uvec4 ballot = subgroupBallot(true);
    put(ballot.x); put(subgroupBallotExclusiveBitCount(ballot));
    put(subgroupBallotFindMSB(ballot)); put(subgroupBallotFindLSB(ballot));
    put(subgroupBroadcastFirst(x)); put(int(subgroupElect()));
    put(int(subgroupAll(x > -3)) + 2 * int(subgroupAny(x == 7)) + 4 * int(subgroupAllEqual(x >> 3)));
  }
}

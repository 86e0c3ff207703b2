// Shaders for fences.test, which runs two groups of two subgroups each.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Buffer { uint flag, relay, data[128], seen[128]; };

#define RELEASE(at, scope) \
  atomicStore(at, 1u, scope, gl_StorageSemanticsBuffer, gl_SemanticsRelease)
#define ACQUIRE(at, scope) \
  atomicLoad(at, scope, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)
uint g;

// Reads what the first invocation has stored, once the flag is set.
void receive(uint reader) {
  if (g == reader && ACQUIRE(flag, gl_ScopeDevice) != 0)
    seen[g] = data[0];
}

// These have a race.

void fence_before_store() {
  memoryBarrierBuffer();
  data[g] = g;
  barrier();
  seen[g] = data[g ^ 32];
}

void fence_by_other_subgroup() {
  data[g] = g;
  if (gl_SubgroupID == 1)
    memoryBarrierBuffer();
  barrier();
  seen[g] = data[g ^ 32];
}

void subgroup_fence() {
  data[g] = g;
  subgroupMemoryBarrierBuffer();
  barrier();
  seen[g] = data[g ^ 32];
}

void shared_fence_between_groups() {
  if (g == 0) {
    data[0] = 7;
    memoryBarrierShared();
    atomicAdd(flag, 1);
  }
  receive(64);
}

void shared_fence_within_group() {
  if (g == 0) {
    data[0] = 7;
    memoryBarrierShared();
    atomicAdd(flag, 1);
  }
  receive(32);
}

void narrow_release() {
  if (g == 0) {
    data[0] = 7;
    RELEASE(flag, gl_ScopeWorkgroup);
  }
  receive(64);
}

// These have none.

void fence_by_writer() {
  if (g % 64 == 0) {
    data[g] = 7;
    memoryBarrierBuffer();
  }
  barrier();
  seen[g] = data[g & 64];
}

void subgroup_fence_within_subgroup() {
  data[g] = g;
  subgroupMemoryBarrierBuffer();
  barrier();
  seen[g] = data[g ^ 1];
}

void narrow_release_within_group() {
  if (g == 0) {
    data[0] = 7;
    RELEASE(flag, gl_ScopeWorkgroup);
  }
  receive(32);
}

void relayed_release() {
  if (g == 0) {
    data[0] = 7;
    groupMemoryBarrier();
    atomicAdd(relay, 1);
  }
  if (g == 32 && ACQUIRE(relay, gl_ScopeWorkgroup) != 0)
    RELEASE(flag, gl_ScopeDevice);
  receive(64);
}

void update_after_release() {
  if (g == 0) {
    memoryBarrierBuffer();
    data[0] = 7;
    RELEASE(flag, gl_ScopeDevice);
    atomicAdd(flag, 1);
  }
  receive(64);
}

void main() {
  g = gl_GlobalInvocationID.x;
  CASE();
}

// --grid 1048576 --group 256
// --buf 0=u32:8192 --buf 1=u32:1048576:random
// Atomics other than sums, in LDS and in global memory.
kernel void extremes(global uint *out, global const uint *in) {
  local uint highest[256];
  uint me = get_local_id(0), value = in[get_global_id(0)];
  highest[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&highest[value % 256], value);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&out[value % 4096], highest[me]);
  if (value % 4 == 0) atomic_xor(&out[4096 + (value >> 20)], value);
}

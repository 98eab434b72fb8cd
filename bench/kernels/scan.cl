// --grid 2097152 --group 256
// --buf 0=u32:2097152 --buf 1=u32:2097152:random
// Prefix sums in LDS, with two barriers a step.
kernel void scan(global uint *out, global const uint *in) {
  local uint sums[256];
  uint me = get_local_id(0);
  sums[me] = in[get_global_id(0)];
  for (uint reach = 1; reach < 256; reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = me >= reach ? sums[me - reach] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += before;
  }
  out[get_global_id(0)] = sums[me];
}

// --grid 524288 --group 256
// --buf 0=u32:524288:random
// A sorting network in LDS: half of the lanes at a time, and many barriers.
kernel void bitonic(global uint *data) {
  local uint keys[256];
  uint me = get_local_id(0);
  keys[me] = data[get_global_id(0)];
  for (uint size = 2; size <= 256; size *= 2)
    for (uint reach = size / 2; reach; reach /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint other = me ^ reach;
      if (other > me) {
        uint a = keys[me], b = keys[other];
        if (a > b == !(me & size)) keys[me] = b, keys[other] = a;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = keys[me];
}

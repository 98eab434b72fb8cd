// --grid 262144 --group 256
// --buf 0=u32:262144 --buf 1=u32:262144:random
// Few active lanes: one work-item in sixteen follows a long chain of links.
kernel void chains(global uint *out, global const uint *links) {
  uint id = get_global_id(0), at = links[id], sum = 0;
  for (uint left = at % 16 ? 1 : 32 + at / 16 % 64; left; left--) {
    at = links[(at >> 8) % 65536] + left;
    sum += at;
  }
  out[id] = sum;
}

// --grid 16384 --group 64
// --buf 0=u32:16384 --buf 1=u8:262144:random
// A private table of bytes, shuffled differently in each lane: RC4.
kernel void cipher(global uint *out, global const uchar *keys) {
  uint id = get_global_id(0), sum = 0;
  uchar state[256], j = 0;
  for (uint i = 0; i < 256; i++) state[i] = i;
  for (uint i = 0; i < 512; i++) {
    uchar here = state[i % 256];
    j += here + (i < 256 ? keys[id * 16 + i % 16] : 0);
    uchar there = state[i % 256] = state[j];
    state[j] = here;
    sum = sum * 31 + state[(uchar)(here + there)];
  }
  out[id] = sum;
}

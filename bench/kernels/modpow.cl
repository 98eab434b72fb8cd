// --grid 65536 --group 256
// --buf 0=u64:65536 --buf 1=u64:65536:random
// 64-bit division and remainder by values that differ between lanes.
kernel void modpow(global ulong *out, global const ulong *in) {
  size_t id = get_global_id(0);
  ulong modulus = in[id] >> 32 | 1, base = in[id] % modulus, power = 1;
  for (uint exponent = (uint)in[id]; exponent; exponent >>= 1) {
    if (exponent & 1) power = power * base % modulus;
    base = base * base % modulus;
  }
  out[id] = power + (long)in[id] / -(long)(power + 2);
}

// --grid 262144 --group 256
// --buf 0=u32:262144 --buf 1=u32:262144:random
// Nested calls that are not inlined, with a pointer into the caller's stack.
__attribute__((noinline)) uint next(uint *state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  return *state ^= *state << 5;
}

__attribute__((noinline)) uint common_divisor(uint *state) {
  uint a = next(state) >> 20, b = next(state) >> 20;
  while (b) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

kernel void calls(global uint *out, global const uint *seeds) {
  uint state = seeds[get_global_id(0)] | 1, sum = 0;
  for (uint i = 0; i < 12; i++) sum += common_divisor(&state);
  out[get_global_id(0)] = sum;
}

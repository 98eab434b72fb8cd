// --grid 1048576 --group 256
// --buf 0=u32:4096 --arg 1=u32:100
// Integer arithmetic alone, with a result whose size does not depend on the grid.
kernel void spin(global uint *sums, uint rounds) {
  uint state = get_global_id(0);
  for (uint i = 0; i < rounds; i++) {
    state = state * 747796405 + 2891336453u;
    state ^= state >> ((state >> 28) + 4);
  }
  if (state % 64 == 0) atomic_add(&sums[get_group_id(0) % 4096], state);
}

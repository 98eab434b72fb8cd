// --grid 384,384 --group 16,16
// --buf 0=f32:147456 --buf 1=f32:147456:random --buf 2=f32:147456:random --arg 3=u32:384
// --tolerance 0=rel:1e-4
// A matrix product straight from global memory.
kernel void product(global float *c, global const float *a, global const float *b, uint side) {
  uint column = get_global_id(0), row = get_global_id(1);
  float total = 0;
  for (uint i = 0; i < side; i++) total += a[row * side + i] * b[i * side + column];
  c[row * side + column] = total;
}

// --grid 2097152 --group 256
// --buf 0=f32:8388608 --buf 1=f32:8388608:random --buf 2=f32:8388608:random
// --tolerance 0=abs:1e-6
// Streams four-element vectors: memory bandwidth and wave start-up.
kernel void triad(global float4 *a, global const float4 *b, global const float4 *c) {
  size_t id = get_global_id(0);
  a[id] = b[id] + 3 * c[id];
}

// --grid 262144 --group 256
// --buf 0=f64:262144 --buf 1=f32:262144:random
// --tolerance 0=abs:1e-4
// Trigonometry and powers in both precisions, with some arguments that need the long reduction.
kernel void waves(global double *out, global const float *in) {
  size_t id = get_global_id(0);
  float x = in[id], angle = id % 4096 ? 40 * x : 1e20f * x;
  out[id] = sin(angle) + pow(x, 2.5f) + atan2(x, 0.3f) + tanh(x) + cos((double)angle) +
            exp((double)x) * log(1.0 + x);
}

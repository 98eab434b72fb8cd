// --grid 1048576 --group 256
// --buf 0=f32:1048576 --buf 1=f32:1048576:random --buf 2=f32:1048576:random
// --tolerance 0=rel:1e-4,abs:1e-3
// The single-precision maths library: Black-Scholes prices.
kernel void options(global float *price, global const float *a, global const float *b) {
  size_t id = get_global_id(0);
  float spot = 50 + 100 * a[id], years = 0.1f + 2 * b[id], spread = 0.3f * sqrt(years);
  float d = (log(spot / 100) + 0.095f * years) / spread;
  price[id] = spot * erfc(-d * M_SQRT1_2_F) / 2 -
              100 * exp(-0.05f * years) * erfc((spread - d) * M_SQRT1_2_F) / 2;
}

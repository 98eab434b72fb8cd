// --grid 524288 --group 256
// --buf 0=f32:2097152 --buf 1=f32:6291456:random --buf 2=f32:524288:random
// --tolerance 0=abs:1e-5
// Thirteen streams in and four out.
kernel void streams(global float *out, global const float *in, global const float *weight) {
  size_t id = get_global_id(0), count = get_global_size(0);
  for (uint i = 0; i < 4; i++) {
    global const float *three = in + 3 * i * count + id;
    out[i * count + id] = three[0] * weight[id] + three[count] - three[2 * count];
  }
}

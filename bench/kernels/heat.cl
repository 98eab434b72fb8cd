// --grid 128,128,128 --group 32,4,2
// --buf 0=f32:2097152 --buf 1=f32:2097152:random --arg 2=i32:128
// --tolerance 0=abs:1e-5
// A stencil of seven points, which leaves the faces of its cube alone.
kernel void heat(global float *out, global const float *in, int side) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), plane = side * side;
  if (min(min(x, y), z) == 0 || max(max(x, y), z) == side - 1) return;
  int at = z * plane + y * side + x;
  out[at] = 0.4f * in[at] + 0.1f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side] +
                                    in[at - plane] + in[at + plane]);
}

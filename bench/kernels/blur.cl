// --grid 2048,1024 --group 32,8
// --buf 0=u8:2097152 --buf 1=u8:2097152:random
// Bytes, with clamped coordinates.
kernel void blur(global uchar *out, global const uchar *in) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  ushort sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      int row = clamp(y + dy, 0, (int)get_global_size(1) - 1);
      sum += in[row * width + clamp(x + dx, 0, width - 1)] << (!dx + !dy);
    }
  out[y * width + x] = sum >> 4;
}

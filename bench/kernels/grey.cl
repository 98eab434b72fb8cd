// --grid 4194304 --group 256
// --buf 0=u8:4194304 --buf 1=u8:12582912:random --buf 2=u8:256:random
// Short waves on pixels of three bytes, with a table of bytes.
kernel void grey(global uchar *out, global const uchar *pixels, global const uchar *curve) {
  uint id = get_global_id(0);
  global const uchar *pixel = pixels + 3 * id;
  out[id] = curve[(77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8];
}

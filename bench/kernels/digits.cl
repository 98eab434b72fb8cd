// --grid 65536 --group 256
// --buf 0=u32:65536 --buf 1=u32:65536:random
// A private array of bytes in divergent loops: the digits of a factorial.
kernel void digits(global uint *out, global const uint *in) {
  uint id = get_global_id(0), last = 4 + in[id] % 28, length = 1, sum = 0;
  uchar digit[48];
  digit[0] = 1 + (in[id] >> 8) % 9;
  for (uint factor = 2; factor <= last; factor++) {
    uint carry = 0, at = 0;
    for (; at < length; at++) {
      carry += digit[at] * factor;
      digit[at] = carry % 10;
      carry /= 10;
    }
    for (; carry; carry /= 10) digit[length++] = carry % 10;
  }
  while (length) sum = sum * 7 + digit[--length];
  out[id] = sum;
}

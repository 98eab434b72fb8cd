// --grid 1048576 --group 256
// --buf 0=u16:1048576 --buf 1=i16:1048592:random --buf 2=i16:16:random
// Signed 16-bit samples in, and halves out.
kernel void filter(global half *out, global const short *samples, constant short *taps) {
  int id = get_global_id(0), sum = 0;
  for (int i = 0; i < 16; i++) sum += samples[id + i] * taps[i] >> 4;
  vstore_half((float)(sum >> 16), id, out);
}

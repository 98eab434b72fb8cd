// --grid 131072 --group 256
// --buf 0=u32:131072 --buf 1=u8:8388608:random --buf 2=u32:256:random
// Table look-ups, with each lane reading its own record a byte at a time: a CRC.
kernel void checksum(global uint *out, global const uchar *text, constant uint *table) {
  size_t id = get_global_id(0);
  uint sum = ~0u;
  for (uint i = 0; i < 64; i++) sum = table[(sum ^ text[id * 64 + i]) & 255] ^ sum >> 8;
  out[id] = ~sum;
}

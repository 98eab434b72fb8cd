// --grid 65536 --group 64
// --buf 0=u32:65536 --buf 1=u32:2686976:random --arg 2=u32:41
// A private array, indexed differently in each lane: insertion sort.
kernel void median(global uint *out, global const uint *in, uint count) {
  uint id = get_global_id(0), sorted[80];
  for (uint i = 0; i < count; i++) {
    uint value = in[i * get_global_size(0) + id], at = i;
    for (; at && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  out[id] = sorted[count / 2];
}

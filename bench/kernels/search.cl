// --grid 524288 --group 256
// --buf 0=u32:65536 --buf 1=u32:524288:random --buf 2=u32:65536:random
// Gathers down a random tree, then a global atomic on the leaf.
kernel void search(global uint *visits, global const uint *keys, global const uint *tree) {
  uint key = keys[get_global_id(0)], node = 1;
  while (node < 65536) {
    node = 2 * node + (key > tree[node]);
    key = key * 69069 + 1;
  }
  atomic_inc(&visits[node - 65536]);
}

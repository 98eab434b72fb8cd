// --grid 2048,2048 --group 16,16
// --buf 0=u32:4194304 --buf 1=u32:4194304:random
// Short waves, strided LDS and one barrier.
kernel void transpose(global uint *out, global const uint *in) {
  local uint tile[16][17];
  uint x = get_local_id(0), y = get_local_id(1), side = get_global_size(0);
  uint left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = in[(top + y) * side + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * side + top + x] = tile[x][y];
}

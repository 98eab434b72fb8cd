// Transposes a square matrix, a tile at a time. It has a bug; see docs/walkthroughs/kernel.md.
#define TILE 32
#ifndef PAD
#define PAD 0
#endif

uint position(uint row, uint column, uint width)
{
    return row * width + column;
}

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void transpose(global float *out, global const float *in, uint width)
{
    local float tile[TILE][TILE + PAD];
    uint x = get_local_id(0), y = get_local_id(1);
    uint left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    tile[y][x] = in[position(top + y, left + x, width)];
    // barrier(CLK_LOCAL_MEM_FENCE);
    out[position(left + y, top + x, width)] = tile[x][y];
}

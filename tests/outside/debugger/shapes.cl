// Branches that part the lanes, narrow and wide numbers, structs, vectors and calls.
typedef struct { short low; char tag; long wide; float weights[2]; } Item;
typedef struct { int cells[12]; } Row;
enum Side { LEFT = -1, RIGHT = 3 };

__attribute__((noinline)) Row fill(int seed, Item item, char4 bytes, short2 pair)
{
    Row row;
    for (int k = 0; k < 12; k++)
        row.cells[k] = seed * k + item.low + bytes.y + pair.y;
    return row;
}

static int clip(int value, int *count)
{
    int excess = value - 40;
    if (excess > 0) {
        ++*count;
        return 40;
    }
    return value;
}

__kernel void shapes(__global int *out, __global const int *in, int n)
{
    __local int tile[40];
    __local short edge[21];
    __local int total;
    int id = get_local_id(0), value = in[id], count = 0, mark = 0;
    int half_value = value >> 1, third = value / 3;
    uint high = (uint)value >> 28;
    bool negative = value < 0, small = (uint)value < 9;
    char narrow = value;
    long wide = (long)value << 20;
    enum Side side = id & 1 ? LEFT : RIGHT;
    tile[id] = value + 1;
    edge[id] = value - 1;
    if (id == 0)
        total = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id & 1) {
        mark = 7;
        out[id + 8] = value;
    }
    out[id + 16] = id;
    int sum = 0;
    for (int step = 0; step < id % 4; step++) {
        int part = clip(tile[(id + step) % 8], &count);
        sum += part;
        if (part & 2)
            continue;
        sum ^= step;
    }
    Item item = {value, narrow + 1, wide, {value * 0.5f, 2}};
    char4 bytes = (char4)(value, id, 3, 4);
    Row row = fill(sum, item, bytes, (short2)(id, value));
    int *cell = row.cells, *chosen = &row.cells[id];
    out[id] = *chosen + cell[n] + count + side + edge[7 - id] + total;
}

struct Pair { int x; unsigned low : 3; short list[2]; };
int twice(int v) {
    return 2 * v;
}
static int next(int w) { int gone; return w + 1; }
kernel void k(global int *out) {
    local int tile[32];
    int id = get_local_id(0), mark = 0, half = -id >> 1; long wide = id;
    struct Pair pair = {id, 5, {1, 2}};
    if (id & 1)
        mark = 7;
    do
        pair.x = twice(pair.x);
    while (/* it has run once */);
    tile[id] = next(id);
    out[id] = pair.x;
}

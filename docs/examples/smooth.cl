typedef struct { float sum; int count; } Mean;

void add(Mean *mean, float value)
{
    mean->sum += value;
    mean->count++;
}

// Each element becomes the mean of itself and its neighbours. The last one comes out wrong.
kernel void smooth(global float *out, global const float *in, int n)
{
    local float tile[64];
    int i = get_local_id(0);
    tile[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    Mean mean = {0, 0};
    for (int j = i - 1; j <= i + 1; j++)
        if (j >= 0 && j <= n)
            add(&mean, tile[j]);
    out[i] = mean.sum / mean.count;
}

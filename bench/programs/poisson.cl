// Conjugate gradients for Poisson's equation on a square grid, whose edge is held at 0.
kernel void nothing(global float *unused) {}

kernel void laplacian(global float *out, global const float *in, int side)
{
    int i = get_global_id(0), x = i % side, y = i / side;
    out[i] = 4 * in[i] - (x > 0 ? in[i - 1] : 0) - (x < side - 1 ? in[i + 1] : 0) -
             (y > 0 ? in[i - side] : 0) - (y < side - 1 ? in[i + side] : 0);
}

kernel void dot_product(global float *sums, global const float *a, global const float *b)
{
    local float part[256];
    int i = get_global_id(0), own = get_local_id(0);
    part[own] = a[i] * b[i];
    for (int width = 128; width; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < width)
            part[own] += part[own + width];
    }
    if (own == 0)
        sums[get_group_id(0)] = part[0];
}

kernel void combine(global float *y, global const float *x, float keep, float add)
{
    int i = get_global_id(0);
    y[i] = keep * y[i] + add * x[i];
}

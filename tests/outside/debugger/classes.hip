// Classes, references, bit fields, a template, a lambda and recursion, without HIP's slow headers.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

struct Base {
    int origin;
};

struct Span : Base {
    int length;
    unsigned kind : 3;
    int slope : 5;
    __device__ int end(int extra) const
    {
        int last = origin + length * slope;
        return last + extra;
    }
};

template <typename T> __device__ void order(T &low, T &high)
{
    if (low > high) {
        T spare = low;
        low = high;
        high = spare;
    }
}

__device__ __attribute__((noinline)) int depth(int left, int seen)
{
    int here = seen * 3 + left;
    return left <= 0 ? here : depth(left - 1, here) - here;
}

extern "C" __global__ void classes(int *out, const int *in, int n)
{
    __shared__ int zebra[32], ant[32], buffalo[32];
    int id = __builtin_amdgcn_workitem_id_x(), a = in[id], b = in[7 - id];
    zebra[id] = a + 1;
    ant[id] = a + 2;
    buffalo[id] = a + 3;
    __builtin_amdgcn_s_barrier();
    order(a, b);
    Span span;
    span.origin = a;
    span.length = n;
    span.kind = id;
    span.slope = -id;
    auto scaled = [&](double by) { return by * id + b; };
    double real = scaled(0.25);
    int *where = id & 1 ? &ant[7 - id] : &zebra[7 - id];
    out[id] = span.end(*where) + depth(id % 3, a) + (int)real + buffalo[7 - id] + span.kind;
}

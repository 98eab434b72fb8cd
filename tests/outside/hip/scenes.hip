// What a HIP program may ask of the runtime. The argument names a scene, which prints "right" if
// its results are; tests/outside/hip.py says what else each must show.
#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include <cassert>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
#define OK(call) EXPECT((call) == hipSuccess)

using Words = std::vector<unsigned>;

static void fail(const char *condition, int line)
{
    printf("wrong: line %d: %s\n", line, condition);
    exit(9);
}

static unsigned *allocate(size_t count)
{
    unsigned *words;
    OK(hipMalloc(&words, count * sizeof *words));
    return words;
}

static unsigned *zeros(size_t count)
{
    unsigned *words = allocate(count);
    OK(hipMemset(words, 0, count * sizeof *words));
    return words;
}

static Words download(const unsigned *device, size_t count)
{
    Words words(count);
    OK(hipMemcpy(words.data(), device, count * sizeof *device, hipMemcpyDeviceToHost));
    return words;
}

static Words counting(size_t count, unsigned first)
{
    Words words(count);
    std::iota(words.begin(), words.end(), first);
    return words;
}

__global__ void add_index(unsigned *words)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    words[i] += i;
}

static void registered()
{
    Words words(1000, 5);
    unsigned *mapped;
    OK(hipHostRegister(words.data(), words.size() * 4, 0));
    OK(hipHostGetDevicePointer((void **)&mapped, words.data(), 0));
    add_index<<<10, 100>>>(mapped);
    OK(hipDeviceSynchronize());
    OK(hipHostUnregister(words.data()));
    EXPECT(words == counting(1000, 5));
}

static void pitched()
{
    Words rows = counting(7 * 9, 1), back(7 * 9);
    void *plane;
    size_t pitch;
    OK(hipMallocPitch(&plane, &pitch, 7 * 4, 9));
    EXPECT(pitch > 7 * 4);
    OK(hipMemcpy2D(plane, pitch, rows.data(), 7 * 4, 7 * 4, 9, hipMemcpyHostToDevice));
    OK(hipMemcpy2D(back.data(), 7 * 4, plane, pitch, 7 * 4, 9, hipMemcpyDeviceToHost));
    EXPECT(back == rows);
}

__constant__ unsigned factors[2] = {1, 2};
__device__ unsigned product = 1;
__managed__ unsigned shared_product = 1;

__global__ void multiply()
{
    product *= factors[0];
    shared_product *= factors[1];
}

static void variables()
{
    unsigned others[2] = {3, 5}, result;
    multiply<<<1, 1>>>();
    OK(hipMemcpyToSymbol(HIP_SYMBOL(factors), others, sizeof others));
    multiply<<<1, 1>>>();
    OK(hipMemcpyFromSymbol(&result, HIP_SYMBOL(product), sizeof result));
    EXPECT(result == 3 && shared_product == 10);
}

__global__ void use_heap(unsigned *sums)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, count = 1 + 37 * i;
    volatile unsigned *own = (unsigned *)malloc(count * sizeof *own);
    for (unsigned k = 0; k < count; k++)
        own[k] = k;
    sums[i] = own[count - 1] / 37;
    free((void *)own);
}

static void heap()
{
    unsigned *sums = allocate(32);
    use_heap<<<2, 16>>>(sums);
    EXPECT(download(sums, 32) == counting(32, 0));
}

__global__ void greet()
{
    printf("%s %u\n", "lane", blockIdx.x * blockDim.x + threadIdx.x);
}

static void printing()
{
    greet<<<3, 128>>>();
    OK(hipDeviceSynchronize());
}

__global__ void await(unsigned *flag, unsigned *result)
{
    unsigned seen;
    while (!(seen = __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM)))
        continue;
    *result = seen;
}

__global__ void raise_flag(unsigned *flag)
{
    __hip_atomic_store(flag, 42, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

static void waits_for_host()
{
    unsigned *flag, *result = allocate(1);
    OK(hipHostMalloc(&flag, sizeof *flag, hipHostMallocCoherent));
    *flag = 0;
    await<<<1, 1>>>(flag, result);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    allocate(1);
    __atomic_store_n(flag, 7, __ATOMIC_RELEASE);
    EXPECT(download(result, 1)[0] == 7);
}

static void waits_for_kernel()
{
    unsigned *flag = zeros(1), *result = allocate(1);
    hipStream_t streams[2];
    for (hipStream_t &stream : streams)
        OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(hipDeviceSynchronize());
    await<<<1, 1, 0, streams[0]>>>(flag, result);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    raise_flag<<<1, 1, 0, streams[1]>>>(flag);
    OK(hipDeviceSynchronize());
    EXPECT(download(result, 1)[0] == 42);
}

__global__ void reverse(unsigned *words, bool synchronises)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    unsigned i = grid.thread_rank(), other = words[grid.size() - 1 - i];
    if (synchronises)
        grid.sync();
    words[i] = other + i;
    if (synchronises) {
        grid.sync();
        assert(words[grid.size() - 1 - i] == other + i);
    }
}

static Words reversed(unsigned blocks, unsigned threads, bool synchronises)
{
    unsigned *words = zeros(blocks * threads);
    void *arguments[] = {&words, &synchronises};
    add_index<<<blocks, threads>>>(words);
    OK(hipLaunchCooperativeKernel((void *)reverse, blocks, threads, arguments, 0, nullptr));
    return download(words, blocks * threads);
}

static void largest_grid_sync()
{
    hipDeviceProp_t device;
    int resident;
    OK(hipGetDeviceProperties(&device, 0));
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reverse, 256, 0));
    unsigned blocks = resident * device.multiProcessorCount;
    EXPECT(reversed(blocks, 256, true) == Words(blocks * 256, blocks * 256 - 1));
}

static void grid_sync()
{
    EXPECT(reversed(5, 128, true) == Words(640, 639));
}

static void no_grid_sync()
{
    reversed(5, 128, false);
}

static void elapsed()
{
    unsigned *words = zeros(1 << 16);
    hipEvent_t start, stop;
    float milliseconds;
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    OK(hipEventRecord(start));
    add_index<<<256, 256>>>(words);
    OK(hipEventRecord(stop));
    OK(hipEventSynchronize(stop));
    OK(hipEventElapsedTime(&milliseconds, start, stop));
    printf("took %.1f us\n", milliseconds * 1000);
}

static void overrun()
{
    add_index<<<1, 100>>>(zeros(99)); // and the program ends without waiting for it
}

static void use_after_free()
{
    unsigned *words = zeros(64);
    OK(hipFree(words));
    add_index<<<1, 64>>>(words);
    (void)hipDeviceSynchronize();
}

static void host_pointer()
{
    Words words(64);
    add_index<<<1, 64>>>(words.data());
    (void)hipDeviceSynchronize();
}

// The last word is unwritten, and stays so through a copy within the device.
static void unwritten()
{
    unsigned *words = allocate(64), *copy = zeros(64);
    OK(hipMemset(words, 0, 63 * 4));
    OK(hipMemcpy(copy, words, 64 * 4, hipMemcpyDeviceToDevice));
    add_index<<<1, 64>>>(copy);
    OK(hipDeviceSynchronize());
}

int main(int count, char **words)
{
#define SCENE(name) {#name, name}
    const std::map<std::string, void (*)()> scenes = {
        SCENE(registered),        SCENE(pitched),   SCENE(variables),      SCENE(heap),
        SCENE(printing),          SCENE(elapsed),   SCENE(waits_for_host), SCENE(waits_for_kernel),
        SCENE(largest_grid_sync), SCENE(grid_sync), SCENE(no_grid_sync),   SCENE(overrun),
        SCENE(use_after_free),    SCENE(unwritten), SCENE(host_pointer),
    };
    for (int i = 1; i < count; i++) {
        scenes.at(words[i])();
        printf("right: %s\n", words[i]);
    }
}

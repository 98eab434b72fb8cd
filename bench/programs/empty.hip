// Launches an empty kernel, and with an argument prints the CPU microseconds that each more takes.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <ctime>

__global__ void nothing() {}

int main(int argc, char **)
{
    const int count = argc > 1 ? 5000 : 0;
    std::clock_t begin = 0;
    for (int i = 0; i <= count; i++) {
        nothing<<<1, 1>>>();
        if (hipDeviceSynchronize() != hipSuccess)
            return 1;
        begin = i ? begin : std::clock();
    }
    std::printf("%g\n", count ? (std::clock() - begin) * 1e6 / CLOCKS_PER_SEC / count : 0);
}

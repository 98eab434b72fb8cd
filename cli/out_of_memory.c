#include "cli/out_of_memory.h"

#include "cli/command.h"

#include <alloca.h>
#include <gmp.h>
#include <jansson.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { USUAL_STACK_BYTES = 8 << 20 };

/* Output files have no name until they are complete, so there is nothing to clean up. */
_Noreturn void out_of_memory(void)
{
    flockfile(stderr); /* for good: other threads may run out too */
    fputs("gcnsim: error: out of memory\n", stderr);
    _exit(GCNSIM_ERROR);
}

static void *allocate(size_t size)
{
    return heap_resize(NULL, size, 1);
}

static void *reallocate(void *bytes, size_t old_size UNUSED, size_t size)
{
    return heap_resize(bytes, size, 1);
}

/* A stack that cannot grow is a crash, so under a limit it takes its addresses before the heap. */
static void reserve_stack(void)
{
    struct rlimit addresses, stack;
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur == RLIM_INFINITY ||
        getrlimit(RLIMIT_STACK, &stack) != 0)
        return;
    size_t size = MIN_OF(stack.rlim_cur, (rlim_t)USUAL_STACK_BYTES) / 8 * 5;
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        out_of_memory();
    munmap(room, size);
    *(volatile char *)alloca(size) = 0;
}

void catch_out_of_memory(void)
{
    json_set_alloc_funcs(allocate, free);
    mp_set_memory_functions(allocate, reallocate, NULL);
    reserve_stack();
}

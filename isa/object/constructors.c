/* Init and fini kernels, and the arrays of functions that they call, as a linker joins them. */
#include "isa/object/constructors.h"

#include "isa/object/loader.h"

#include <string.h>

enum { NO_PRIORITY = 65536 };

static const struct {
    uint32_t type;
    const char *start, *end;
} arrays[] = {
    {SHT_INIT_ARRAY, "__init_array_start", "__init_array_end"},
    {SHT_FINI_ARRAY, "__fini_array_start", "__fini_array_end"},
};

static unsigned long priority_of(const Section *section)
{
    const char *suffix = strrchr(section->name, '.');
    char *end;
    unsigned long priority = suffix ? strtoul(suffix + 1, &end, 10) : 0;
    return suffix && suffix[1] && !*end ? priority : NO_PRIORITY;
}

static int by_priority(const void *left, const void *right)
{
    const Section *a = *(const Section *const *)left, *b = *(const Section *const *)right;
    unsigned long first = priority_of(a), second = priority_of(b);
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static bool define_if_wanted(Object *object, const char *name, uint64_t address)
{
    bool wanted = false;
    FOR_EACH(symbol, &object->symbols) {
        if (symbol->section != SECTION_UNDEFINED || !string_equal(symbol->name, name))
            continue;
        symbol->section = SECTION_ABSOLUTE;
        symbol->value = address;
        wanted = true;
    }
    return wanted;
}

static void reserve_array(Loader *loader, size_t which)
{
    Program *program = loader->program;
    JoinedArray array = {0};
    uint64_t size = 0, address = address_after_segments(program);
    FOR_EACH(section, &loader->object->sections) {
        if (section->type != arrays[which].type || !section_is_loaded(section) || !section->size)
            continue;
        VEC_PUSH_IN(loader->arena, &array.parts, section);
        size += section->size;
    }
    bool has_start = define_if_wanted(loader->object, arrays[which].start, address);
    bool has_end = define_if_wanted(loader->object, arrays[which].end, address + size);
    if (!size || !(has_start || has_end))
        return;
    qsort(array.parts.items, array.parts.count, sizeof *array.parts.items, by_priority);
    array.bytes = ARENA_NEW(loader->arena, uint8_t, size);
    VEC_PUSH_IN(loader->arena, &loader->arrays, array);
    VEC_PUSH_IN(
        loader->arena, &program->segments,
        (Segment){
            .name = arrays[which].start, .address = address, .size = size, .bytes = array.bytes});
}

void reserve_function_arrays(Loader *loader)
{
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        reserve_array(loader, i);
}

void fill_function_arrays(Loader *loader)
{
    FOR_EACH(array, &loader->arrays) {
        uint8_t *next = array->bytes;
        FOR_EACH(part, &array->parts) {
            memcpy(next, (*part)->bytes.data, (*part)->size);
            next += (*part)->size;
        }
    }
}

void note_kernel_kind(Loader *loader, const Kernel *kernel, const char *kind)
{
    ProgramDetail *detail = loader->program->detail;
    if (string_equal(kind, "init"))
        VEC_PUSH_IN(loader->arena, &detail->init_kernels, kernel->descriptor_address);
    else if (string_equal(kind, "fini"))
        VEC_PUSH_IN(loader->arena, &detail->fini_kernels, kernel->descriptor_address);
}

KernelKind program_kernel_kind(const Program *program, const Kernel *kernel)
{
    FOR_EACH(address, &program->detail->init_kernels)
        if (*address == kernel->descriptor_address)
            return KERNEL_INIT;
    FOR_EACH(address, &program->detail->fini_kernels)
        if (*address == kernel->descriptor_address)
            return KERNEL_FINI;
    return KERNEL_NORMAL;
}

bool program_has_init_kernel(const Program *program)
{
    return program->detail->init_kernels.count != 0;
}

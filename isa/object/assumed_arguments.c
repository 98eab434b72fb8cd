/* Where a listing's arguments lie, and the hidden ones after them. */
#include "core/layout.h"
#include "core/prototype.h"
#include "isa/object/assumptions.h"
#include "isa/object/loader.h"

#include <inttypes.h>

enum { POINTER_BYTES = 8, NO_OFFSET = INT32_MAX };
enum { GROUP_SIZE_X = 12, GROUP_SIZE_Z = 16, V4_OFFSETS_END = 24, PRINTF_BUFFER = 72 };
enum { PACKET_GROUP_SIZE = 4, PACKET_GRID_SIZE = 12 };

static const HiddenArgument v4_arguments[] = {{HIDDEN_GLOBAL_OFFSET_X, 0, 8},
                                              {HIDDEN_GLOBAL_OFFSET_Y, 8, 8},
                                              {HIDDEN_GLOBAL_OFFSET_Z, 16, 8}};

static const HiddenArgument v5_arguments[] = {
    {HIDDEN_BLOCK_COUNT_X, 0, 4},      {HIDDEN_BLOCK_COUNT_Y, 4, 4},
    {HIDDEN_BLOCK_COUNT_Z, 8, 4},      {HIDDEN_GROUP_SIZE_X, 12, 2},
    {HIDDEN_GROUP_SIZE_Y, 14, 2},      {HIDDEN_GROUP_SIZE_Z, 16, 2},
    {HIDDEN_REMAINDER_X, 18, 2},       {HIDDEN_REMAINDER_Y, 20, 2},
    {HIDDEN_REMAINDER_Z, 22, 2},       {HIDDEN_GLOBAL_OFFSET_X, 40, 8},
    {HIDDEN_GLOBAL_OFFSET_Y, 48, 8},   {HIDDEN_GLOBAL_OFFSET_Z, 56, 8},
    {HIDDEN_GRID_DIMS, 64, 2},         {HIDDEN_HOSTCALL_BUFFER, 80, 8},
    {HIDDEN_DYNAMIC_LDS_SIZE, 120, 4}, {HIDDEN_PRIVATE_BASE, 192, 4},
    {HIDDEN_SHARED_BASE, 196, 4},      {HIDDEN_QUEUE_POINTER, 200, 8}};

/* The first dword from `start` on that is loaded through an SGPR pair for such a use. */
static uint32_t first_use(const Assumptions *assumptions, unsigned base, uint32_t start,
                          unsigned uses)
{
    FOR_EACH(load, &assumptions->reads.loads)
        if (load->base == base && load->offset >= start && load->uses & uses)
            return load->offset;
    return NO_OFFSET;
}

static uint32_t first_argument_use(const Assumptions *assumptions, uint32_t start, unsigned uses)
{
    return first_use(assumptions, assumptions->layouts.items[0].arguments, start,
                     uses | USE_ADDRESS * (uses == USE_VALUE));
}

/* Where the hidden arguments start, going by the first size that is read from `start` on. */
static uint32_t hidden_by_group_size(const Assumptions *assumptions, uint32_t start)
{
    for (uint32_t at = start; (at = first_argument_use(assumptions, at, USE_HALVES)) != NO_OFFSET;
         at += 4) {
        uint32_t field = at % POINTER_BYTES ? GROUP_SIZE_X : GROUP_SIZE_Z;
        if (at >= field + assumptions->pointers_end)
            return at - field;
    }
    return NO_OFFSET;
}

bool reads_hidden_group_size(const Assumptions *assumptions)
{
    uint32_t hidden = hidden_by_group_size(assumptions, 0), before = hidden + GROUP_SIZE_X - 4;
    /* The high half of a pointer is cut to 16 bits too, for a buffer descriptor. */
    return hidden != NO_OFFSET && first_argument_use(assumptions, before, UINT8_MAX) == before + 4;
}

static bool declare_param(const NamedType *named, Param *param)
{
    *param = (Param){.kind = named->kind, .type = named->type};
    param->size = named->kind == PARAM_BUFFER ? POINTER_BYTES
                  : named->kind == PARAM_LDS
                      ? LDS_POINTER_BYTES
                      : layout_value_bytes(named->type, named->count * scalar_size(named->type));
    return named->kind != PARAM_VALUE ||
           (named->type && named->count && !(named->is_struct_vector && named->count == 3));
}

static void declare_params(Arena *arena, Kernel *kernel, Assumptions *assumptions)
{
    Prototype prototype = prototype_of(kernel->signature.name, arena);
    Param *params = ARENA_NEW(arena, Param, prototype.params.count);
    Diag ignored = {0};
    uint64_t end = 0;
    bool is_known = prototype.params.count && prototype.params.count <= LIMIT_UNDESCRIBED_ARGUMENTS;
    for (size_t i = 0; is_known && i < prototype.params.count; i++)
        is_known = declare_param(&prototype.params.items[i], &params[i]) &&
                   layout_append(&params[i], &end, &ignored);
    diag_free(&ignored);
    if (!is_known)
        return;
    kernel->signature.params = params;
    kernel->signature.param_count = prototype.params.count;
    kernel->signature.undescribed_bytes = assumptions->declared_bytes = (uint32_t)end;
}

void assume_arguments(Arena *arena, Kernel *kernel, Assumptions *assumptions)
{
    uint32_t first = first_argument_use(assumptions, 0, USE_ADDRESS);
    /* Without an OS, the description of the grid puts every pointer off its alignment. */
    if (first != NO_OFFSET && first >= MESA_EXPLICIT_OFFSET && first % POINTER_BYTES)
        add_mesa_header(kernel);
    uint32_t sizes = hidden_by_group_size(assumptions, 0);
    for (uint32_t at = first; at != NO_OFFSET;
         at = first_argument_use(assumptions, at + 4, USE_ADDRESS))
        if (sizes == NO_OFFSET || at < sizes + PRINTF_BUFFER)
            assumptions->pointers_end = at + POINTER_BYTES;
    uint32_t hidden = kernel->explicit_offset ? NO_OFFSET : hidden_by_group_size(assumptions, 0);
    kernel->signature.undescribed_bytes =
        hidden != NO_OFFSET
            ? hidden
            : MAX_OF(kernel->signature.undescribed_bytes, assumptions->pointers_end);
    declare_params(arena, kernel, assumptions);
}

static void add_hidden(Arena *arena, Kernel *kernel, const HiddenArgument *arguments, size_t count,
                       uint32_t start)
{
    HiddenArgument *hidden = arena_copy(arena, arguments, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        hidden[i].offset += start;
    kernel->hidden = hidden;
    kernel->hidden_count = count;
}

static uint32_t given_bytes(const Launch *launch)
{
    uint32_t end = 0;
    FOR_EACH(argument, &launch->arguments)
        if (!argument->defaulted)
            end = MAX_OF(end, argument->param.offset + argument->param.size);
    return end;
}

/* A value that lies elsewhere than the name says would be read as another argument. */
static bool check_declared(const Program *program, const Kernel *kernel, const Launch *launch,
                           Diag *diag)
{
    for (size_t i = 0; i < MIN_OF(kernel->signature.param_count, launch->arguments.count); i++) {
        uint32_t declared = kernel->signature.params[i].size,
                 given = launch->arguments.items[i].param.size;
        if (declared != given && kernel->assumptions->is_strict)
            return diag_error_in(diag, program->name,
                                 "argument %zu of %s takes %" PRIu32
                                 " byte%s, but is given %" PRIu32,
                                 i, kernel->signature.name, declared, plural(declared), given);
    }
    return true;
}

/* The argument that holds a byte, or NULL. */
static const Param *param_at(const Launch *launch, uint32_t offset)
{
    FOR_EACH(argument, &launch->arguments)
        if (offset - argument->param.offset < argument->param.size)
            return &argument->param;
    return NULL;
}

/* Arguments that are given with other sizes than the kernel's would each be read as another. */
static bool check_places(const Program *program, const Kernel *kernel, const Launch *launch,
                         Diag *diag)
{
    const Assumptions *assumptions = kernel->assumptions;
    FOR_EACH(load, &assumptions->reads.loads) {
        uint32_t offset = load->offset - kernel->explicit_offset;
        if (!assumptions->is_strict || load->base != assumptions->layouts.items[0].arguments ||
            offset >= given_bytes(launch))
            continue;
        const Param *param = param_at(launch, offset);
        /* A small number will do for a long one, if padding follows it. */
        bool is_high_half = offset % POINTER_BYTES && param_at(launch, offset - 4);
        bool is_padding = load->uses & USE_SURELY && !param && !is_high_half;
        if (is_padding || (load->uses & USE_ADDRESS && param && param->size < POINTER_BYTES))
            return diag_error_in(diag, program->name,
                                 "%s reads %s at byte %" PRIu32
                                 " of its arguments, where those given have %s; give each with its "
                                 "type, as in --arg 3=u64:1, and a struct member by member",
                                 kernel->signature.name, is_padding ? "a value" : "a pointer",
                                 offset, is_padding ? "padding" : "a shorter value");
    }
    return true;
}

static bool check_after_arguments(const Program *program, const Kernel *kernel, uint32_t end,
                                  Diag *diag)
{
    uint32_t read = first_argument_use(kernel->assumptions, (uint32_t)align_up(end, 4), USE_VALUE);
    return read == NO_OFFSET || !kernel->assumptions->is_strict ||
           diag_error_in(diag, program->name,
                         "%s reads byte %" PRIu32
                         " of its arguments, but those given end at byte %" PRIu32
                         "; give the rest, each with its type, as in --arg 3=u64:1",
                         kernel->signature.name, read - kernel->explicit_offset,
                         end - kernel->explicit_offset);
}

bool settle_hidden_arguments(const Program *program, const Launch *launch, Arena *arena,
                             Kernel *kernel, Diag *diag)
{
    const Assumptions *assumptions = kernel->assumptions;
    uint32_t given = given_bytes(launch), declared = assumptions->declared_bytes;
    uint32_t end = MAX_OF(kernel->explicit_offset + given, assumptions->pointers_end);
    if (!check_declared(program, kernel, launch, diag) ||
        !check_places(program, kernel, launch, diag))
        return false;
    if (kernel->explicit_offset || launch->kernarg)
        return !given || declared || check_after_arguments(program, kernel, end, diag);
    uint32_t start = (uint32_t)align_up(declared ? declared : end, POINTER_BYTES);
    uint32_t by_size = declared ? start : hidden_by_group_size(assumptions, given);
    if (by_size == NO_OFFSET && !given)
        return true;
    if (by_size < start && assumptions->is_strict)
        return diag_error_in(diag, program->name,
                             "the arguments given take %" PRIu32
                             " bytes, but %s looks for the hidden ones, which follow "
                             "them, at byte %" PRIu32,
                             given, kernel->signature.name, by_size);
    bool is_v5 = by_size != NO_OFFSET || prototype_of(kernel->signature.name, arena).is_known ||
                 first_argument_use(assumptions, start + V4_OFFSETS_END, USE_VALUE) != NO_OFFSET;
    if (by_size != NO_OFFSET)
        start = by_size;
    if (first_argument_use(assumptions, start + PRINTF_BUFFER, USE_ADDRESS) ==
            start + PRINTF_BUFFER &&
        by_size != NO_OFFSET)
        return diag_error_in(
            diag, program->name,
            "%s calls OpenCL's printf, whose formats are in the metadata; paste that too",
            kernel->signature.name);
    unsigned packet = assumptions->layouts.items[0].packet;
    if (is_v5)
        add_hidden(arena, kernel, v5_arguments, COUNT_OF(v5_arguments), start);
    else if (first_use(assumptions, packet, PACKET_GROUP_SIZE, USE_VALUE) < PACKET_GRID_SIZE)
        add_hidden(arena, kernel, v4_arguments, COUNT_OF(v4_arguments), start);
    else if (first_argument_use(assumptions, (uint32_t)align_up(end, 4), USE_VALUE) == NO_OFFSET)
        add_hidden(arena, kernel, v5_arguments, COUNT_OF(v5_arguments),
                   start); /* for callees that were not followed */
    else
        return check_after_arguments(program, kernel, end, diag);
    return true;
}

bool kernel_may_read_argument(const Kernel *kernel, const Launch *launch, uint32_t offset)
{
    const Assumptions *assumptions = kernel->assumptions;
    if (!assumptions || !assumptions->layouts.count)
        return kernel->abi != ABI_SHADER &&
               !(assumptions && assumptions->facts->origin == LISTING_SHADER &&
                 !(assumptions->reads.sgprs[0] & USE_ADDRESS));
    uint32_t hidden = hidden_by_group_size(assumptions, given_bytes(launch));
    if (hidden == NO_OFFSET && given_bytes(launch))
        hidden = MAX_OF(kernel->explicit_offset + given_bytes(launch), assumptions->pointers_end);
    return first_argument_use(assumptions, kernel->explicit_offset + offset, USE_VALUE) < hidden;
}

void describe_hidden_arguments(const Kernel *settled, Text *out)
{
    if (settled->explicit_offset)
        text_printf(out,
                    "; no OS, so the grid's sizes come first and the arguments from byte %" PRIu32,
                    settled->explicit_offset);
    else if (settled->hidden_count &&
             first_argument_use(settled->assumptions, settled->hidden[0].offset, USE_VALUE) !=
                 NO_OFFSET)
        text_printf(out, "; the hidden arguments of code object %s from byte %" PRIu32,
                    settled->hidden_count == COUNT_OF(v4_arguments) ? "v4" : "v5",
                    settled->hidden[0].offset);
}

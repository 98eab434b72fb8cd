/* Finds the stretches of a block that can be compiled, and keeps their code. */
#include "sim/wave/native/native.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MAPPING_BYTES = 1 << 20, MOST_MAPPINGS = 32 };

static Native *native_new(Engine *engine)
{
    Native *native = HEAP_NEW(Native, 1);
    native->engine = engine;
    rows_open(&native->rows, engine);
    native->workspace =
        mmap(NULL, sizeof(Workspace), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    native->has_stopped = native->workspace == MAP_FAILED;
    native->mapping_used = MAPPING_BYTES;
    return native;
}

void native_free(Native *native)
{
    if (!native)
        return;
    FOR_EACH(mapping, &native->mappings)
        munmap(*mapping, MAPPING_BYTES);
    if (native->workspace != MAP_FAILED)
        munmap(native->workspace, sizeof(Workspace));
    rows_close(&native->rows);
    int_map_free(&native->constants);
    VEC_FREE(&native->mappings);
    VEC_FREE(&native->code);
    VEC_FREE(&native->aside);
    VEC_FREE(&native->detours);
    free(native);
}

HostOperand new_word(Native *native, uint32_t value)
{
    HostOperand place =
        at_offset(R11, offsetof(Workspace, words) + native->word_count * sizeof value);
    place.is_dword = true;
    native->has_stopped |= native->word_count == WORKSPACE_WORDS;
    if (!native->has_stopped)
        native->workspace->words[native->word_count++] = value;
    return place;
}

HostOperand constant_word(Native *native, uint32_t value)
{
    IntValue *offset = int_map_at(&native->constants, value);
    if (!offset->number)
        offset->number = (uint32_t)new_word(native, value).offset;
    HostOperand place = at_offset(R11, offset->number);
    place.is_dword = true;
    return place;
}

void emit_slot_store(Native *native, unsigned width, unsigned reg, unsigned slot)
{
    /* EXEC is always read as a pair, and that would wait for a narrower store. */
    if (!width && slot == SLOT_EXEC && !mask_width(native)) {
        x86_general(&native->code, X86_LOAD, reg, in_register(reg));
        width = WIDE;
    }
    x86_general(&native->code, X86_STORE | width, reg, slot_place(slot));
}

static void align_code(HostCode *code)
{
    enum { ALIGNMENT = 32, TRAP = 0xcc };
    while (code->count % ALIGNMENT)
        x86_byte(code, TRAP);
}

void set_aside(Native *native, size_t jump)
{
    size_t start = native->aside.count;
    for (size_t i = jump; i < native->code.count; i++)
        x86_byte(&native->aside, native->code.items[i]);
    native->code.count = jump;
    VEC_PUSH(&native->detours, (Detour){jump, start, native->aside.count});
}

static void emit_detours(Native *native)
{
    HostCode *code = &native->code;
    FOR_EACH(detour, &native->detours) {
        x86_aim(code, detour->jump, code->count);
        for (size_t i = detour->start; i < detour->end; i++)
            x86_byte(code, native->aside.items[i]);
        x86_aim(code, x86_jump(code, ALWAYS), detour->jump);
    }
    native->detours.count = native->aside.count = 0;
    align_code(code);
}

/* No page is writable while it can be run. NULL if the code cannot be kept. */
static uint8_t *install(Native *native)
{
    size_t bytes = native->code.count;
    if (native->has_stopped || bytes > MAPPING_BYTES)
        return NULL;
    if (native->mapping_used + bytes > MAPPING_BYTES) {
        void *mapping = native->mappings.count == MOST_MAPPINGS
                            ? MAP_FAILED
                            : mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        native->has_stopped = mapping == MAP_FAILED;
        if (native->has_stopped)
            return NULL;
        VEC_PUSH(&native->mappings, mapping);
        native->mapping_used = 0;
    }
    uint8_t *start = VEC_LAST(&native->mappings) + native->mapping_used;
    size_t shared = native->mapping_used % (size_t)sysconf(_SC_PAGESIZE);
    native->mapping_used += bytes;
    native->has_stopped = shared && mprotect(start - shared, shared, PROT_READ | PROT_WRITE);
    if (native->has_stopped)
        return NULL;
    memcpy(start, native->code.items, bytes);
    native->has_stopped = mprotect(start - shared, shared + bytes, PROT_READ | PROT_EXEC) != 0;
    /* Earlier code is on the page that is shared, so the system has allowed this before. */
    if (native->has_stopped && shared)
        out_of_memory();
    return native->has_stopped ? NULL : start;
}

unsigned compile_op(Native *native, const Op *op)
{
    const Meaning *meaning = meaning_of(&native->rows, op);
    if (!meaning)
        return 0;
    const Row *row = meaning->row;
    switch (row->kind) {
    case ROW_VECTOR: return run_add(native, op, meaning);
    case ROW_PAIR: return 2 * run_add(native, op, meaning);
    case ROW_SCALAR: return run_add_mask_move(native, op, row) || compile_scalar(native, op, row);
    default: return compile_branch(native, op, row);
    }
}

/* Returns the first operation that keeps its handler, or `end`. */
static Op *compile_stretch(Native *native, Op *op, const Op *end)
{
    HostCode *code = &native->code;
    native->entry = op;
    run_clear(&native->run);
    x86_constant(code, R11, (uintptr_t)native->workspace);
    for (unsigned taken = 1; taken && op < end; op += taken)
        taken = (selects_element(native, op) ? compile_element_select : compile_op)(native, op);
    if (op < end) {
        run_end(native, op);
        x86_constant(code, RSI, (uintptr_t)op);
        x86_jump_to(code, at_offset(RSI, offsetof(Op, run)));
    }
    return op;
}

unsigned compile_block(Engine *engine, CodeBlock *block)
{
    if (!engine->native)
        engine->native = native_new(engine);
    Native *native = engine->native;
    HostCode *code = &native->code;
    VEC(struct {
        Op *op;
        size_t offset;
    }) entries = {0};
    unsigned compiled = 0;
    native->block = block;
    code->count = 0;
    for (Op *op = block->ops, *end = op + block->count; op < end && !native->has_stopped;) {
        size_t start = code->count;
        Op *next = compile_stretch(native, op, end);
        compiled += (unsigned)(next - op);
        if (next == op) {
            code->count = start;
            next++;
        } else {
            VEC_PUSH(&entries, (__typeof__(*entries.items)){op, start});
        }
        align_code(code);
        op = next;
    }
    emit_detours(native);
    uint8_t *installed = compiled ? install(native) : NULL;
    for (size_t i = 0; installed && i < entries.count; i++)
        entries.items[i].op->run = (Handler *)(uintptr_t)(installed + entries.items[i].offset);
    VEC_FREE(&entries);
    return installed ? compiled : 0;
}

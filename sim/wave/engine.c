#include "sim/wave/engine.h"

/* Compiling an operation costs about what running it a thousand times does. */
enum { HOT_RUNS = 400 };

Engine *engine_new(const Target *target, const Memory *memory, HostPath path)
{
    Engine *engine = HEAP_NEW(Engine, 1);
    engine->target = *target;
    engine->memory = memory;
    engine->path = path;
    engine_compile_after(engine, HOT_RUNS);
    engine->recent_semantics =
        ARENA_NEW(&engine->arena, const struct Semantics *, RECENT_SEMANTICS);
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    native_free(engine->native);
    arena_free(&engine->arena);
    int_map_free(&engine->blocks);
    int_map_free(&engine->insts);
    VEC_FREE(&engine->draft);
    text_free(&engine->fault_text);
    free(engine);
}

bool engine_compile_after(Engine *engine, unsigned runs)
{
    bool compiles = host_path_is_compiled(engine->path);
    engine->hot_runs = compiles ? runs : 0;
    return compiles;
}

unsigned engine_compiled_ops(const Engine *engine)
{
    return engine->compiled_ops;
}

void engine_end_at(Engine *engine, uint64_t pc)
{
    engine->has_end = true;
    engine->end_pc = pc;
}

unsigned engine_vgprs_touched(const Engine *engine)
{
    return engine->vgprs_touched;
}

unsigned engine_agprs_touched(const Engine *engine)
{
    return engine->agprs_touched;
}

const WaveFault *engine_fault(const Engine *engine)
{
    return &engine->fault;
}

const Inst *engine_inst(Engine *engine, uint64_t pc)
{
    const IntValue *known = int_map_find(&engine->insts, pc);
    if (known)
        return known->pointer;
    const Region *region = memory_find(engine->memory, pc);
    if (!region || region->kind != REGION_PROGRAM || pc % 4)
        return NULL;
    uint64_t offset = pc - region->base;
    Inst inst;
    if (!isa_decode(&engine->target, region->bytes + offset, region->size - offset, &inst))
        return NULL;
    Inst *kept = arena_copy(&engine->arena, &inst, sizeof inst);
    int_map_at(&engine->insts, pc)->pointer = kept;
    return kept;
}

static bool block_fits(const CodeBlock *block, const Wave *wave, uint64_t pc)
{
    return block->pc == pc && block->mode == (wave->mode & MODE_TRANSLATED) &&
           block->kind == wave->engine->kind && block->length == wave->engine->length;
}

static Op *run_until_hot(Wave *wave, Op *op)
{
    CodeBlock *block = block_of(op);
    Engine *engine = wave->engine;
    if (++block->runs < engine->hot_runs)
        return block->first_handler(wave, op);
    op->run = block->first_handler;
    engine->compiled_ops += compile_block(engine, block);
    return op->run(wave, op);
}

static __attribute__((noinline)) CodeBlock *find_or_translate(Engine *engine, const Wave *wave,
                                                              uint64_t pc)
{
    IntValue *first = int_map_at(&engine->blocks, pc);
    for (CodeBlock *block = first->pointer; block; block = block->other)
        if (block_fits(block, wave, pc))
            return block;
    CodeBlock *block = translate(engine, pc, wave->mode & MODE_TRANSLATED);
    if (engine->hot_runs && block->kind != BLOCK_STEP) {
        block->first_handler = block->ops[0].run;
        block->ops[0].run = run_until_hot;
    }
    block->other = first->pointer;
    first->pointer = block;
    return block;
}

static inline Op *first_op(Engine *engine, const Wave *wave, uint64_t pc)
{
    CodeBlock **recent = &engine->recent[pc / 4 % RECENT_BLOCKS];
    if (!*recent || !block_fits(*recent, wave, pc))
        *recent = find_or_translate(engine, wave, pc);
    return (*recent)->ops;
}

Op *op_stop(Wave *wave, const Op *op, WaveStatus status, uint64_t next_pc)
{
    wave->steps += op->steps;
    wave->status = status;
    wave->pc = next_pc;
    return NULL;
}

Op *op_jump(Wave *wave, Op *op, uint64_t pc)
{
    Engine *engine = wave->engine;
    if (engine->length)
        return op_stop(wave, op, engine_ends_at(engine, pc) ? WAVE_ENDED : WAVE_READY, pc);
    wave->steps += op->steps;
    if (!op->target || !block_fits(block_of(op->target), wave, pc))
        op->target = first_op(engine, wave, pc);
    return op->target;
}

Op *op_fault(Wave *wave, const Op *op, const char *kind, int lane, const char *format, ...)
{
    Engine *engine = wave->engine;
    va_list arguments;
    va_start(arguments, format);
    text_truncate(&engine->fault_text, 0);
    text_vprintf(&engine->fault_text, format, arguments);
    va_end(arguments);
    engine->fault = (WaveFault){kind, text_string(&engine->fault_text), lane};
    op_stop(wave, op, WAVE_FAULTED, op->pc);
    wave->steps--;
    return NULL;
}

WaveStatus wave_run(Engine *engine, Wave *wave, uint64_t step_limit)
{
    wave->engine = engine;
    engine->kind = wave->unwatched ? BLOCK_LEAN : BLOCK_EXACT;
    engine->step_limit = step_limit;
    engine->length = 0;
    Op *op = first_op(engine, wave, wave->pc);
    while (wave->steps < step_limit) {
        op = op->run(wave, op);
        if (!op)
            return wave->status;
    }
    wave->pc = block_of(op)->pc;
    wave->status = engine_ends_at(engine, wave->pc) ? WAVE_ENDED : WAVE_READY;
    return wave->status;
}

static inline WaveStatus run_one_block(Engine *engine, Wave *wave, BlockKind kind, unsigned length)
{
    wave->engine = engine;
    engine->kind = kind;
    engine->length = length;
    Op *op = first_op(engine, wave, wave->pc);
    op->run(wave, op);
    return wave->status;
}

WaveStatus wave_step(Engine *engine, Wave *wave)
{
    return run_one_block(engine, wave, BLOCK_STEP, 1);
}

WaveStatus wave_run_stretch(Engine *engine, Wave *wave, unsigned length)
{
    return run_one_block(engine, wave, wave->unwatched ? BLOCK_LEAN : BLOCK_EXACT, length);
}

#include "sim/wave/translate.h"

#include "sim/machine/fault.h"
#include "sim/wave/semantics.h"

enum { BLOCK_OPS = 192, BLOCK_INSTS = 256 };

Op *emit(Translator *t, Handler *handler)
{
    VEC_PUSH(&t->engine->draft,
             (Op){.run = handler, .steps = t->steps, .pc = t->pc, .inst = t->inst});
    return &VEC_LAST(&t->engine->draft);
}

static Op *run_fault(Wave *wave, Op *op)
{
    const WaveFault *fault = op->table;
    return op_fault(wave, op, fault->kind, NO_LANE, "%s", fault->message);
}

void emit_fault(Translator *t, const char *kind, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    WaveFault *fault = ARENA_NEW(&t->engine->arena, WaveFault, 1);
    *fault = (WaveFault){kind, arena_string(&t->engine->arena, text_string(&message)), NO_LANE};
    text_free(&message);
    emit(t, run_fault)->table = fault;
    t->closed = true;
}

static bool reads_pixel_order(const Inst *inst)
{
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].code == REG_POPS_EXITING_WAVE_ID)
            return true;
    return false;
}

static void refuse_fetch(Translator *t)
{
    const Region *region = memory_find(t->engine->memory, t->pc);
    if (region && region->kind == REGION_PROGRAM && t->pc % 4 == 0) {
        uint64_t offset = t->pc - region->base;
        uint32_t word = 0;
        memcpy(&word, region->bytes + offset, MIN_OF(sizeof word, region->size - offset));
        Inst inst;
        Problem problem = {0};
        isa_decode_or_explain(t->target, region->bytes + offset, region->size - offset, &inst,
                              &problem);
        emit_fault(t, FAULT_ILLEGAL, "0x%08x is not an instruction of %s: %s", word,
                   t->target->name, problem.message);
        return;
    }
    Text place = {0};
    memory_describe(t->engine->memory, t->pc, &place);
    emit_fault(t, FAULT_ILLEGAL, "the program counter is %s: %s",
               t->pc % 4 ? "misaligned" : "outside the code", text_string(&place));
    text_free(&place);
}

static bool translate_memory(Translator *t)
{
    MemoryPreparer *prepare = find_memory_preparer(t->engine);
    if (prepare(emit(t, NULL), t->target, &t->engine->arena))
        return true;
    t->engine->draft.count--;
    return false;
}

static Op *run_restore_exec_hi(Wave *wave, Op *op)
{
    wave->sgpr[REG_EXEC_HI] = wave->sgpr[SLOT_IDLE_EXEC_HI];
    return op_next(wave, op);
}

static Op *run_set_exec_hi_aside(Wave *wave, Op *op)
{
    wave->sgpr[SLOT_IDLE_EXEC_HI] = wave->sgpr[REG_EXEC_HI];
    wave->sgpr[REG_EXEC_HI] = 0;
    return op_next(wave, op);
}

/* A wave32 has all 64 bits of EXEC in place only while a scalar instruction writes them. */
static bool translate_scalar_unit(Translator *t)
{
    const Operand *dst = &t->inst->dst[0];
    bool widens_exec =
        is_wave32(t) && dst->dwords == 2 && (dst->code == REG_EXEC || isa_is(t->inst, WRITES_EXEC));
    if (widens_exec && isa_flow(t->inst) != FLOW_NEXT)
        return false;
    if (widens_exec)
        emit(t, run_restore_exec_hi);
    bool known = translate_scalar(t) || translate_control(t) || translate_hardware_register(t) ||
                 translate_barrier(t) || translate_scalar_float(t);
    if (widens_exec)
        emit(t, run_set_exec_hi_aside);
    return known;
}

static bool translate_by_format(Translator *t)
{
    Format format = isa_row(t->inst)->format;
    if (format_is_scalar_alu(format))
        return translate_scalar_unit(t);
    if (format != FORMAT_SMEM && t->mode & MODE_VSKIP)
        return true;
    if (!format_is_vector_alu(format))
        return translate_memory(t);
    if (t->mode & MODE_GPR_INDEX && !can_be_indexed(t->inst))
        emit_fault(t, FAULT_UNSUPPORTED, "%s is not supported under GPR indexing",
                   isa_mnemonic(t->target, t->inst->op));
    else if (isa_is_matrix(t->inst))
        translate_matrix(t);
    else
        return translate_crosslane(t) || translate_permlane(t) || translate_dual(t) ||
               translate_scalar_float(t) || translate_vector(t);
    return true;
}

static void note_vgprs_written(Engine *engine, const Inst *inst)
{
    for (unsigned i = 0; i < MAX_DSTS; i++) {
        const Operand *dst = &inst->dst[i];
        unsigned *touched =
            code_is_agpr(dst->code) ? &engine->agprs_touched : &engine->vgprs_touched;
        if (dst->dwords && code_is_vgpr(dst->code))
            *touched = MAX_OF(*touched, (unsigned)dst->code % MAX_VGPRS + dst->dwords);
    }
}

static void translate_inst(Translator *t)
{
    t->steps++;
    t->inst = engine_inst(t->engine, t->pc);
    if (!t->inst) {
        refuse_fetch(t);
        return;
    }
    t->next_pc = t->pc + t->inst->size;
    if (isa_is_graphics(t->inst->op))
        emit_fault(t, FAULT_UNSUPPORTED, "%s is a graphics instruction, which gcnsim does not run",
                   isa_mnemonic(t->target, t->inst->op));
    else if (reads_pixel_order(t->inst))
        emit_fault(t, FAULT_UNSUPPORTED,
                   "src_pops_exiting_wave_id has a value only in a pixel shader");
    else if (translate_by_format(t))
        note_vgprs_written(t->engine, t->inst);
    else
        emit_fault(t, FAULT_UNSUPPORTED, "%s is not supported",
                   isa_mnemonic(t->target, t->inst->op));
}

static Op *run_end_of_code(Wave *wave, Op *op)
{
    return op_stop(wave, op, WAVE_ENDED, op->pc);
}

Op *run_continue(Wave *wave, Op *op)
{
    return op_branch(wave, op);
}

/* A block follows unconditional branches, until it would repeat itself. */
static bool has_room_for(const Translator *t, uint64_t start, bool jumped)
{
    if (t->engine->draft.count >= BLOCK_OPS || t->steps >= BLOCK_INSTS || t->pc == start)
        return false;
    if (jumped)
        FOR_EACH(op, &t->engine->draft)
            if (op->pc == t->pc)
                return false;
    return true;
}

/* Without the bits that the chip lacks or has another use for, and with those that it implies. */
static uint32_t mode_as_obeyed(const Target *target, uint32_t mode)
{
    if (target_has(target, FEATURE_NO_IEEE_MODE))
        mode = (mode & ~(uint32_t)MODE_IEEE) | MODE_DX10_CLAMP;
    if (mode & (MODE_GPR_INDEX | MODE_VSKIP) && !isa_available(target, OP_s_setvskip))
        mode &= ~(uint32_t)(MODE_GPR_INDEX | MODE_VSKIP);
    return mode;
}

CodeBlock *translate(Engine *engine, uint64_t pc, uint32_t mode)
{
    Translator t = {.engine = engine,
                    .target = &engine->target,
                    .kind = engine->kind,
                    .mode = mode_as_obeyed(&engine->target, mode),
                    .pc = pc};
    engine->draft.count = 0;
    for (bool jumped = false; !t.closed; t.pc = t.next_pc) {
        if (engine_ends_at(engine, t.pc)) {
            emit(&t, run_end_of_code);
            break;
        }
        if (engine->length ? t.steps == engine->length : t.steps && !has_room_for(&t, pc, jumped)) {
            emit(&t, run_continue)->src[0] = constant_source(t.pc);
            break;
        }
        translate_inst(&t);
        jumped = t.inst && t.next_pc != t.pc + t.inst->size;
    }
    size_t bytes = engine->draft.count * sizeof(Op);
    CodeBlock *block = arena_array(&engine->arena, 1, sizeof(CodeBlock) + bytes);
    block->pc = pc;
    block->mode = mode;
    block->kind = t.kind;
    block->count = (unsigned)engine->draft.count;
    block->length = engine->length;
    memcpy(block->ops, engine->draft.items, bytes);
    return block;
}

/* Prologues, calls and returns, and the encoding of each instruction. */
#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/waits.h"

enum { XORS_IN_A_SWAP = 3, INDEXES_SOURCE = 1, INDEXES_RESULT = 8, FLAT_SCRATCH_UNIT_SHIFT = 8 };

typedef struct {
    MFunction *function;
    MInst *before;
    uint32_t entry_save_area, call_save_area; /* for the whole-wave registers */
} Expander;

unsigned spare_sgpr_pair(const MFunction *function)
{
    return (unsigned)align_up(function->sgprs, 2);
}

static MInst *put(Expander *e, MInst *inst)
{
    insert_inst(e->function, e->before->block, e->before, inst);
    return inst;
}

static MInst *put_scalar(Expander *e, Opcode op, unsigned dst, Val a, Val b)
{
    return put(e, new_alu(e->function, op, single(physical(dst)), single(a), single(b)));
}

/* Other functions use these registers for their own ends, in lanes that they take to be theirs. */
static void transfer_whole_wave(Expander *e, bool store, uint32_t area)
{
    MFunction *function = e->function;
    if (!function->whole_wave_count || function->whole_wave_first >= function->clobbered_vgprs)
        return;
    const Target *target = function->target;
    Pair saved = as_mask(target, physical_pair(spare_sgpr_pair(function)));
    put(e, new_alu(function, mask_op(target, OP_s_or_saveexec_b64), saved, all_lanes(target),
                   NO_PAIR));
    for (unsigned i = 0; i < function->whole_wave_count; i++) {
        insert_frame_access(function, e->before->block, e->before, store,
                            REG_VGPR + function->whole_wave_first + i, 0, 0);
        /* A far offset goes in a scalar register, since no VGPR is free in all lanes. */
        MInst *access = e->before->previous;
        uint32_t offset = area + 4 * i;
        if (offset <= MAX_BUFFER_OFFSET) {
            access->inst.offset = offset;
            continue;
        }
        Val base = function->role == ROLE_CALLEE ? physical(REG_STACK_POINTER) : constant(0);
        aim_at_scratch(function, access, physical(REG_VCC), NO_VAL);
        insert_inst(function, access->block, access,
                    new_alu(function, OP_s_add_u32, single(physical(REG_VCC)), single(base),
                            single(constant(offset * stack_scale(target)))));
    }
    put(e, new_alu(function, mask_op(target, OP_s_mov_b64), exec_mask(target), saved, NO_PAIR));
}

static void set_up_flat_scratch(Expander *e)
{
    const MFunction *function = e->function;
    unsigned flat = REG_FLAT_SCRATCH, init = function->flat_scratch_init;
    Val wave_offset = physical(function->wave_offset);
    if (target_has(function->target, FEATURE_FLAT_SCRATCH_IS_POINTER)) {
        bool by_setreg = target_has(function->target, FEATURE_FLAT_SCRATCH_HWREG);
        unsigned sum = by_setreg ? init : flat;
        put_scalar(e, OP_s_add_u32, sum, physical(init), wave_offset);
        put_scalar(e, OP_s_addc_u32, sum + 1, physical(init + 1), constant(0));
        for (unsigned i = 0; i < 2 && by_setreg; i++)
            put(e,
                new_alu(e->function, OP_s_setreg_b32, NO_PAIR, single(physical(sum + i)), NO_PAIR))
                ->inst.imm = (int32_t)hwreg_pack((Hwreg){HWREG_FLAT_SCR_LO + i, 0, 32});
    } else {
        put_scalar(e, OP_s_mov_b32, flat, physical(init + 1), NO_VAL);
        put_scalar(e, OP_s_add_u32, init, physical(init), wave_offset);
        put_scalar(e, OP_s_lshr_b32, flat + 1, physical(init), constant(FLAT_SCRATCH_UNIT_SHIFT));
    }
}

static void set_up_scratch(Expander *e)
{
    unsigned base = REG_SCRATCH_DESCRIPTOR;
    if (e->function->uses_flat_scratch)
        set_up_flat_scratch(e);
    put_scalar(e, OP_s_add_u32, base, physical(base), physical(e->function->wave_offset));
    put_scalar(e, OP_s_addc_u32, base + 1, physical(base + 1), constant(0));
}

/* Stores are among what is waited for, as a release here would not know of them. */
static void await_caller(Expander *e)
{
    Inst waits[COUNTER_KINDS];
    unsigned count = wait_instructions(e->function->target, (Waitcnt){{0}}, waits);
    for (unsigned i = 0; i < count; i++)
        insert_finished(e->function, e->before->block, e->before, &waits[i]);
}

static void expand_entry(Expander *e)
{
    MFunction *function = e->function;
    if (function->role == ROLE_CALLEE) {
        await_caller(e);
        transfer_whole_wave(e, true, e->entry_save_area);
    } else if (function->uses_scratch) {
        if (has_scratch_descriptor(function->target))
            set_up_scratch(e);
        if (function->makes_calls || function->stack_grows)
            put_scalar(e, OP_s_mov_b32, REG_STACK_POINTER,
                       constant(function->frame_bytes * stack_scale(e->function->target)), NO_VAL);
    }
    if (function->uses_lds && target_has(function->target, FEATURE_LDS_LIMIT_IN_M0))
        put_scalar(e, OP_s_mov_b32, REG_M0, constant(UINT32_MAX), NO_VAL);
}

/* Moves the stack pointer past this function's frame, or back. A kernel's is past it already. */
static void pass_frame(Expander *e, Opcode op)
{
    const MFunction *function = e->function;
    Val stack = physical(REG_STACK_POINTER), top = physical(REG_STACK_TOP);
    for (unsigned step = 0; function->stack_grows && step < XORS_IN_A_SWAP; step++)
        put_scalar(e, OP_s_xor_b32, step % 2 ? REG_STACK_TOP : REG_STACK_POINTER, stack, top);
    if (!function->stack_grows && function->role == ROLE_CALLEE)
        put_scalar(e, op, REG_STACK_POINTER, stack,
                   constant(function->frame_bytes * stack_scale(e->function->target)));
}

static void expand_call(Expander *e)
{
    MFunction *function = e->function;
    transfer_whole_wave(e, true, e->call_save_area);
    pass_frame(e, OP_s_add_u32);
    put(e, new_soft_wait(function));
    put(e, new_alu(function, OP_s_swappc_b64, physical_pair(REG_RETURN_ADDRESS),
                   physical_pair(e->before->inst.src[2].code), NO_PAIR));
    pass_frame(e, OP_s_sub_u32);
    transfer_whole_wave(e, false, e->call_save_area);
}

static void expand_return(Expander *e)
{
    MFunction *function = e->function;
    /* A shader with results runs on into code that the driver adds. */
    bool has_results = e->before->src[0].count || e->before->src[1].count;
    if (function->role != ROLE_CALLEE && !has_results) {
        put(e, new_inst(function, OP_s_endpgm));
        return;
    }
    if (function->role == ROLE_CALLEE)
        transfer_whole_wave(e, false, e->entry_save_area);
    put(e, new_soft_wait(function));
    if (function->role == ROLE_CALLEE)
        put(e,
            new_alu(function, OP_s_setpc_b64, NO_PAIR, physical_pair(REG_RETURN_ADDRESS), NO_PAIR));
}

static void expand_open_stack(Expander *e)
{
    uint32_t frame = e->function->role == ROLE_CALLEE ? e->function->frame_bytes : 0;
    put_scalar(e, OP_s_add_u32, REG_STACK_TOP, physical(REG_STACK_POINTER),
               constant(frame * stack_scale(e->function->target)));
}

static void expand_indexed(Expander *e)
{
    MFunction *function = e->function;
    const Inst *inst = &e->before->inst;
    bool writes = e->before->kind == M_WRITE_INDEXED;
    Opcode relative = writes ? OP_v_movreld_b32 : OP_v_movrels_b32;
    bool through_m0 = isa_available(function->target, relative);
    Val index = physical(inst->src[1].code), from = physical(inst->src[writes ? 2 : 0].code);
    if (through_m0)
        put_scalar(e, OP_s_mov_b32, REG_M0, index, NO_VAL);
    else
        put(e, new_alu(function, OP_s_set_gpr_idx_on, NO_PAIR, single(index), NO_PAIR))->inst.imm =
            writes ? INDEXES_RESULT : INDEXES_SOURCE;
    MInst *move =
        put_scalar(e, through_m0 ? relative : OP_v_mov_b32, inst->dst[0].code, from, NO_VAL);
    move->span = (uint8_t)e->before->src[0].count;
    move->flags = writes ? M_TIED : 0;
    if (!through_m0)
        put(e, new_inst(function, OP_s_set_gpr_idx_off));
    else if (target_has(function->target, FEATURE_LDS_LIMIT_IN_M0) &&
             (function->uses_lds || function->makes_calls || function->role == ROLE_CALLEE))
        put_scalar(e, OP_s_mov_b32, REG_M0, constant(UINT32_MAX), NO_VAL);
}

/* The addends depend on what later passes put after s_getpc_b64, and are left to the output. */
static void expand_address(Expander *e)
{
    MFunction *function = e->function;
    const MInst *inst = e->before;
    const char *kind = inst->flags & M_THROUGH_GOT ? "gotpcrel32" : "rel32";
    unsigned dst = inst->inst.dst[0].code;
    put(e, new_alu(function, OP_s_getpc_b64, physical_pair(dst), NO_PAIR, NO_PAIR));
    if (target_has(function->target, FEATURE_GETPC_ZERO_EXTENDS))
        put_scalar(e, OP_s_sext_i32_i16, dst + 1, physical(dst + 1), NO_VAL);
    put_scalar(e, OP_s_add_u32, dst, physical(dst), physical(CODE_LITERAL))->symbol =
        arena_printf(&function->arena, "%s@%s@lo", inst->symbol, kind);
    put_scalar(e, OP_s_addc_u32, dst + 1, physical(dst + 1), physical(CODE_LITERAL))->symbol =
        arena_printf(&function->arena, "%s@%s@hi", inst->symbol, kind);
}

static void set_code(const MFunction *function, Operand *operand, Vals parts)
{
    if (parts.count && parts.at[0].kind == VAL_REGISTER)
        operand->code = (uint16_t)parts.at[0].number;
    if (parts.count && parts.at[0].kind == VAL_WHOLE_WAVE)
        operand->code = (uint16_t)(REG_VGPR + function->whole_wave_first + parts.at[0].number);
}

static void set_codes(const MFunction *function, MInst *inst)
{
    for (unsigned i = 0; i < MAX_DSTS; i++)
        set_code(function, &inst->inst.dst[i], inst->dst[i]);
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        Operand *operand = &inst->inst.src[i];
        set_code(function, operand, inst->src[i]);
        if (!inst->src[i].count || is_kept_source(inst, i)) {
            *operand = (Operand){0};
        } else if (is_constant(inst->src[i].at[0])) {
            bool forced =
                isa_accepts(function->target, &inst->inst, MAX_DSTS + (int)i) == ACCEPTS_LITERAL;
            bool half = operand->type == TYPE_B16 || operand->type == TYPE_F16;
            operand->code = forced ? CODE_LITERAL : inline_code(function->target, inst, i);
            if (operand->code == CODE_LITERAL)
                inst->inst.literal = inst->src[i].at[0].number & (half ? UINT16_MAX : UINT32_MAX);
        }
    }
}

static bool try_form(const Target *target, MInst *inst, Form form)
{
    inst->inst.form = form;
    isa_complete(target, &inst->inst);
    return isa_check(target, &inst->inst, NULL);
}

static bool try_short_form(const Target *target, MInst *inst)
{
    return try_form(target, inst, FORM_PLAIN) ||
           (commute(target, inst) && try_form(target, inst, FORM_PLAIN));
}

/* A multiply-add onto its own result has a short form under another name. */
static bool try_accumulating(const Target *target, MInst *inst)
{
    Opcode op = is_op(inst, OP_v_mad_f32) ? OP_v_mac_f32 : OP_v_fmac_f32;
    if (!(is_op(inst, OP_v_mad_f32) || is_op(inst, OP_v_fma_f32)) || !isa_available(target, op) ||
        inst->inst.src[2].code != inst->inst.dst[0].code || inst->inst.src[2].neg ||
        inst->inst.src[2].abs)
        return false;
    MInst trial = *inst;
    trial.inst.op = op;
    if (!try_short_form(target, &trial))
        return false;
    *inst = trial;
    return true;
}

bool choose_encoding(const MFunction *function, MInst *inst, Problem *problem)
{
    const Target *target = function->target;
    set_codes(function, inst);
    if (is_valu(inst) && inst->inst.form != FORM_DPP) {
        MInst original = *inst;
        if (try_accumulating(target, inst) || try_short_form(target, inst))
            return true;
        *inst = original;
        inst->inst.form = isa_has_form(target, inst->inst.op, FORM_E64) ? FORM_E64 : FORM_PLAIN;
    }
    isa_complete(target, &inst->inst);
    return isa_check(target, &inst->inst, problem);
}

void finish_inst(MFunction *function, MInst *inst)
{
    Problem problem;
    if (!choose_encoding(function, inst, &problem))
        machine_fail(function, LOWER_INTERNAL_ERROR, inst->loc, "%s: %s",
                     isa_row(&inst->inst)->name, problem.message);
}

static uint32_t reserve_save_area(MFunction *function, bool needed)
{
    uint32_t area = function->frame_bytes;
    function->frame_bytes += needed ? 4 * function->whole_wave_count : 0;
    return area;
}

void finish_instructions(MFunction *function)
{
    Expander e = {.function = function};
    e.entry_save_area = reserve_save_area(function, function->role == ROLE_CALLEE);
    e.call_save_area = reserve_save_area(function, function->makes_calls);
    if (function->makes_calls || function->stack_grows)
        function->frame_bytes = (uint32_t)align_up(function->frame_bytes, function->frame_align);
    function->uses_scratch |= function->makes_calls || function->frame_bytes;
    if (function->frame_bytes > LIMIT_FRAME_BYTES)
        machine_fail(function, LOWER_UNSUPPORTED, NO_LOC, "a frame of more than %d bytes",
                     LIMIT_FRAME_BYTES);
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block) {
            e.before = inst;
            switch (inst->kind) {
            case M_ENTRY: expand_entry(&e); break;
            case M_CALL: expand_call(&e); break;
            case M_RETURN: expand_return(&e); break;
            case M_ADDRESS: expand_address(&e); break;
            case M_READ_INDEXED:
            case M_WRITE_INDEXED: expand_indexed(&e); break;
            case M_OPEN_STACK: expand_open_stack(&e); break;
            default: continue;
            }
            remove_inst(inst);
        }
        FOR_EACH_MINST(inst, block)
            finish_inst(function, inst);
    }
}

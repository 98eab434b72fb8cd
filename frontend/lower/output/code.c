#include "frontend/lower/machine/passes.h"
#include "frontend/lower/output/output.h"
#include "isa/effects.h"

#include <string.h>

enum {
    KERNEL_CODE_ALIGN = 256,
    BRANCH_REACH = INT16_MAX * 4,
    LONG_BRANCH_BYTES = 36, /* at most, with the short branch around it */
    LONG_JUMP_BYTES = 24,
    WAITS_FOR_SCALAR_WRITES = 0xfffe, /* depctr_sa_sdst(0) */
    CODE_END_ALIGN_LOG2 = 7,
    CODE_END_DWORDS = 96,
};

typedef struct {
    const Compilation *compilation;
    const MFunction *machine;
    uint32_t id; /* sets the labels of this function apart */
    Text *out;
    Resources resources;
    uint64_t *offsets; /* of each block, if every branch were long */
    uint32_t long_branches;
    uint32_t after_getpc; /* in the count of code_bytes */
    Loc loc;
} Writer;

void write_symbol_start(const Compilation *compilation, const IrGlobal *global, uint64_t align,
                        Text *out)
{
    const char *symbol = compilation->symbols[global->id];
    /* Our code reaches symbols directly, so no other object may take their place. */
    bool weak = global->linkage && starts_with(global->linkage, "weak");
    if (!ir_is_local(global))
        text_printf(out, "\t.protected %s\n\t.%s %s\n", symbol, weak ? "weak" : "globl", symbol);
    text_printf(out, "\t.p2align %d\n\t.type %s,@%s\n%s:\n", __builtin_ctzll(align), symbol,
                global->function ? "function" : "object", symbol);
}

static void note_registers(Writer *w, const RegRange *ranges, unsigned count)
{
    Resources *resources = &w->resources;
    for (unsigned i = 0; i < count; i++) {
        unsigned end = ranges[i].first + ranges[i].count;
        if (code_is_agpr(ranges[i].first))
            resources->agprs = MAX_OF(resources->agprs, end - REG_AGPR);
        else if (code_is_vgpr(ranges[i].first))
            resources->vgprs = MAX_OF(resources->vgprs, end - REG_VGPR);
        else if (ranges[i].first < target_sgprs(w->machine->target))
            resources->sgprs = MAX_OF(resources->sgprs, end);
        resources->vcc |= ranges_overlap(ranges[i], (RegRange){REG_VCC, 2, 0});
    }
}

/* gfx90a misreads the count of a 64-bit shift in the last register that the wave has. */
static void note_shift_count(Writer *w, const Inst *inst)
{
    if (target_has(w->machine->target, FEATURE_SHIFT64_HIGH_REG_BUG) &&
        (inst->op == OP_v_lshlrev_b64 || inst->op == OP_v_lshrrev_b64 ||
         inst->op == OP_v_ashrrev_i64) &&
        code_is_vgpr(inst->src[0].code))
        note_registers(w, &(RegRange){inst->src[0].code, 2, 0}, 1);
}

static void write_loc(Writer *w, Loc loc)
{
    if (!w->compilation->options->line_directives || !loc.file ||
        (w->loc.file && w->loc.offset == loc.offset))
        return;
    w->loc = loc;
    text_printf(w->out, "\t.loc 1 %u %u\n", loc_line(loc), loc_column(loc));
}

/* The symbol counts from the literal, and the sum from the end of s_getpc_b64. */
static void print_relative(Writer *w, const MInst *inst)
{
    const Target *target = w->machine->target;
    Text symbol = {0};
    text_printf(&symbol, "%s+%u", inst->symbol,
                w->resources.code_bytes + isa_literal_offset(target, &inst->inst) - w->after_getpc);
    isa_print_symbolic(target, &inst->inst, text_string(&symbol), w->out);
    text_free(&symbol);
}

static void write_inst(Writer *w, const MInst *inst)
{
    const Target *target = w->machine->target;
    Effects effects;
    isa_effects(target, &inst->inst, &effects);
    note_registers(w, effects.reads, effects.read_count);
    note_registers(w, effects.writes, effects.write_count);
    note_shift_count(w, &inst->inst);
    write_loc(w, inst->loc);
    text_add_char(w->out, '\t');
    if (inst->symbol)
        print_relative(w, inst);
    else
        isa_print(target, &inst->inst, w->out);
    text_add_char(w->out, '\n');
    w->resources.code_bytes += inst->inst.size;
    if (is_op(inst, OP_s_getpc_b64))
        w->after_getpc = w->resources.code_bytes;
}

static Opcode opposite_branch(Opcode op)
{
    return op == OP_s_cbranch_scc1    ? OP_s_cbranch_scc0
           : op == OP_s_cbranch_scc0  ? OP_s_cbranch_scc1
           : op == OP_s_cbranch_execz ? OP_s_cbranch_execnz
                                      : OP_s_cbranch_execz;
}

/* The passes that look for hazards do not see a long branch. */
static void await_scalar_writes(Writer *w)
{
    const Target *target = w->machine->target;
    if (!target_has(target, FEATURE_VALU_READ_SGPR_HAZARD))
        return;
    MInst wait = {.inst = isa_make(OP_s_waitcnt_depctr, FORM_PLAIN)};
    wait.inst.imm = WAITS_FOR_SCALAR_WRITES;
    isa_complete(target, &wait.inst);
    write_inst(w, &wait);
}

static void write_long_branch(Writer *w, Opcode op, const MBlock *to)
{
    unsigned low = spare_sgpr_pair(w->machine), high = low + 1;
    uint32_t id = w->id, n = w->long_branches++;
    if (op != OP_s_branch)
        text_printf(w->out, "\t%s .Lpast%u_%u\n", isa_rows[opposite_branch(op)].name, id, n);
    text_printf(w->out, "\ts_getpc_b64 s[%u:%u]\n.Lfrom%u_%u:\n", low, high, id, n);
    await_scalar_writes(w);
    text_printf(w->out, "\ts_add_u32 s%u, s%u, (.LBB%u_%u-.Lfrom%u_%u)&4294967295\n", low, low, id,
                to->index, id, n);
    text_printf(w->out, "\ts_addc_u32 s%u, s%u, (.LBB%u_%u-.Lfrom%u_%u)>>32\n", high, high, id,
                to->index, id, n);
    await_scalar_writes(w);
    text_printf(w->out, "\ts_setpc_b64 s[%u:%u]\n.Lpast%u_%u:\n", low, high, id, n);
    w->resources.sgprs = MAX_OF(w->resources.sgprs, high + 1);
    w->resources.code_bytes += LONG_JUMP_BYTES + (op == OP_s_branch ? 0 : 4);
}

static void write_branch(Writer *w, const MBlock *from, Opcode op, const MBlock *to)
{
    uint64_t here = w->offsets[from->index + 1], there = w->offsets[to->index];
    write_loc(w, from->branch_loc);
    if (MAX_OF(here, there) - MIN_OF(here, there) + 2 * LONG_BRANCH_BYTES > BRANCH_REACH) {
        write_long_branch(w, op, to);
        return;
    }
    text_printf(w->out, "\t%s .LBB%u_%u\n", isa_rows[op].name, w->id, to->index);
    w->resources.code_bytes += 4;
}

static bool falls_into(const MBlock *block, const MBlock *next)
{
    return next->index == block->index + 1;
}

static void write_block_end(Writer *w, const MBlock *block)
{
    if (block->branch == BRANCH_NONE)
        return;
    const MBlock *last = block->succs[0];
    if (block->branch == BRANCH_SCALAR) {
        bool reversed = falls_into(block, block->succs[0]);
        write_branch(w, block, reversed ? opposite_branch(block->branch_op) : block->branch_op,
                     block->succs[reversed]);
        last = block->succs[!reversed];
    }
    if (!falls_into(block, last))
        write_branch(w, block, OP_s_branch, last);
}

Resources write_function(const Compilation *compilation, const IrFunction *function,
                         const MFunction *machine, Text *out)
{
    size_t count = machine->blocks.count;
    Writer w = {compilation,
                machine,
                function->global->id,
                out,
                .resources = {.sgprs = machine->role == ROLE_KERNEL ? machine->wave_offset + 1 : 0,
                              .vgprs = MAX_OF(machine->vgprs, 1),
                              .sgpr_spills = machine->sgpr_spills,
                              .vgpr_spills = machine->vgpr_spills,
                              .scratch_bytes = machine->frame_bytes,
                              .scratch = machine->uses_scratch,
                              .flat_scratch = machine->uses_flat_scratch,
                              .calls = machine->makes_calls,
                              .unbounded_stack = machine->stack_grows},
                .offsets = HEAP_NEW(uint64_t, count + 1)};
    bool *labelled = HEAP_NEW(bool, count);
    FOR_EACH_MBLOCK(block, machine) {
        uint64_t end = w.offsets[block->index] + block->succ_count * LONG_BRANCH_BYTES;
        FOR_EACH_MINST(inst, block)
            end += inst->inst.size;
        w.offsets[block->index + 1] = end;
        for (uint32_t i = 0; i < block->succ_count; i++)
            labelled[block->succs[i]->index] |= !falls_into(block, block->succs[i]);
    }
    text_add(out, "\n\t.text\n");
    write_symbol_start(compilation, function->global,
                       machine->role == ROLE_CALLEE ? 4 : KERNEL_CODE_ALIGN, out);
    FOR_EACH_MBLOCK(block, machine) {
        if (labelled[block->index])
            text_printf(out, ".LBB%u_%u:\n", w.id, block->index);
        FOR_EACH_MINST(inst, block)
            write_inst(&w, inst);
        write_block_end(&w, block);
    }
    const char *symbol = compilation->symbols[w.id];
    const char *label = machine->role == ROLE_CALLEE ? OWN_CALLEE_LABEL : ".Lend";
    text_printf(out, "%s%u:\n\t.size %s, %s%u-%s\n", label, w.id, symbol, label, w.id, symbol);
    text_printf(out, "; %u bytes of code, %u SGPRs, %u VGPRs, %u bytes of scratch\n",
                w.resources.code_bytes, w.resources.sgprs, w.resources.vgprs,
                w.resources.scratch_bytes);
    free(labelled);
    free(w.offsets);
    return w.resources;
}

/* RDNA fetches instructions ahead, and must find code there. */
void write_code_end(const Target *target, Text *out)
{
    if (!isa_available(target, OP_s_code_end))
        return;
    Inst end = isa_make(OP_s_code_end, FORM_PLAIN);
    uint8_t bytes[MAX_INST_BYTES];
    uint32_t word;
    isa_complete(target, &end);
    isa_encode(target, &end, bytes);
    memcpy(&word, bytes, sizeof word);
    text_printf(out, "\n\t.text\n\t.p2alignl %d, 0x%x\n\t.fill %d, 4, 0x%x\n", CODE_END_ALIGN_LOG2,
                word, CODE_END_DWORDS, word);
}

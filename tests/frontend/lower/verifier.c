/* Plants a fault in the machine code of verifier.ll after one pass, and expects it to be named. */
#include "frontend/lower/lower.h"
#include "frontend/lower/machine/machine.h"
#include "tests/frontend/ir/sample.h"
#include "tests/support/fixture.h"

static MInst *find(MFunction *f, MKind kind, Opcode op)
{
    FOR_EACH_MBLOCK(block, f)
        FOR_EACH_MINST(inst, block)
            if (inst->kind == kind && (kind != M_REAL || inst->inst.op == op))
                return inst;
    ck_abort_msg("there is nothing to plant the fault in");
    return NULL;
}

#define REAL(name) find(f, M_REAL, OP_##name)
#define PSEUDO(kind) find(f, kind, OP_COUNT)
#define FAULT(name) static void name(MFunction *f)

static MBlock *divergent_block(MFunction *f)
{
    return REAL(v_mul_lo_u32)->block->preds.items[0];
}

static MInst *vector_phi(MFunction *f)
{
    return REAL(s_add_i32)->block->first;
}

static void set_source(MFunction *f, MInst *inst, unsigned source, Val value)
{
    inst->src[source] = vals_of(f, single(value));
}

static void move_before(MFunction *f, MInst *inst, MInst *before)
{
    remove_inst(inst);
    insert_inst(f, before->block, before, inst);
}

static void write_nine(MFunction *f, MBlock *block, MInst *before, Val to)
{
    Opcode op = to.kind == VAL_VGPR || code_is_vgpr(to.number) ? OP_v_mov_b32 : OP_s_mov_b32;
    insert_inst(f, block, before, new_alu(f, op, single(to), single(constant(9)), NO_PAIR));
}

static void overwrite_source(MFunction *f, MInst *reader, unsigned source)
{
    write_nine(f, reader->block, reader, physical(reader->inst.src[source].code));
}

/* clang-format off */

/* Blocks */
FAULT(misnumber_block) { f->blocks.items[1]->index = 5; }
FAULT(drop_successor) { divergent_block(f)->succ_count = 1; }
FAULT(drop_predecessor) { f->blocks.items[1]->preds.count--; }
FAULT(redirect_edge) { f->blocks.items[0]->succs[0] = f->blocks.items[2]; }
FAULT(shorten_loop) { f->blocks.items[1]->region_end--; }
FAULT(break_list) { REAL(v_sub_u32)->previous = NULL; }
FAULT(drop_return) { remove_inst(PSEUDO(M_RETURN)); }
FAULT(return_early) { move_before(f, PSEUDO(M_RETURN), REAL(v_sub_u32)); }
FAULT(delay_phi) { move_before(f, vector_phi(f), REAL(s_add_i32)->next); }
FAULT(read_scc_first) { move_before(f, REAL(s_cselect_b32), f->blocks.items[0]->first); }
FAULT(branch_on_vgprs) { divergent_block(f)->branch_mask.lo.kind = VAL_VGPR; }
FAULT(keep_divergent_branch) { REAL(s_add_i32)->block->branch = BRANCH_LANES; }
FAULT(keep_pseudo) { REAL(v_sub_u32)->kind = M_ADDRESS; }
/* The fork leads to the join directly, and to its other arm through the split block. */
FAULT(skip_split_block)
{
    MBlock *fork = divergent_block(f), *arm = fork->succs[0], *split = fork->succs[1];
    MBlock *join = split->succs[0];
    fork->succs[0] = split;
    fork->succs[1] = join;
    join->preds.items[0] = fork;
    split->succs[0] = arm;
    arm->preds.items[0] = split;
}
FAULT(drop_compare)
{
    remove_inst(REAL(s_add_i32)->next);
    move_before(f, REAL(s_add_i32), REAL(v_sub_u32));
}
FAULT(branch_on_nothing) { REAL(s_add_i32)->block->branch_op = OP_s_nop; }
FAULT(branch_within)
{
    MInst *sub = REAL(v_sub_u32);
    insert_inst(f, sub->block, sub, new_inst(f, OP_s_branch));
}
FAULT(delay_entry) { move_before(f, PSEUDO(M_ENTRY), REAL(v_sub_u32)); }

/* Operands */
FAULT(drop_source) { REAL(v_sub_u32)->src[1].count = 0; }
FAULT(narrow_address) { REAL(s_load_dwordx4)->src[SRC_BASE].count = 1; }
FAULT(use_other_chip) { change_op(REAL(v_sub_u32), OP_v_min_legacy_f32); }
FAULT(scalar_result) { REAL(v_sub_u32)->dst[0].at[0].kind = VAL_SGPR; }
FAULT(vector_source) { set_source(f, REAL(s_add_i32), 0, vector_phi(f)->dst[0].at[0]); }
FAULT(keep_condition) { set_source(f, REAL(v_sub_u32), 0, (Val){VAL_CONDITION, 0}); }
FAULT(shorten_phi) { vector_phi(f)->src[0].count--; }
FAULT(mix_phi) { vector_phi(f)->src[0].at[0] = REAL(s_cselect_b32)->dst[0].at[0]; }
FAULT(crowd_constant_bus)
{
    set_source(f, REAL(v_mul_lo_u32), 0, REAL(s_cselect_b32)->dst[0].at[0]);
}
FAULT(literal_in_vop3) { set_source(f, REAL(v_mul_lo_u32), 1, constant(1000)); }
FAULT(two_literals) { set_source(f, REAL(s_cselect_b32), 0, constant(1000)); }
FAULT(mix_tuple) { REAL(s_load_dwordx4)->src[SRC_BASE].at[1] = constant(0); }
FAULT(stray_whole_wave_register) { f->whole_wave_count = 0; }
FAULT(ordinary_whole_wave_result)
{
    MInst *last = f->whole_wave_work.items[0].last;
    write_nine(f, last->block, last, new_temp(f, VAL_VGPR));
}
FAULT(vgpr_for_scalar_unit) { REAL(s_cselect_b32)->inst.src[0].code = REG_VGPR; }
FAULT(wrong_size) { REAL(v_mul_lo_u32)->inst.size = 4; }
FAULT(wide_literal)
{
    MInst *sub = REAL(v_sub_u32);
    insert_inst(f, sub->block, sub,
                new_alu(f, OP_s_mov_b64, exec_mask(f->target), constant_pair(UINT64_C(1) << 40), NO_PAIR));
}
FAULT(scatter_registers)
{
    Vals base = REAL(s_load_dwordx4)->src[SRC_BASE];
    base.at[0] = physical(4);
    base.at[1] = physical(6);
}
FAULT(scalar_argument) { PSEUDO(M_CALL)->src[1].at[0] = REAL(s_cselect_b32)->dst[0].at[0]; }
FAULT(tie_to_nothing)
{
    REAL(v_sub_u32)->flags |= M_TIED;
    REAL(v_sub_u32)->tied = 2;
}
FAULT(keep_vector_phi)
{
    MBlock *header = f->blocks.items[1];
    insert_inst(f, header, header->first, new_phi(f, new_temp(f, VAL_VGPR), 2));
}

/* SSA */
FAULT(drop_definition) { remove_inst(REAL(v_sub_u32)); }
FAULT(define_twice) { REAL(v_sub_u32)->dst[0] = REAL(v_mul_lo_u32)->dst[0]; }
FAULT(misrecord_definition) { f->temps.items[REAL(v_sub_u32)->dst[0].at[0].number].def = NULL; }
FAULT(use_from_one_arm) { REAL(v_sub_u32)->src[0] = REAL(v_mul_lo_u32)->dst[0]; }
FAULT(phi_from_other_arm)
{
    Val *from = vector_phi(f)->src[0].at;
    from[0] = from[1] = REAL(v_mul_lo_u32)->dst[0].at[0];
}
FAULT(use_outside_loop) { REAL(v_sub_u32)->src[0] = vector_phi(f)->dst[0]; }
FAULT(use_in_other_bank) { REAL(v_sub_u32)->src[0].at[0].kind = VAL_SGPR; }

/* Allocation */
FAULT(uncounted_vgpr) { REAL(v_sub_u32)->inst.dst[0].code = REG_VGPR + 200; }
FAULT(misalign_tuple) { REAL(s_load_dwordx4)->inst.dst[0].code++; }
FAULT(take_stack_pointer) { REAL(s_cselect_b32)->inst.dst[0].code = REG_STACK_POINTER; }
FAULT(untie_result)
{
    REAL(v_sub_u32)->flags |= M_TIED;
    REAL(v_sub_u32)->tied = 1;
}
FAULT(clobber_early)
{
    MInst *sub = REAL(v_sub_u32);
    sub->flags |= M_EARLY_CLOBBER;
    sub->inst.dst[0].code = sub->inst.src[0].code;
}
FAULT(share_vgpr)
{
    REAL(v_mul_lo_u32)->inst.dst[0].code = REAL(global_load_dword)->inst.dst[0].code;
}
FAULT(overwrite_vgpr) { overwrite_source(f, REAL(v_sub_u32), 0); }
FAULT(overwrite_sgpr) { overwrite_source(f, REAL(s_cselect_b32), 0); }
FAULT(overwrite_on_back_edge)
{
    MBlock *header = f->blocks.items[1];
    write_nine(f, header->preds.items[1], NULL, physical(REAL(v_mul_lo_u32)->inst.src[0].code));
}
FAULT(widen_call) { f->clobbered_vgprs = MAX_VGPRS; }

/* clang-format on */

typedef struct {
    const char *pass;
    void (*plant)(MFunction *function);
    const char *message;
} Fault;

static const Fault faults[] = {
    {"select", misnumber_block, "bb5: it stands in place 1"},
    {"select", drop_successor, "its branch needs 2 successors, and it has 1"},
    {"linearise", redirect_edge, "a predecessor does not lead to it"},
    {"allocate-vgprs", drop_predecessor, "is not among the predecessors of bb1"},
    {"select", shorten_loop, "it jumps back to bb1, but does not end that loop"},
    {"waits", break_list, "its list of instructions is broken"},
    {"dead-code", drop_return, "it neither branches nor returns"},
    {"hoist", return_early, "something follows the return"},
    {"combine", delay_phi, "a phi follows another kind of instruction"},
    {"merge-accesses", read_scc_first, "SCC is read, but nothing in the block has set it"},
    {"select", branch_on_vgprs, "mask is not a pair of scalar temporaries"},
    {"linearise", keep_divergent_branch, "a divergent branch is left"},
    {"select", skip_split_block, "its edge to bb4 is critical"},
    {"select", drop_compare, "it branches on SCC, but nothing in it sets that"},
    {"select", branch_on_nothing, "s_nop is no conditional branch"},
    {"tidy", branch_within, "a branch stands among the instructions"},
    {"select", delay_entry, "the entry is not in the first block"},
    {"finish", keep_pseudo, "a pseudo-instruction is left"},

    {"select", drop_source, "source 1 has 0 dwords, and the table says 1"},
    {"merge-accesses", narrow_address, "source 2 has 1 dwords, and the table says 2"},
    {"select", use_other_chip, "gfx900 has no such instruction"},
    {"select", scalar_result, "result 0 is in the wrong bank"},
    {"select", vector_source, "source 0 is in the wrong bank"},
    {"select", keep_condition, "source 0 has a part that is no value"},
    {"select", shorten_phi, "a phi has 1 operands for 2 predecessors"},
    {"select", mix_phi, "a phi's operand is in another bank"},
    {"legalise", crowd_constant_bus, "can read only one scalar value"},
    {"hoist", literal_in_vop3, "cannot take a literal here"},
    {"assign-vcc", two_literals, "source 1 is a second literal"},
    {"legalise", mix_tuple, "source 2 mixes kinds of value"},
    {"whole-wave", stray_whole_wave_register, "a whole-wave register that was not set aside"},
    {"whole-wave", ordinary_whole_wave_result, "whole-wave work writes an ordinary VGPR"},
    {"legalise", wide_literal, "source 0 is a literal of more than 32 bits"},
    {"legalise", scatter_registers, "source 2 is not a run of registers"},
    {"legalise", scalar_argument, "source 1 is in another bank than is prescribed"},
    {"select", tie_to_nothing, "the result is tied to a narrower source"},
    {"allocate-vgprs", keep_vector_phi, "a phi is left in a bank that is allocated"},
    {"tidy", vgpr_for_scalar_unit, "s_cselect_b32 needs a scalar register or a constant"},
    {"wait-states", wrong_size, "its size is given as 4 bytes, and is 8"},

    {"dead-code", drop_definition, "is used before it is defined"},
    {"select", define_twice, "is defined twice"},
    {"select", misrecord_definition, "is recorded as defined elsewhere"},
    {"combine", use_from_one_arm, "is used where its definition does not dominate"},
    {"hoist", phi_from_other_arm, "is used before it is defined"},
    {"select", use_in_other_bank, "was defined in the other bank"},
    {"select", use_outside_loop, "is used outside the region of its definition"},

    {"allocate-vgprs", uncounted_vgpr, "is given v200, which lies past those that the function"},
    {"allocate-sgprs", misalign_tuple, "must start at a multiple of 4"},
    {"allocate-sgprs", take_stack_pointer, "is given s32, which has a fixed job"},
    {"allocate-vgprs", untie_result, "the result is not where its tied source is"},
    {"allocate-vgprs", clobber_early, "the result is written early, but overlaps source 0"},
    {"allocate-vgprs", share_vgpr, "which is overwritten by %v"},
    {"allocate-vgprs", overwrite_vgpr, "which is overwritten by 9"},
    {"allocate-sgprs", overwrite_sgpr, "which is overwritten by 9"},
    {"allocate-vgprs", overwrite_on_back_edge, "which is overwritten by 9"},
    {"allocate-vgprs", widen_call, "which a call may change"},
};

static void plant(void *self, const char *pass, MFunction *function)
{
    const Fault *fault = self;
    if (string_equal(pass, fault->pass) && string_equal(function->name, "f"))
        fault->plant(function);
}

/* The compiler's message, or "" if it has none. */
static void compile_with(const char *module, Fault fault, Text *message)
{
    IrSample sample = ir_sample(module);
    LowerOptions options = {.verify_machine_code = true, .after_pass = plant, .self = &fault};
    Text assembly = {0};
    Diag diag = {0};
    LowerStatus status =
        lower_module(sample.module, target_by_name("gfx900"), &options, &assembly, &diag);
    ck_assert_int_ne(status, LOWER_UNSUPPORTED);
    text_add(message, status == LOWER_OK ? "" : diag_first_error(&diag)->message);
    diag_free(&diag);
    text_free(&assembly);
    ir_sample_free(&sample);
}

static void expect_named(const char *module, Fault fault)
{
    Text message = {0}, start = {0};
    compile_with(module, fault, &message);
    text_printf(&start, "internal error while compiling @f: after %s, bb", fault.pass);
    EXPECT_CONTAINS(text_string(&message), text_string(&start));
    EXPECT_CONTAINS(text_string(&message), fault.message);
    text_free(&start);
    text_free(&message);
}

TEST_ROWS(a_planted_fault_is_named, COUNT_OF(faults))
{
    expect_named(fixture_text("tests/frontend/lower/verifier.ll"), faults[row]);
}

/* clang-format off */
/* Across the call, a function that is no kernel keeps its values in spill slots. */
FAULT(reload_other_slot) { REAL(buffer_load_dword)->inst.offset ^= 4; }
FAULT(reload_past_frame) { REAL(buffer_load_dword)->inst.offset = f->frame_bytes; }
FAULT(drop_spill) { remove_inst(REAL(buffer_store_dword)); }
FAULT(reload_other_lane) { REAL(v_readlane_b32)->src[1].at[0].number ^= 1; }
/* clang-format on */

static const Fault spill_faults[] = {
    {"allocate-vgprs", reload_other_slot, "which is overwritten by %v"},
    {"allocate-vgprs", reload_past_frame, "a spill slot lies outside those set aside"},
    {"allocate-vgprs", drop_spill, "is needed from its spill slot, which nothing has written"},
    {"allocate-sgprs", reload_other_lane, "which is overwritten by %s"},
};

TEST_ROWS(a_fault_in_spill_code_is_named, COUNT_OF(spill_faults))
{
    expect_named(fixture_text("tests/frontend/lower/verifier_spills.ll"), spill_faults[row]);
}

TEST(the_code_is_accepted_without_a_fault)
{
    Text message = {0};
    compile_with(fixture_text("tests/frontend/lower/verifier.ll"), (Fault){.pass = ""}, &message);
    compile_with(fixture_text("tests/frontend/lower/verifier_spills.ll"), (Fault){.pass = ""},
                 &message);
    ck_assert_str_eq(text_string(&message), "");
    text_free(&message);
}

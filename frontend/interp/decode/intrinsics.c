/* The target-independent intrinsics. */
#include "frontend/interp/decode/decoder.h"

#define SAME(name) [IN_##name] = &RULE_##name

/* Those that are one rule on each element of their first operands. */
/* clang-format off */
static const Rule *const ELEMENTWISE[IR_INTRINSIC_COUNT] = {
    SAME(SMAX), SAME(SMIN), SAME(UMAX), SAME(UMIN), SAME(SADD_SAT), SAME(UADD_SAT), SAME(SSUB_SAT),
    SAME(USUB_SAT), SAME(SSHL_SAT), SAME(USHL_SAT), SAME(SCMP), SAME(UCMP), SAME(BITREVERSE),
    SAME(BSWAP), SAME(CTPOP), SAME(FSHL), SAME(FSHR), SAME(SMUL_FIX), SAME(UMUL_FIX),
    SAME(SMUL_FIX_SAT), SAME(UMUL_FIX_SAT), SAME(FABS), SAME(SQRT), SAME(FLOOR), SAME(CEIL),
    SAME(RINT), SAME(ROUND), SAME(CANONICALIZE), SAME(SIN), SAME(COS), SAME(TAN), SAME(ASIN),
    SAME(ACOS), SAME(ATAN), SAME(SINH), SAME(COSH), SAME(TANH), SAME(EXP), SAME(EXP2), SAME(EXP10),
    SAME(LOG), SAME(LOG2), SAME(LOG10), SAME(COPYSIGN), SAME(MINNUM), SAME(MAXNUM), SAME(MINIMUM),
    SAME(MAXIMUM), SAME(MINIMUMNUM), SAME(MAXIMUMNUM), SAME(POW), SAME(ATAN2), SAME(FMA),
    SAME(FMULADD), SAME(POWI), SAME(LDEXP), SAME(LROUND), SAME(LRINT), SAME(FPTOSI_SAT),
    SAME(FPTOUI_SAT),
    [IN_TRUNC] = &RULE_FTRUNC, [IN_NEARBYINT] = &RULE_RINT, [IN_ROUNDEVEN] = &RULE_RINT,
    [IN_ARITHMETIC_FENCE] = &RULE_FLOAT_FENCE, [IN_LLROUND] = &RULE_LROUND,
    [IN_LLRINT] = &RULE_LRINT, [IN_IS_FPCLASS] = &RULE_CLASS,
    [IN_CONSTRAINED_FADD] = &RULE_FADD, [IN_CONSTRAINED_FSUB] = &RULE_FSUB,
    [IN_CONSTRAINED_FMUL] = &RULE_FMUL, [IN_CONSTRAINED_FDIV] = &RULE_FDIV,
    [IN_CONSTRAINED_FREM] = &RULE_FREM, [IN_CONSTRAINED_FMA] = &RULE_FMA,
    [IN_CONSTRAINED_FMULADD] = &RULE_FMULADD, [IN_CONSTRAINED_SQRT] = &RULE_SQRT,
    [IN_CONSTRAINED_LDEXP] = &RULE_LDEXP, [IN_CONSTRAINED_FPTRUNC] = &RULE_FPCAST,
    [IN_CONSTRAINED_FPEXT] = &RULE_FPCAST,
};

static const Rule *const REDUCTIONS[IR_INTRINSIC_COUNT] = {
    [IN_VECTOR_REDUCE_ADD] = &RULE_ADD, [IN_VECTOR_REDUCE_MUL] = &RULE_MUL,
    [IN_VECTOR_REDUCE_AND] = &RULE_AND, [IN_VECTOR_REDUCE_OR] = &RULE_OR,
    [IN_VECTOR_REDUCE_XOR] = &RULE_XOR, [IN_VECTOR_REDUCE_SMAX] = &RULE_SMAX,
    [IN_VECTOR_REDUCE_SMIN] = &RULE_SMIN, [IN_VECTOR_REDUCE_UMAX] = &RULE_UMAX,
    [IN_VECTOR_REDUCE_UMIN] = &RULE_UMIN, [IN_VECTOR_REDUCE_FMAX] = &RULE_MAXNUM,
    [IN_VECTOR_REDUCE_FMIN] = &RULE_MINNUM, [IN_VECTOR_REDUCE_FMAXIMUM] = &RULE_MAXIMUM,
    [IN_VECTOR_REDUCE_FMINIMUM] = &RULE_MINIMUM, [IN_VECTOR_REDUCE_FADD] = &RULE_FADD,
    [IN_VECTOR_REDUCE_FMUL] = &RULE_FMUL,
};

/* Those that give a struct of two. */
static const Rule *const PAIRS[IR_INTRINSIC_COUNT][2] = {
    [IN_SADD_WITH_OVERFLOW] = {&RULE_ADD, &RULE_SADD_OVERFLOW},
    [IN_UADD_WITH_OVERFLOW] = {&RULE_ADD, &RULE_UADD_OVERFLOW},
    [IN_SSUB_WITH_OVERFLOW] = {&RULE_SUB, &RULE_SSUB_OVERFLOW},
    [IN_USUB_WITH_OVERFLOW] = {&RULE_SUB, &RULE_ULT},
    [IN_SMUL_WITH_OVERFLOW] = {&RULE_MUL, &RULE_SMUL_OVERFLOW},
    [IN_UMUL_WITH_OVERFLOW] = {&RULE_MUL, &RULE_UMUL_OVERFLOW},
    [IN_FREXP] = {&RULE_FREXP_FRACTION, &RULE_FREXP_EXPONENT},
    [IN_MODF] = {&RULE_MODF_FRACTION, &RULE_FTRUNC},
    [IN_SINCOS] = {&RULE_SIN, &RULE_COS},
    [IN_AMDGCN_DIV_SCALE] = {&RULE_DIV_SCALE, &RULE_DIV_SCALE_FLAG},
};
/* clang-format on */

static const char *metadata_string(const IrValue *value)
{
    const IrMetadata *node = value->kind == IR_VALUE_METADATA ? value->metadata : NULL;
    if (node && node->kind == IR_MD_TUPLE && node->count == 1)
        node = node->items[0];
    return node && node->kind == IR_MD_STRING ? node->text : "";
}

/* ROUND_NEAREST too if the call names none, or leaves it to the wave, whose mode never changes. */
static Rounding rounding_of(Decoder *d, const IrInst *call)
{
    static const char *const names[] = {"round.tonearest", "round.upward", "round.downward",
                                        "round.towardzero"};
    for (uint32_t i = 0; i < ir_argument_count(call); i++) {
        const char *text = metadata_string(call->operands[i]);
        for (unsigned rounding = 0; rounding < COUNT_OF(names); rounding++)
            if (string_equal(text, names[rounding]))
                return (Rounding)rounding;
        if (starts_with(text, "round.") && !string_equal(text, "round.dynamic"))
            refuse_inst(d, "%s", text);
    }
    return ROUND_NEAREST;
}

static Cells decode_elementwise(Decoder *d, const IrInst *call, const Rule *rule)
{
    /* A constrained operation states the mode, and does not set it. */
    if (rounding_of(d, call) != ROUND_NEAREST)
        emit_stop(d, INTERP_UNDEFINED, "the rounding mode is not the one that the call assumes");
    return elementwise(d, call, action_of(d, call, rule), call->type);
}

static Cells decode_reduction(Decoder *d, const IrInst *call, const Rule *rule)
{
    uint32_t vector = ir_argument_count(call) - 1;
    Scalar total = scalar_operand(d, call, 0);
    for (uint32_t i = !vector; i < ir_length(call->operands[vector]->type); i++)
        total =
            apply_binary(d, action_of(d, call, rule), total, operand_element(d, call, vector, i));
    if (rule != &RULE_MINNUM && rule != &RULE_MAXNUM)
        return total.cells;
    /* In some order, a signalling NaN makes a quiet one that hides any of the other elements. */
    Scalar signalling = number_of(d, 1, 0);
    for (uint32_t i = 0; i < ir_length(call->operands[0]->type); i++)
        signalling =
            apply_binary(d, PLAIN(OR), signalling,
                         apply_rule(d, PLAIN(CLASS), INTEGER(1), operand_element(d, call, 0, i),
                                    number_of(d, 32, IR_FP_SNAN), NO_SCALAR));
    return choose_cells(d, signalling.cells.ids[0], each_cell(d, run_loosen, total.cells, NO_CELL),
                        total.cells);
}

static Cells decode_pair(Decoder *d, const IrInst *call, const Rule *const *rules)
{
    CellList result = {0};
    if (call->type->kind != IR_TYPE_STRUCT || call->type->count != 2)
        return NO_CELLS;
    for (unsigned i = 0; i < 2; i++)
        append_cells(d, &result,
                     elementwise(d, call, action_of(d, call, rules[i]), call->type->fields[i]));
    return list_cells(result);
}

static Cells with_edge_flag(Decoder *d, const IrInst *call, const Rule *rule)
{
    Action action = {.rule = rule, .flags = immediate_operand(d, call, 1) ? OP_EDGE_IS_POISON : 0};
    return elementwise(d, call, action, call->type);
}

static Cells convert_half(Decoder *d, const IrInst *call)
{
    Scalar from = scalar_operand(d, call, 0), to = shape_of(call->type);
    (from.format ? &to : &from)->format = FORMAT_HALF;
    return apply_unary(d, action_of(d, call, &RULE_FPCAST), to, from).cells;
}

static Cells rearrange(Decoder *d, const IrInst *call, IrIntrinsic intrinsic)
{
    uint32_t length = ir_length(call->type), last = ir_argument_count(call) - 1;
    uint64_t start = last ? immediate_operand(d, call, last) : 0;
    const IrType *smaller = last == 2 ? call->operands[1]->type : call->type;
    start *= smaller->scalable ? IR_VSCALE : 1;
    uint32_t part = ir_length(smaller);
    if (start > ir_length(call->operands[0]->type) ||
        start + part > ir_length(call->operands[0]->type) ||
        ir_scalar(call->operands[last == 2]->type) != ir_scalar(call->type))
        return NO_CELLS;
    CellList result = {0};
    for (uint32_t i = 0; i < length; i++) {
        bool inserted = intrinsic == IN_VECTOR_INSERT && i - start < part;
        uint64_t source = intrinsic == IN_VECTOR_REVERSE   ? length - 1 - i
                          : intrinsic == IN_VECTOR_EXTRACT ? start + i
                          : inserted                       ? i - start
                                                           : i;
        append_cells(d, &result, operand_element(d, call, inserted, (uint32_t)source).cells);
    }
    return list_cells(result);
}

static Cells count_up(Decoder *d, const IrType *type)
{
    CellList result = {0};
    for (uint32_t i = 0; i < ir_length(type); i++)
        append_cells(d, &result,
                     resize_scalar(d, number_of(d, 32, i), ir_scalar(type)->bits).cells);
    return list_cells(result);
}

static Cells mask_pointers(Decoder *d, const IrInst *call)
{
    if (ir_scalar(call->type)->bits != ir_scalar(call->operands[1]->type)->bits)
        return NO_CELLS;
    return elementwise(d, call, PLAIN(AND), call->type);
}

/* The IR says nothing of what the other registers hold, the upper half of a wave32's EXEC among
 * them. */
static Cells read_register(Decoder *d, const IrInst *call)
{
    const char *name = metadata_string(call->operands[0]);
    bool high = string_equal(name, "exec_hi");
    bool names_all = d->program->wave_lanes == WAVE_LANES && (high || string_equal(name, "exec"));
    if (!names_all && !string_equal(name, "exec_lo"))
        return filled_cells(d, call->type, UNKNOWN(0));
    Scalar lanes = emit_ballot(d, number_of(d, 1, 1), CELL_BITS);
    if (high)
        lanes = apply_binary(d, PLAIN(LSHR), lanes, number_of(d, CELL_BITS, WAVE_LANES / 2));
    return resize_scalar(d, lanes, call->type->bits).cells;
}

/* What is loaded or chosen may have come from llvm.stacksave. */
static bool may_be_saved_stack(const IrValue *value)
{
    while (value->kind == IR_VALUE_INST && ir_op_class(value->op) == IR_CLASS_CAST)
        value = value->operands[0];
    if (value->op == IR_CALL)
        return ir_intrinsic_of(value) == IN_STACKSAVE;
    return value->kind == IR_VALUE_INST && value->op != IR_GETELEMENTPTR && value->op != IR_ALLOCA;
}

static bool decode_hint(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
    switch (intrinsic) {
    case IN_EXPECT:
    case IN_EXPECT_WITH_PROBABILITY:
    case IN_SSA_COPY:
    case IN_LAUNDER_INVARIANT_GROUP:
    case IN_STRIP_INVARIANT_GROUP: *result = cells_of(d, call->operands[0]); return true;
    case IN_ASSUME:
        add_op(d, run_assume, 0, scalar_operand(d, call, 0).cells.ids[0], NO_CELL, NO_CELL)
            ->detail = "an assumption is false";
        return true;
    case IN_STACKRESTORE:
        if (!may_be_saved_stack(call->operands[0]))
            emit_stop(d, INTERP_UNDEFINED, "the stack is restored to what this call did not save");
        return true;
    case IN_TRAP:
    case IN_UBSANTRAP: emit_stop(d, INTERP_TRAP, "the kernel traps"); return true;
    case IN_GET_ROUNDING: *result = filled_cells(d, call->type, EXACT(1)); return true;
    /* These do nothing, or give what only the compiler or the machine knows. */
    case IN_DONOTHING:
    case IN_SIDEEFFECT:
    case IN_DEBUGTRAP:
    case IN_FAKE_USE:
    case IN_NOALIAS_SCOPE_DECL:
    case IN_CONVERGENCE_ENTRY:
    case IN_CONVERGENCE_ANCHOR:
    case IN_CONVERGENCE_LOOP:
    case IN_PREFETCH:
    case IN_INVARIANT_START:
    case IN_INVARIANT_END:
    case IN_STACKSAVE:
    case IN_IS_CONSTANT:
    case IN_OBJECTSIZE:
    case IN_READCYCLECOUNTER:
    case IN_READSTEADYCOUNTER:
    case IN_RETURNADDRESS:
    case IN_FRAMEADDRESS:
    case IN_GET_FPMODE:
    case IN_GET_FPENV: *result = filled_cells(d, call->type, UNKNOWN(0)); return true;
    default: return false;
    }
}

Cells decode_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic)
{
    if (ELEMENTWISE[intrinsic])
        return decode_elementwise(d, call, ELEMENTWISE[intrinsic]);
    if (REDUCTIONS[intrinsic])
        return decode_reduction(d, call, REDUCTIONS[intrinsic]);
    if (PAIRS[intrinsic][0])
        return decode_pair(d, call, PAIRS[intrinsic]);
    if (ir_matrix_form(intrinsic))
        return decode_matrix_product(d, call);
    if (ir_conversion(intrinsic))
        return decode_conversion(d, call, ir_conversion(intrinsic));
    switch (intrinsic) {
    case IN_ABS: return with_edge_flag(d, call, &RULE_ABS);
    case IN_CTLZ: return with_edge_flag(d, call, &RULE_CTLZ);
    case IN_CTTZ: return with_edge_flag(d, call, &RULE_CTTZ);
    case IN_FPTRUNC_ROUND:
        return elementwise(d, call,
                           (Action){.rule = &RULE_FPTRUNC_ROUND, .number = rounding_of(d, call)},
                           call->type);
    case IN_CONVERT_FROM_FP16:
    case IN_CONVERT_TO_FP16: return convert_half(d, call);
    case IN_VSCALE:
        if (!d->program->against_ir || call->type->bits > CELL_BITS)
            break;
        return filled_cells(d, call->type,
                            IR_VSCALE > low_bits(call->type->bits) ? POISON : EXACT(IR_VSCALE));
    case IN_STEPVECTOR: return count_up(d, call->type);
    case IN_VECTOR_REVERSE:
    case IN_VECTOR_EXTRACT:
    case IN_VECTOR_INSERT: return rearrange(d, call, intrinsic);
    case IN_READ_REGISTER: return read_register(d, call);
    case IN_PTRMASK: return mask_pointers(d, call);
    default: break;
    }
    Cells result = NO_CELLS;
    if (decode_hint(d, call, intrinsic, &result) ||
        decode_memory_intrinsic(d, call, intrinsic, &result) ||
        decode_across_intrinsic(d, call, intrinsic, &result) ||
        decode_amdgcn_intrinsic(d, call, intrinsic, &result))
        return result;
    if (intrinsic == IR_UNKNOWN_INTRINSIC)
        return refuse_inst(d, "%s", ir_callee(call)->name);
    return refuse_inst(d, "llvm.%s", ir_intrinsic_name(intrinsic));
}

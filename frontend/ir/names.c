/* How operations, flags, predicates and conventions are spelt. */
#include "frontend/ir/internal.h"

static const struct {
    const char *name;
    IrOpClass op_class;
} ops[IR_OP_COUNT + 1] = {
#define OP(name, spelling, class) {spelling, IR_CLASS_##class},
#include "frontend/ir/ops.def"
    {"value", IR_CLASS_OTHER},
};

const char *ir_op_name(IrOp op)
{
    return ops[op].name;
}

IrOpClass ir_op_class(IrOp op)
{
    return ops[op].op_class;
}

const char *ir_predicate_name(IrPredicate predicate)
{
    static const char *const floats[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static const char *const integers[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                           "ule", "sgt", "sge", "slt", "sle"};
    if (predicate <= IR_FCMP_TRUE)
        return floats[predicate];
    return predicate >= IR_EQ && predicate <= IR_SLE ? integers[predicate - IR_EQ] : NULL;
}

const char *ir_rmw_name(IrRmw rmw)
{
    static const char *const names[IR_RMW_COUNT] = {
        "xchg",     "add",  "sub",  "and",  "nand",      "or",        "xor",
        "max",      "min",  "umax", "umin", "uinc_wrap", "udec_wrap", "usub_cond",
        "usub_sat", "fadd", "fsub", "fmax", "fmin",      "fmaximum",  "fminimum"};
    return names[rmw];
}

const char *ir_ordering_name(IrOrdering ordering)
{
    static const char *const names[IR_ORDERING_COUNT] = {
        "", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};
    return names[ordering];
}

const char *ir_convention_name(IrConvention convention)
{
    static const char *const names[IR_CC_COUNT] = {
        [IR_CC_C] = "ccc",
        [IR_CC_FAST] = "fastcc",
        [IR_CC_COLD] = "coldcc",
        [IR_CC_GFX] = "amdgpu_gfx",
        [IR_CC_KERNEL] = "amdgpu_kernel",
        [IR_CC_SPIR_KERNEL] = "spir_kernel",
        [IR_CC_VS] = "amdgpu_vs",
        [IR_CC_GS] = "amdgpu_gs",
        [IR_CC_PS] = "amdgpu_ps",
        [IR_CC_CS] = "amdgpu_cs",
        [IR_CC_HS] = "amdgpu_hs",
        [IR_CC_LS] = "amdgpu_ls",
        [IR_CC_ES] = "amdgpu_es",
        [IR_CC_CS_CHAIN] = "amdgpu_cs_chain",
        [IR_CC_CS_CHAIN_PRESERVE] = "amdgpu_cs_chain_preserve",
        [IR_CC_GFX_WHOLE_WAVE] = "amdgpu_gfx_whole_wave",
        [IR_CC_SPIR_FUNC] = "spir_func",
    };
    return names[convention];
}

const IrFlagWord ir_flag_words[] = {
    {"inbounds", IR_INBOUNDS},
    {"nusw", IR_NUSW},
    {"nuw", IR_NUW},
    {"nsw", IR_NSW},
    {"exact", IR_EXACT},
    {"disjoint", IR_DISJOINT},
    {"nneg", IR_NNEG},
    {"samesign", IR_SAMESIGN},
    {"fast", IR_FAST},
    {"reassoc", IR_REASSOC},
    {"nnan", IR_NNAN},
    {"ninf", IR_NINF},
    {"nsz", IR_NSZ},
    {"arcp", IR_ARCP},
    {"contract", IR_CONTRACT},
    {"afn", IR_AFN},
    {"weak", IR_WEAK},
    {"volatile", IR_VOLATILE},
    {NULL, 0},
};

uint32_t ir_allowed_flags(IrOp op)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC: return IR_NUW | IR_NSW;
    case IR_UDIV:
    case IR_SDIV:
    case IR_LSHR:
    case IR_ASHR: return IR_EXACT;
    case IR_OR: return IR_DISJOINT;
    case IR_ZEXT:
    case IR_UITOFP: return IR_NNEG;
    case IR_ICMP: return IR_SAMESIGN;
    case IR_GETELEMENTPTR: return IR_INBOUNDS | IR_NUSW | IR_NUW;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW: return IR_VOLATILE;
    case IR_CMPXCHG: return IR_VOLATILE | IR_WEAK;
    case IR_FNEG:
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FCMP:
    case IR_SELECT:
    case IR_PHI:
    case IR_CALL: return IR_FAST;
    default: return ir_op_class(op) == IR_CLASS_FLOAT_BINARY ? IR_FAST : 0;
    }
}

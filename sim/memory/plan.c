/* Memory mnemonics are regular (a verb, then a type or width), so plans are read off their words.
 */
#include "sim/memory/plan.h"

#include "sim/memory/permute.h"

/* Whether `word` is one of the parts between the underscores. */
static bool has_word(const char *name, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
        if (strncmp(at + 1, word, length) == 0 && (!at[length + 1] || at[length + 1] == '_'))
            return true;
    return false;
}

/* The first row whose verb and type are in the mnemonic applies. */
static const struct {
    const char *verb, *type;
    AtomicOp op;
} atomic_names[] = {
    {"add", "f32", ATOMIC_FLOAT_ADD},
    {"add", NULL, ATOMIC_ADD},
    {"sub", NULL, ATOMIC_SUB},
    {"rsub", NULL, ATOMIC_REVERSE_SUB},
    {"inc", NULL, ATOMIC_INCREMENT},
    {"dec", NULL, ATOMIC_DECREMENT},
    {"min", "i32", ATOMIC_SIGNED_MIN},
    {"min", "i64", ATOMIC_SIGNED_MIN},
    {"min", "f32", ATOMIC_FLOAT_MIN},
    {"min", "f64", ATOMIC_FLOAT_MIN},
    {"min", NULL, ATOMIC_UNSIGNED_MIN},
    {"max", "i32", ATOMIC_SIGNED_MAX},
    {"max", "i64", ATOMIC_SIGNED_MAX},
    {"max", "f32", ATOMIC_FLOAT_MAX},
    {"max", "f64", ATOMIC_FLOAT_MAX},
    {"max", NULL, ATOMIC_UNSIGNED_MAX},
    {"smin", NULL, ATOMIC_SIGNED_MIN},
    {"umin", NULL, ATOMIC_UNSIGNED_MIN},
    {"fmin", NULL, ATOMIC_FLOAT_MIN},
    {"smax", NULL, ATOMIC_SIGNED_MAX},
    {"umax", NULL, ATOMIC_UNSIGNED_MAX},
    {"fmax", NULL, ATOMIC_FLOAT_MAX},
    {"and", NULL, ATOMIC_AND},
    {"or", NULL, ATOMIC_OR},
    {"xor", NULL, ATOMIC_XOR},
    {"mskor", NULL, ATOMIC_MASK_OR},
    {"swap", NULL, ATOMIC_SWAP},
    {"write", NULL, ATOMIC_SWAP},
    {"wrxchg", NULL, ATOMIC_SWAP},
    {"wrxchg2", NULL, ATOMIC_SWAP},
    {"wrxchg2st64", NULL, ATOMIC_SWAP},
    {"cmpst", "f32", ATOMIC_FLOAT_COMPARE_SWAP},
    {"cmpst", "f64", ATOMIC_FLOAT_COMPARE_SWAP},
    {"cmpst", NULL, ATOMIC_COMPARE_SWAP},
    {"cmpswap", NULL, ATOMIC_COMPARE_SWAP},
    {"fcmpswap", NULL, ATOMIC_FLOAT_COMPARE_SWAP},
    {"wrap", NULL, ATOMIC_WRAP},
    {"condxchg32", NULL, ATOMIC_CONDITIONAL_SWAP},
    {"append", NULL, ATOMIC_ADD},
    {"consume", NULL, ATOMIC_SUB},
    {"ordered", NULL, ATOMIC_ADD},
};

static const struct {
    const char *word;
    uint8_t bytes;
    bool is_signed;
} width_names[] = {
    {"ubyte", 1, false},    {"sbyte", 1, true},  {"byte", 1, false},     {"u8", 1, false},
    {"i8", 1, true},        {"b8", 1, false},    {"ushort", 2, false},   {"sshort", 2, true},
    {"short", 2, false},    {"u16", 2, false},   {"i16", 2, true},       {"b16", 2, false},
    {"dwordx2", 8, false},  {"x2", 8, false},    {"b64", 8, false},      {"u64", 8, false},
    {"i64", 8, false},      {"f64", 8, false},   {"dwordx3", 12, false}, {"b96", 12, false},
    {"dwordx4", 16, false}, {"b128", 16, false}, {"dwordx8", 32, false}, {"dwordx16", 64, false},
};

static bool find_atomic(const char *name, AtomicOp *op)
{
    for (size_t i = 0; i < COUNT_OF(atomic_names); i++) {
        const char *type = atomic_names[i].type;
        if (has_word(name, atomic_names[i].verb) && (!type || has_word(name, type))) {
            *op = atomic_names[i].op;
            return true;
        }
    }
    return false;
}

static void find_width(const char *name, Plan *plan)
{
    plan->bytes = 4;
    for (size_t i = 0; i < COUNT_OF(width_names); i++) {
        if (has_word(name, width_names[i].word)) {
            plan->bytes = width_names[i].bytes;
            plan->sign_extends = width_names[i].is_signed;
            break;
        }
    }
    plan->field_mask = UINT32_MAX;
    if (isa_is(plan->inst, D16)) {
        plan->shift = has_word(name, "hi") ? 16 : 0;
        plan->field_mask = UINT32_C(0xffff) << plan->shift;
        bool preserves = plan->target->generation >= GFX9 && plan->target->sramecc != SETTING_ON;
        plan->keep_mask = preserves ? ~plan->field_mask : 0;
    }
    if (isa_is(plan->inst, FORMATTED))
        plan->components = (unsigned)strlen(strrchr(name, '_') + 1); /* x, xy, xyz or xyzw */
}

static void find_ds_offsets(const char *name, Plan *plan)
{
    const Inst *inst = plan->inst;
    plan->offsets[0] = (uint32_t)inst->offset;
    if (isa_is(inst, TWO_OFFSETS)) {
        unsigned element = plan->bytes * (strstr(name, "st64") ? 64 : 1);
        plan->offsets[0] = inst->offset0 * element;
        plan->offsets[1] = inst->offset1 * element;
    }
}

/* There are no caches to invalidate, but the host must not move later loads up. */
bool execute_cache_control(Wave *wave UNUSED, const Plan *plan UNUSED)
{
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_acquire);
#endif
    return true;
}

static Executor *ds_executor(const Inst *inst, const char *name)
{
    switch (inst->op) {
    case OP_ds_append:
    case OP_ds_consume: return execute_ds_counter;
    case OP_ds_ordered_count: return execute_ordered_count;
    case OP_ds_nop: return execute_cache_control;
    default: break;
    }
    if (is_permute(inst))
        return execute_permute;
    if (has_word(name, "gws"))
        return execute_gws;
    if (has_word(name, "addtid"))
        return execute_ds_addtid;
    return has_word(name, "src2") ? execute_ds_src2 : execute_ds;
}

static Executor *find_executor(const Inst *inst, const char *name)
{
    bool accesses = isa_row(inst)->flags & ATOMIC;
    switch (isa_row(inst)->format) {
    case FORMAT_SMEM:
        if (!accesses)
            return inst->dst[0].dwords ? execute_clock : execute_cache_control;
        if (has_word(name, "scratch"))
            return execute_scalar_scratch;
        return has_word(name, "buffer") ? execute_scalar_buffer : execute_scalar;
    case FORMAT_DS: return ds_executor(inst, name);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: return accesses ? execute_buffer : execute_cache_control;
    case FORMAT_FLAT: return execute_flat;
    case FORMAT_GLOBAL: return execute_global;
    case FORMAT_SCRATCH: return execute_scratch;
    default: return NULL;
    }
}

bool plan_make(const Target *target, const Inst *inst, Plan *plan)
{
    const char *name = isa_row(inst)->name;
    *plan = (Plan){.inst = inst, .target = target, .execute = find_executor(inst, name)};
    plan->kind = isa_is(inst, ATOMIC)   ? ACCESS_ATOMIC
                 : isa_is(inst, STORES) ? ACCESS_STORE
                                        : ACCESS_LOAD;
    find_width(name, plan);
    find_ds_offsets(name, plan);
    return plan->execute && (plan->kind != ACCESS_ATOMIC || find_atomic(name, &plan->atomic));
}

uint32_t scalar_offset(const Wave *wave, const Inst *inst)
{
    Operand operand = inst->src[SRC_OFFSET];
    if (!operand.dwords)
        return 0;
    if (code_is_scalar_register(operand.code))
        return wave->sgpr[operand.code];
    if (code_is_constant(operand.code))
        return (uint32_t)constant_bits(operand.code, TYPE_B32, inst->literal);
    switch (operand.code) {
    case REG_SCC: return wave->scc;
    case REG_VCCZ: return !wave_pair(wave, REG_VCC);
    case REG_EXECZ: return !wave_exec(wave);
    default: return 0; /* the low half of an aperture's base */
    }
}

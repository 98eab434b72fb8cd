/* The scalar ALU. */
#include "sim/wave/translate.h"

static uint64_t field(uint64_t value, unsigned bits, uint64_t control)
{
    return value >> (control & (bits - 1)) & low_bits(control >> 16 & 0x7f);
}

static int64_t signed_field(int64_t value, unsigned bits, uint64_t control)
{
    unsigned width = MIN_OF(control >> 16 & 0x7f, 64);
    uint64_t shifted = (uint64_t)(value >> (control & (bits - 1)));
    return width ? (int64_t)(shifted << (64 - width)) >> (64 - width) : 0;
}

static uint64_t reversed(uint64_t value, unsigned bits)
{
    uint64_t result = 0;
    FOR_EACH_BIT(bit, value)
        result |= UINT64_C(1) << (bits - 1 - bit);
    return result;
}

/* Sets all of group i of `to` bits if any bit is set in group i of `from` bits. */
static uint64_t regrouped(uint64_t value, unsigned from, unsigned to)
{
    uint64_t result = 0;
    FOR_EACH_BIT(bit, value)
        result |= low_bits(to) << bit / from * to;
    return result;
}

static int lowest_one(uint64_t value)
{
    return value ? __builtin_ctzll(value) : -1;
}

static int leading_zeros(uint64_t value, unsigned bits)
{
    return value ? __builtin_clzll(value) - (int)(64 - bits) : -1;
}

static uint32_t absolute(uint32_t value)
{
    return value >> 31 ? -value : value;
}

static uint64_t carrying(Wave *wave, uint64_t exact)
{
    wave->scc = exact >> 32 != 0;
    return exact;
}

static int64_t overflowing(Wave *wave, int64_t exact)
{
    wave->scc = exact != (int32_t)exact;
    return exact;
}

static uint64_t first_if(Wave *wave, bool wins, uint64_t a, uint64_t b)
{
    wave->scc = wins;
    return wins ? a : b;
}

static inline void set_exec(Wave *wave, unsigned bits, uint64_t exec)
{
    memcpy(&wave->sgpr[SLOT_EXEC], &exec, bits / 8);
}

/* Both change the low `bits` bits of EXEC, and return what the destination gets. */
static inline uint64_t writing_exec(Wave *wave, unsigned bits, uint64_t exec)
{
    set_exec(wave, bits, exec);
    wave->scc = (exec & low_bits(bits)) != 0;
    return exec;
}

static inline uint64_t saving_exec(Wave *wave, unsigned bits, uint64_t exec)
{
    uint64_t old = wave_exec(wave);
    writing_exec(wave, bits, exec);
    return old;
}

static inline uint64_t read_source(const Wave *wave, const OpSource *source, unsigned bits)
{
    return bits == 64 ? source_scalar_pair(wave, source) : source_scalar(wave, source);
}

static inline int64_t as_signed(uint64_t value, unsigned bits)
{
    return bits == 64 ? (int64_t)value : (int32_t)value;
}

enum { KEEPS_SCC, NONZERO };

static inline void write_result(Wave *wave, const Op *op, uint64_t result, unsigned bits, int scc)
{
    if (bits == 64)
        wave_set_pair(wave, op->dst, result);
    else if (bits == 32)
        wave->sgpr[op->dst] = (uint32_t)result;
    if (scc == NONZERO)
        wave->scc = bits == 32 ? (uint32_t)result != 0 : result != 0;
}

#define SCALAR(name, dst_bits, a_bits, b_bits, scc_rule, ...)                   \
    static Op *run_##name(Wave *wave, Op *op)                                   \
    {                                                                           \
        uint64_t a = read_source(wave, &op->src[0], a_bits);                    \
        uint64_t b = read_source(wave, &op->src[1], b_bits);                    \
        UNUSED int64_t sa = as_signed(a, a_bits), sb = as_signed(b, b_bits);    \
        UNUSED uint64_t old = wave_pair(wave, op->dst), exec = wave_exec(wave); \
        write_result(wave, op, (uint64_t)(__VA_ARGS__), dst_bits, scc_rule);    \
        return op_next(wave, op);                                               \
    }
#define SAME_AS(name, other)
#include "sim/wave/scalar.def"

static Handler *const handlers[OP_COUNT] = {
#define SCALAR(name, ...) [OP_##name] = run_##name,
#define SAME_AS(name, other) [OP_##name] = run_##other,
#include "sim/wave/scalar.def" // NOLINT(readability-duplicate-include)
};

Handler *scalar_handler(unsigned op)
{
    return handlers[op];
}

bool translate_scalar(Translator *t)
{
    const Inst *inst = t->inst;
    if (!handlers[inst->op])
        return false;
    OpSource first = scalar_source(t, 0), second = scalar_source(t, 1);
    /* An immediate is the last source. */
    if (isa_row(inst)->immediate != IMM_NONE)
        *(inst->src[0].type == TYPE_NONE ? &first : &second) = constant_source((uint32_t)inst->imm);
    Op *op = emit(t, handlers[inst->op]);
    op->src[0] = first;
    op->src[1] = second;
    op->dst = inst->dst[0].dwords ? scalar_destination(t, &inst->dst[0]) : SLOT_M0;
    if (isa_is(inst, WRITES_EXEC) && op->dst == SLOT_EXEC)
        op->dst = SLOT_DISCARDED; /* the new mask is written last */
    return true;
}

void emit_mask_move(Translator *t, unsigned to, OpSource from)
{
    Op *op = emit(t, target_mask_dwords(t->target) == 2 ? run_s_mov_b64 : run_s_mov_b32);
    op->src[0] = from;
    op->dst = to;
}

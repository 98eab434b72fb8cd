/* How the translator finds what a vector instruction computes. */
#ifndef SIM_WAVE_SEMANTICS_H
#define SIM_WAVE_SEMANTICS_H

#include "sim/wave/op.h"

/* Operations that are no instruction, starting with the modifiers. */
enum {
    OP_extract = OP_COUNT,
    OP_extract_signed,
    OP_insert,
    OP_swizzle_halves,
    OP_saturate,
    OP_saturate_unsigned,
    OP_widen_f16,
    OP_narrow_f16,
    OP_sign_b16,
    OP_sign_f32,
    OP_sign_f64,
    OP_flush_f32,
    OP_flush_f64,
    OP_omod_f32,
    OP_omod_f64,
    OP_clamp_f32,
    OP_clamp_f64,
    OP_never,
    /* Faster ways to run common instructions, where find_recipe() finds that they apply. */
    OP_addc_unflagged,
    OP_mad_u64_unflagged,
    OP_mad_i64_unflagged,
    OP_add_64,
    OP_subtract_64,
    OP_negating_fma_f32,
    OP_flushing_add_f32,
    OP_flushing_sub_f32,
    OP_flushing_mul_f32,
};

typedef enum {
    ROUNDS = 1 << 0,             /* obeys the rounding mode; the rest run in round-to-nearest */
    ROUNDS_TO_ZERO = 1 << 1,     /* whatever the mode */
    NEVER_FLUSHES = 1 << 2,      /* sees denormals in every mode */
    ALWAYS_FLUSHES = 1 << 3,     /* flushes f32 denormals itself, in every mode */
    FLUSHES_AS_MIN_MAX = 1 << 4, /* NEVER_FLUSHES without FEATURE_MIN_MAX_DENORM_MODES */
    SIGNED_16 = 1 << 5,          /* 16-bit sources are sign-extended */
    SUBTRACTS = 1 << 6,          /* the exact result of unsigned operands may be negative */
    KEEPS_INPUTS = 1 << 7,       /* only its result is flushed */
    SWAPPED = 1 << 8,            /* its first two sources change places */
    KEEPS_HALF = 1 << 9,         /* the half not written, where there is op_sel */
    HIGH_HALF = 1 << 10,         /* of the destination is written */
    NEGATES = 1 << 11,           /* its sources itself, as Parameters.negations says */
    FLUSHES_F16 = 1 << 12,       /* f16 denormals, in every mode */
    SATURATES = 1 << 13,         /* under clamp, which only its SDWA form can ask for */
    MOVES_FLOATS = 1 << 14,      /* abs and neg apply, though its operands are plain bits */
    CLEARS_HALF = 1 << 15,       /* the half not written, unless halves can be named */
} Trait;

/* What a chip does in every mode. effective_mode() adds these, in bits that no handler reads. */
enum {
    RULE_FIRST_NAN = 1 << 24,           /* the minimum or maximum of two NaNs is the first */
    RULE_QUIETS_NANS = 1 << 25,         /* what only selects or packs a NaN quiets it too */
    RULE_SCALES_BY_EXPONENTS = 1 << 26, /* v_div_scale looks at nothing else, as measured */
};

/* What translation fixes for a handler. A row of the .def files under lanes/ sees it as `param`. */
typedef union {
    uint64_t bits; /* as Op.number holds it */
    /* Of an instruction, and of a modifier that depends on MODE. */
    struct {
        uint32_t mode;
        bool has_frexp_bug, has_trig_reduced_range, has_flushing_dot2; /* the Features */
        uint8_t truth_table;
    };
    uint32_t negations; /* instead, under NEGATES: bit i is for source i */
    /* Of the other modifiers. */
    struct {
        uint32_t shift_left, shift_right;
    };
    struct {
        uint16_t low_from, high_from; /* the bit at which each half is found */
        uint32_t flipped_bits;
    };
    struct {
        uint32_t least, most;
    };
    struct {
        uint32_t half_at, flush;
    };
    struct {
        uint32_t absolute, negate;
    };
    struct {
        int32_t exponent;
        bool underflow_keeps_sign;
    };
} Parameters;

/*
 * Handlers compute on 32 or 64 bits a lane; narrower operands are widened around them. They read a
 * lane mask from the slot op->aux, and write one to op->sdst; a compare inverts it if op->aux is
 * set. Their Parameters are in op->number.
 */
typedef struct Semantics {
    uint16_t op;
    uint32_t traits;
    /* Bit i of the index says that source i is scalar. Only run[0] is sure to exist. */
    Handler *run[1 << OP_SOURCES];
} Semantics;

/* What a build of lanes/ exports. Each table ends with a row whose run[0] is NULL. */
#define DECLARE_LANE_LOOPS(path, host, ...)                                         \
    extern const Semantics integer_semantics_##host[], compare_semantics_##host[],  \
        f32_semantics_##host[], f64_semantics_##host[], convert_semantics_##host[], \
        approximate_semantics_##host[];                                             \
    Handler run_matrix_##host, run_conversion_##host;                               \
    MemoryPreparer memory_prepare_##host;
HOST_PATHS(DECLARE_LANE_LOOPS)

MemoryPreparer *find_memory_preparer(const Engine *engine);
/* op->table is a MatrixPlan for the one, and a Conversion for the other. */
Handler *find_matrix_handler(const Engine *engine);
Handler *find_conversion_handler(const Engine *engine);

/* What a vector instruction comes down to. */
typedef struct {
    const Semantics *lanes; /* or else */
    const struct LaneSemantics *each_lane;
    unsigned traits;
    bool inverted; /* a compare */
} Recipe;

const Semantics *find_semantics(const Engine *engine, unsigned op); /* NULL if there are none */
/* `unflagged` says that nothing reads the mask in dst[1]. */
bool find_recipe(const Engine *engine, const Inst *inst, uint32_t mode, bool unflagged,
                 Recipe *recipe);

/* Rare instructions are computed a lane at a time, by the same code on every host. */
typedef struct {
    uint64_t a, b, c;
    uint64_t c_high, result_high; /* of 128-bit operands */
    bool flag;                    /* the lane's bit of the mask read, then of the mask written */
    bool clamp;
    bool a_negated, b_negated; /* which some integer instructions take to mean signed */
} Lane;

typedef struct LaneSemantics {
    uint16_t op;
    uint32_t traits;
    uint64_t (*compute)(Lane *lane);
} LaneSemantics;

/* NULL if there is none. An instruction that has Semantics too uses this one for integer clamp. */
const LaneSemantics *lane_semantics(unsigned op);
/* op->table is the LaneSemantics, and op->src[i].bits the dwords of each source. */
Op *run_each_lane(Wave *wave, Op *op);

/* a * b + c, times 2^exponent, rounded once. */
float scaled_fma_f32(float a, float b, float c, int exponent);
double scaled_fma_f64(double a, double b, double c, int exponent);

#endif

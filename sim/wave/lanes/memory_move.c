/* The movers of sim/wave/lanes/memory.h. */
#include "sim/wave/lanes/memory.h"

#define INLINE static inline __attribute__((always_inline))

/* Moves one lane's data, of a width that is a constant once this is inlined. */
INLINE void load_lane(const Plan *plan, Vreg *restrict out, size_t lane, const uint8_t *from,
                      unsigned bytes, bool is_signed)
{
    if (bytes == 1) {
        uint32_t value = is_signed ? (uint32_t)(int8_t)*from : *from;
        out->u32[lane] = plan_merge(plan, out->u32[lane], value);
    } else if (bytes == 2) {
        uint16_t half;
        memcpy(&half, from, sizeof half);
        out->u32[lane] =
            plan_merge(plan, out->u32[lane], is_signed ? (uint32_t)(int16_t)half : half);
    } else {
        _Pragma("GCC unroll 4") for (size_t dword = 0; dword < bytes / 4; dword++)
        {
            uint32_t value;
            memcpy(&value, from + 4 * dword, sizeof value);
            out[dword].u32[lane] = value;
        }
    }
}

INLINE void store_lane(const Plan *plan, const Vreg *restrict data, size_t lane, uint8_t *to,
                       unsigned bytes, bool is_signed UNUSED)
{
    if (bytes == 1) {
        *to = (uint8_t)(data->u32[lane] >> plan->shift);
    } else if (bytes == 2) {
        uint16_t half = (uint16_t)(data->u32[lane] >> plan->shift);
        memcpy(to, &half, sizeof half);
    } else {
        _Pragma("GCC unroll 4") for (size_t dword = 0; dword < bytes / 4; dword++)
        {
            uint32_t value = data[dword].u32[lane];
            memcpy(to + 4 * dword, &value, sizeof value);
        }
    }
}

/* The plan is copied so that the compiler knows that no store changes it. */
#define MOVER(name, ...)                                                             \
    static void name(Wave *wave, const Plan *shared, uint8_t *base, Vreg *registers) \
    {                                                                                \
        const Plan plan = {.shift = shared->shift,                                   \
                           .field_mask = shared->field_mask,                         \
                           .keep_mask = shared->keep_mask};                          \
        const uint32_t *offset = lane_offsets(wave)->u32;                            \
        __VA_ARGS__                                                                  \
    }

#define CHUNK_MOVER(name, move, bytes, is_signed, stride)                                          \
    MOVER(                                                                                         \
        name,                                                                                      \
        _Pragma("GCC unroll 8") for (size_t first = 0; first < WAVE_LANES; first += CHUNK_LANES) { \
            uint8_t *at = base + offset[first];                                                    \
            VECTORISED_CHUNK for (size_t i = 0; i < CHUNK_LANES; i++)                              \
                move(&plan, registers, first + i, at + i * (stride), bytes, is_signed);            \
        })

#ifdef __clang__
#define VECTORISED_CHUNK INDEPENDENT_ITERATIONS
#else
#define VECTORISED_CHUNK _Pragma("GCC ivdep")
#endif

#define LANE_MOVERS(name, move, bytes, is_signed)                                   \
    CHUNK_MOVER(name##_runs, move, bytes, is_signed, bytes)                         \
    MOVER(name##_scattered,                                                         \
          _Pragma("GCC unroll 8") for (size_t lane = 0; lane < WAVE_LANES; lane++)  \
              move(&plan, registers, lane, base + offset[lane], bytes, is_signed);) \
    MOVER(name##_partial, FOR_ACTIVE_LANES(lane, wave) move(                        \
                              &plan, registers, lane, base + offset[lane], bytes, is_signed);)

#define LOAD_MOVERS(name, bytes, is_signed)                     \
    LANE_MOVERS(name, load_lane, bytes, is_signed)              \
    CHUNK_MOVER(name##_uniform, load_lane, bytes, is_signed, 0) \
    static Mover *const name[] = {name##_runs, name##_uniform, name##_scattered, name##_partial};

/* Where lanes store to one address, the highest wins. */
#define STORE_MOVERS(name, bytes)               \
    LANE_MOVERS(name, store_lane, bytes, false) \
    static Mover *const name[] = {name##_runs, name##_scattered, name##_scattered, name##_partial};

LOAD_MOVERS(load_u8, 1, false)
LOAD_MOVERS(load_i8, 1, true)
LOAD_MOVERS(load_u16, 2, false)
LOAD_MOVERS(load_i16, 2, true)
LOAD_MOVERS(load_b32, 4, false)
LOAD_MOVERS(load_b64, 8, false)
LOAD_MOVERS(load_b96, 12, false)
LOAD_MOVERS(load_b128, 16, false)
STORE_MOVERS(store_b8, 1)
STORE_MOVERS(store_b16, 2)
STORE_MOVERS(store_b32, 4)
STORE_MOVERS(store_b64, 8)
STORE_MOVERS(store_b96, 12)
STORE_MOVERS(store_b128, 16)

/* These two are for the LDS, which no other thread can see. */
static void add_dwords(Wave *wave, const Plan *plan UNUSED, uint8_t *base, Vreg *registers)
{
    const uint32_t *offset = lane_offsets(wave)->u32;
    FOR_ACTIVE_LANES(lane, wave)
        *(uint32_t *)(void *)(base + offset[lane]) += registers->u32[lane];
}

static void update_dwords(Wave *wave, const Plan *plan, uint8_t *base, Vreg *registers)
{
    const uint32_t *offset = lane_offsets(wave)->u32;
    Operand result = plan->inst->dst[0];
    Vreg *out = result.dwords ? operand_vgprs(wave, result) : &wave->temporary[1];
    AtomicUpdate update = {.op = plan->atomic, .bytes = 4, .mode = wave->mode};
    FOR_ACTIVE_LANES(lane, wave) {
        update.operand = registers->u32[lane];
        out->u32[lane] = (uint32_t)atomic_update_private(&update, base + offset[lane]);
    }
}

static Mover *const add_b32[] = {add_dwords, add_dwords, add_dwords, add_dwords};
static Mover *const update_b32[] = {update_dwords, update_dwords, update_dwords, update_dwords};

Mover *const *HOSTED(memory_movers)(const Plan *plan, unsigned bytes)
{
    static Mover *const *const loads[] = {load_b32, load_b64, load_b96, load_b128};
    static Mover *const *const stores[] = {store_b32, store_b64, store_b96, store_b128};
    const Inst *inst = plan->inst;
    if (plan->kind == ACCESS_ATOMIC) {
        if (plan->execute != execute_ds || bytes != 4 || inst->src[SRC_DATA1].dwords)
            return NULL;
        return plan->atomic == ATOMIC_ADD && !inst->dst[0].dwords ? add_b32 : update_b32;
    }
    if (plan->kind == ACCESS_STORE)
        return bytes == 1 ? store_b8 : bytes == 2 ? store_b16 : stores[bytes / 4 - 1];
    if (bytes == 1)
        return plan->sign_extends ? load_i8 : load_u8;
    if (bytes == 2)
        return plan->sign_extends ? load_i16 : load_u16;
    return loads[bytes / 4 - 1];
}

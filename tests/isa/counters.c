#include "isa/counters.h"

#include "tests/isa/one_instruction.h"

enum {
    VM = 1 << COUNTER_VM,
    EXP = 1 << COUNTER_EXP,
    LGKM = 1 << COUNTER_LGKM,
    STORE = 1 << COUNTER_STORE,
    KM = 1 << COUNTER_KM,
};

static const struct {
    const char *target, *text;
    unsigned counters;
} raised[] = {
    {"gfx600", "buffer_store_dword v0, off, s[0:3], 0", VM | EXP},
    {"gfx700", "buffer_store_dword v0, off, s[0:3], 0", VM},
    {"gfx900", "flat_load_dword v0, v[0:1]", VM | LGKM},
    {"gfx900", "global_load_dword v0, v[0:1], off", VM},
    {"gfx900", "s_memtime s[0:1]", LGKM},
    {"gfx900", "ds_swizzle_b32 v0, v1", LGKM},
    {"gfx900", "s_barrier", 0},
    {"gfx1030", "flat_store_dword v[0:1], v0", STORE | LGKM},
    {"gfx1030", "global_atomic_add v[0:1], v0, off", STORE},
    {"gfx1030", "global_atomic_add v0, v[0:1], v0, off glc", VM},
    {"gfx1100", "buffer_gl0_inv", 0},
    {"gfx1100", "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)", LGKM},
    {"gfx1200", "s_load_b32 s0, s[0:1], 0", KM},
    {"gfx1200", "global_inv", VM},
    {"gfx1200", "global_wb", STORE},
};

TEST_ROWS(memory_instructions_raise_their_counters, COUNT_OF(raised))
{
    const Target *target = target_by_name(raised[row].target);
    Inst inst = instruction(target, raised[row].text);
    ck_assert_uint_eq(isa_counters(target, &inst), raised[row].counters);
}

enum { ANY = ANY_COUNT };

static const struct {
    const char *target;
    Waitcnt wait; /* vmcnt, expcnt, lgkmcnt, vscnt, kmcnt */
    uint32_t encodings[3];
} waits[] = {
    {"gfx900", {{17, ANY, 2, ANY, ANY}}, {0xbf8c4271}},
    {"gfx1030", {{17, ANY, 20, 3, ANY}}, {0xbf8c5471, 0xbbfd0003}},
    {"gfx1100", {{17, 1, 20, 3, ANY}}, {0xbf894541, 0xbc7c0003}},
    {"gfx1200", {{17, ANY, 20, 3, 0}}, {0xbfc81114, 0xbfc10003, 0xbfc70000}},
    {"gfx1200", {{ANY, ANY, 1, 2, ANY}}, {0xbfc90201}},
    {"gfx1200", {{ANY, ANY, ANY, ANY, ANY}}, {0}},
};

TEST_ROWS(a_wait_takes_the_fewest_instructions, COUNT_OF(waits))
{
    const Target *target = target_by_name(waits[row].target);
    Inst insts[COUNTER_KINDS];
    unsigned count = wait_instructions(target, waits[row].wait, insts);
    Waitcnt all = WAIT_FOR_NOTHING, part;
    for (unsigned i = 0; i < COUNT_OF(waits[row].encodings); i++)
        ck_assert_uint_eq(i < count ? encoding_of(target, &insts[i]) : 0, waits[row].encodings[i]);
    for (unsigned i = 0; i < count; i++) {
        ck_assert(isa_waits(target, &insts[i], &part));
        for (Counter c = 0; c < COUNTER_KINDS; c++)
            all.count[c] = part.count[c] < counter_limit(target, c) ? part.count[c] : all.count[c];
    }
    ck_assert_mem_eq(&all, &waits[row].wait, sizeof all);
}

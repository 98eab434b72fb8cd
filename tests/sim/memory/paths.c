/* The fast paths against the general one, on random addresses of every shape. */
#include "core/host_path.h"
#include "core/random.h"
#include "sim/memory/plan.h"
#include "tests/sim/sample.h"

#include <inttypes.h>
#include <stdio.h>

enum { TURNS = 3, BUFFER_BYTES = 2400 };

static const struct Width {
    const char *load, *store, *ds_load, *ds_store, *data;
    int bytes;
    Opcode needs;
} widths[] = {
    {"ubyte", "byte", "u8", "b8", "v8", 1, OP_s_nop},
    {"sbyte", "byte", "i8", "b8", "v8", 1, OP_s_nop},
    {"ushort", "short", "u16", "b16", "v8", 2, OP_s_nop},
    {"sshort", "short", "i16", "b16", "v8", 2, OP_s_nop},
    {"dword", "dword", "b32", "b32", "v8", 4, OP_s_nop},
    {"dword", "dword", "b32", "b32", "v8", 4, OP_s_nop},
    {"dword", "dword", "b32", "b32", "v4", 4, OP_s_nop}, /* over its own address */
    {"dwordx2", "dwordx2", "b64", "b64", "v[8:9]", 8, OP_s_nop},
    {"dwordx2", "dwordx2", "b64", "b64", "v[4:5]", 8, OP_s_nop},
    {"dwordx3", "dwordx3", "b96", "b96", "v[8:10]", 12, OP_ds_read_b96},
    {"dwordx4", "dwordx4", "b128", "b128", "v[8:11]", 16, OP_ds_read_b96},
    {"sbyte_d16_hi", "byte_d16_hi", "i8_d16_hi", "b8_d16_hi", "v8", 1, OP_ds_read_u8_d16},
    {"ubyte_d16", "byte", "u8_d16", "b8", "v8", 1, OP_ds_read_u8_d16},
    {"short_d16_hi", "short_d16_hi", "u16_d16_hi", "b16_d16_hi", "v8", 2, OP_ds_read_u8_d16},
};

static const char *const chips[] = {"gfx600",  "gfx700",  "gfx900",    "gfx1030",
                                    "gfx1100", "gfx1200", "gfx1100/64"};

#define HOST_NAME(path, name, ...) #name,
static const char *const host_names[] = {HOST_PATHS(HOST_NAME)};

static Target chip_target(const char *chip)
{
    char name[TARGET_ID_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(chip, "/"), chip);
    return strchr(chip, '/') ? target_with_wave(target_by_name(name), 64) : *target_by_name(name);
}

static uint64_t random_exec(Random *random)
{
    uint64_t bits = random_bits(random);
    switch (random_below(random, 10)) {
    case 0: return bits;
    case 1: return bits & random_bits(random) & random_bits(random) & random_bits(random);
    case 2: return UINT64_MAX << bits % 24;
    case 3: return low_bits(bits % 64);
    default: return UINT64_MAX;
    }
}

/* Leaves offsets in v4 and addresses in v[6:7]: rows of lanes, with a stride within each. */
static void add_addresses(Random *random, const Target *target, int bytes, unsigned alignment,
                          Text *code)
{
    static const int strides[] = {0, 0, 1, 2, 3, 4, 4, 8, 16, 12, 52, -4};
    static const int columns[] = {63, 63, 15, 7}, row_strides[] = {0, 1, 4, 9};
    static const unsigned masks[] = {0x3ff, 0x7ff, 0x7ff, 0x7fe, 0x7fc, 0x7fc, 0x7f0};
    int column = RANDOM_PICK(random, columns);
    int stride = random_chance(random, 40) ? bytes : RANDOM_PICK(random, strides);
    bool is_wave32 = target_wave_lanes(target) == 32;
    text_printf(code, "s_mov_b%d %s, -1\n", is_wave32 ? 32 : 64, is_wave32 ? "exec_lo" : "exec");
    text_printf(code, "v_and_b32 v4, %d, v0\nv_xor_b32 v5, v4, v0\n", column);
    text_printf(code, "v_mad_i32_i24 v4, v4, %d, s23\n", stride);
    text_printf(code, "v_mad_i32_i24 v4, v5, %d, v4\n", RANDOM_PICK(random, row_strides));
    text_printf(code, "v_and_b32 v4, %u, v4\n", RANDOM_PICK(random, masks) & -alignment);
    text_printf(code, "%s v6, %s, s4, v4\nv_mov_b32 v7, s5\n",
                isa_mnemonic(target, OP_v_add_co_u32), is_wave32 ? "vcc_lo" : "vcc");
    uint64_t exec = random_exec(random);
    text_printf(code, "s_cmp_eq_u32 s22, %d\ns_cselect_b32 exec_lo, -1, %" PRIu32 "\n", TURNS - 1,
                (uint32_t)exec);
    if (!is_wave32)
        text_printf(code, "s_cselect_b32 exec_hi, -1, %" PRIu64 "\n", exec >> 32);
    text_printf(code,
                "s_mov_b32 s10, %d\ns_mov_b32 m0, s10\ns_mov_b32 s19, s11\ns_mov_b64 s[20:21], 8\n",
                random_chance(random, 80) ? 2200 : 200);
}

static void add_transfer(Random *random, const Target *target, Text *code)
{
    const struct Width *width;
    do {
        width = &widths[random_below(random, COUNT_OF(widths))];
    } while (!isa_available(target, width->needs));
    unsigned offset = (unsigned)random_below(random, 64) & (random_chance(random, 70) ? ~15u : ~0u);
    bool loads = random_chance(random, 50);
    const char *verb = loads ? "load" : "store", *suffix = loads ? width->load : width->store;
    const char *data = width->data;
    add_addresses(random, target, width->bytes, 1, code);
    switch (random_below(random, isa_available(target, OP_scratch_load_dword) ? 8 : 6)) {
    case 0: text_printf(code, "buffer_%s_%s %s, v4, s[8:11], s20 offen", verb, suffix, data); break;
    case 1:
        text_printf(code, "buffer_%s_%s %s, v4, s[12:15], s21 offen", verb, suffix, data);
        break;
    case 2:
        if (loads)
            text_printf(code, "ds_read_%s %s, v4", width->ds_load, data);
        else
            text_printf(code, "ds_write_%s v4, %s", width->ds_store, data);
        break;
    case 3:
        text_printf(code, "ds_%s offset0:%u offset1:3\n",
                    !loads        ? "write2_b32 v4, v9, v8"
                    : offset & 16 ? "read2_b64 v[8:11], v4"
                    : offset & 32 ? "read2_b32 v[8:9], v4"
                                  : "read2_b32 v[4:5], v4",
                    offset);
        return;
    case 6:
        text_printf(code, loads ? "scratch_load_%s %s, v4, off" : "scratch_store_%s v4, %s, off",
                    suffix, data);
        break;
    case 7:
        text_printf(code, loads ? "global_load_%s %s, v4, s[4:5]" : "flat_store_%s v[6:7], %s",
                    suffix, data);
        break;
    default:
        if (target_has(target, FEATURE_ADDR64))
            text_printf(code, "buffer_%s_%s %s, v[6:7], s[16:19], 0 addr64", verb, suffix, data);
        else if (loads)
            text_printf(code, "global_load_%s %s, v[6:7], off", suffix, data);
        else
            text_printf(code, "global_store_%s v4, %s, s[4:5]", suffix, data);
    }
    text_printf(code, " offset:%u\n", offset);
}

static void add_atomic(Random *random, const Target *target, Text *code)
{
    static const char *const in_lds[] = {"add_u32 v4, v8", "max_rtn_i32 v9, v4, v8",
                                         "mskor_b32 v4, v8, v9",
                                         "min_rtn_u64 v[8:9], v4, v[10:11]"};
    static const char *const in_memory[] = {"add v8", "umax v8", "inc v8", "xor_x2 v[8:9]"};
    const char *returns = target_has(target, FEATURE_TH_SCOPE) ? "th:TH_ATOMIC_RETURN" : "glc";
    bool is_reversed = !isa_available(target, OP_ds_cmpst_rtn_b32);
    add_addresses(random, target, 8, 8, code);
    /* The swaps first load what they compare, so that some succeed. */
    switch (random_below(random, 6)) {
    case 0:
        text_printf(code, "ds_read_b32 v9, v4\nds_%s\n",
                    is_reversed ? "cmpstore_rtn_b32 v10, v4, v8, v9"
                                : "cmpst_rtn_b32 v10, v4, v9, v8");
        break;
    case 1:
        text_printf(code,
                    "buffer_load_dword v9, v4, s[8:11], s20 offen\n"
                    "buffer_atomic_cmpswap v[8:9], v4, s[8:11], s20 offen %s\n",
                    returns);
        break;
    case 2:
    case 3: text_printf(code, "ds_%s offset:16\n", RANDOM_PICK(random, in_lds)); break;
    default:
        text_printf(code, "buffer_atomic_%s, v4, s[8:11], s20 offen %s\n",
                    RANDOM_PICK(random, in_memory), random_chance(random, 50) ? returns : "");
    }
}

/* A handler learns its region and its pattern from a whole wave, and then meets other addresses. */
static void add_access(Random *random, const Target *target, int number, Text *code)
{
    static const int shifts[] = {0, 1, 4, 16, 16, 32};
    text_printf(code, "s_mov_b32 s22, %d\nagain%d:\ns_mul_i32 s23, s22, %d\n", TURNS - 1, number,
                RANDOM_PICK(random, shifts));
    (random_chance(random, 15) ? add_atomic : add_transfer)(random, target, code);
    text_add(code, "v_xor_b32 v12, v12, v4\nv_xor_b32 v13, v13, v5\n");
    for (int i = 8; i < 12; i++)
        text_printf(code, "v_mad_u32_u24 v%d, v%d, 33, v%d\nv_xor_b32 v%d, v%d, v1\n", i + 4, i + 4,
                    i, i, i + 4);
    text_printf(code, "s_sub_u32 s22, s22, 1\ns_cbranch_scc0 again%d\n", number);
}

/* The same however an access is cut into pieces. */
static void hash_access(void *sum, const Step *step, const Access *access)
{
    FOR_EACH_BIT(lane, access->lanes) {
        if ((access->following | access->repeating) >> lane & 1) {
            uint64_t distance = access->following >> lane & 1 ? access->bytes : 0;
            EXPECT(access->addr[lane] == access->addr[lane - 1] + distance, "a wrong hint");
        }
        uint64_t who =
            mix_bits(step->address << 16 | lane << 4 | access->space << 2 | access->kind);
        for (unsigned i = 0; i < access->bytes; i++)
            *(uint64_t *)sum += mix_bits(who ^ (access->addr[lane] + i) << 5 ^ (access->part + i));
    }
}

TEST_ROWS(every_path_gives_the_same_bits, 4 * COUNT_OF(chips))
{
    Target target = chip_target(chips[row % COUNT_OF(chips)]);
    char chip[TARGET_ID_SIZE];
    snprintf(chip, sizeof chip, "%s/%u", target.name, target_wave_lanes(&target));
    Random random = {(uint64_t)row};
    Text code = {0};
    for (int i = 0; i < 60; i++)
        add_access(&random, &target, i, &code);
    uint64_t seen = 0;
    const Observer observer = {&seen, .access = hash_access};
    Sample *general = sample_run_general(
        (SamplePlan){chip, code.data, .buffer_bytes = BUFFER_BYTES, .observer = &observer});
    uint64_t wanted = seen;
    /* Some handlers serve only runs that nothing observes. */
    for (unsigned run = 0; run < 2 * HOST_PATH_COUNT; run++) {
        if (!host_path_available(run / 2))
            continue;
        seen = 0;
        Sample *fast = sample_run((SamplePlan){chip, code.data, .buffer_bytes = BUFFER_BYTES,
                                               .host = host_names[run / 2],
                                               .observer = run % 2 ? &observer : NULL});
        sample_expect(fast, "");
        ck_assert_mem_eq(fast->buffer->bytes, general->buffer->bytes, BUFFER_BYTES);
        ck_assert_mem_eq(fast->result.registers.vector[8], general->result.registers.vector[8],
                         8 * sizeof(Vreg));
        ck_assert_uint_eq(seen, run % 2 ? wanted : 0);
        sample_free(fast);
    }
    sample_free(general);
    text_free(&code);
}

/* Loops whose access is in range at first. v[2:3] and v1 are 4 * lane into 1024 bytes. */
static const struct {
    const char *setup, *access, *step;
    uint32_t turns; /* before it faults */
    int lane;
} walks[] = {
    {"", "global_load_dword v4, v[2:3], off", "v_add_u32 v2, 1, v2", 769, 63},
    {"", "flat_store_dword v[2:3], v0", "v_add_u32 v2, 4, v2", 193, 63},
    {"", "global_load_dword v4, v[2:3], off offset:8", "v_add_u32 v2, -1, v2", 9, 0},
    {"", "global_store_dword v1, v0, s[4:5]", "s_add_u32 s4, s4, 4", 193, 63},
    {"", "global_load_dword v4, v1, s[4:5] offset:4", "s_sub_u32 s4, s4, 4", 2, 0},
    {"v_mov_b32 v1, 1016", "global_load_dword v4, v1, s[4:5]", "v_add_u32 v1, 4, v1", 2, 0},
    {"", "global_load_ubyte v4, v[2:3], off", "v_add_u32 v2, v0, v2", 13, 61},
    {"", "global_store_dwordx3 v[2:3], v[8:10], off", "v_add_u32 v2, 4, v2", 191, 63},
    {"s_bitset0_b64 exec, 63", "global_store_short v[2:3], v0, off", "v_add_u32 v2, 1, v2", 775,
     62},
    {"v_mul_u32_u24 v5, v0, v0", "global_load_ubyte v4, v1, s[4:5] offset:1",
     "v_add_u32 v1, v5, v1\nv_and_b32 v1, 1023, v1", 51, 29},
    /* One lane's high dword, one lane's low dword, and low dwords that wrap round */
    {"", "global_load_dword v4, v[2:3], off", "v_writelane_b32 v3, 0, 37", 1, 37},
    {"", "global_store_dword v[2:3], v0, off", "v_writelane_b32 v2, 0, 21", 1, 21},
    {"s_sub_u32 s6, s4, 0xffffffe0\ns_subb_u32 s7, s5, 0\nv_and_b32 v1, 60, v1\n"
     "v_add_u32 v5, 0xffffffe0, v1\ns_mov_b64 s[8:9], s[4:5]",
     "global_load_dword v4, v1, s[8:9]", "s_mov_b64 s[8:9], s[6:7]\nv_mov_b32 v1, v5", 1, 8},
    {"", "global_atomic_add v4, v[2:3], v0, off glc", "v_add_u32 v2, 2, v2", 1, 0},
    {"v_lshlrev_b32 v1, 3, v0", "global_atomic_add_x2 v1, v[8:9], s[4:5]", "v_add_u32 v1, 4, v1", 1,
     0},
    {"", "s_load_dword s6, s[4:5], 1016", "s_add_u32 s4, s4, 4", 2, NO_LANE},
};

TEST_ROWS(an_access_that_walks_out_of_its_buffer_faults_at_once, COUNT_OF(walks))
{
    Text code = {0};
    text_printf(&code,
                "%s\ns_mov_b32 s20, 0\nagain:\n%s\n%s\ns_add_u32 s20, s20, 1\ns_branch again",
                walks[row].setup, walks[row].access, walks[row].step);
    for (HostPath path = 0; path < HOST_PATH_COUNT; path++) {
        if (!host_path_available(path))
            continue;
        Sample *sample = sample_run((SamplePlan){.code = code.data, .host = host_names[path]});
        ck_assert_ptr_nonnull(sample->result.fault);
        ck_assert_str_eq(sample->result.fault->kind, FAULT_ADDRESS);
        ck_assert_uint_eq(sample_value(sample, "s20"), walks[row].turns);
        ck_assert_int_eq(sample->result.fault->lane, walks[row].lane);
        sample_free(sample);
    }
    text_free(&code);
}

TEST(every_memory_instruction_has_a_plan)
{
    for (Opcode op = 0; op < OP_COUNT; op++) {
        Inst inst = isa_make(op, FORM_PLAIN);
        Unit unit = isa_unit(&inst);
        MemoryPlan plan;
        bool is_memory =
            unit == UNIT_SMEM || unit == UNIT_LDS || unit == UNIT_VMEM || unit == UNIT_EXPORT;
        EXPECT(plan_make(target_by_name("gfx900"), &inst, &plan) ==
                   (is_memory && !isa_is_graphics(op)),
               "%s", isa_rows[op].name);
        if (!plan.execute)
            continue;
        EXPECT((plan.bytes != 0) == ((isa_rows[op].flags & ATOMIC) != 0) &&
                   (plan.atomic != ATOMIC_NONE) == isa_is(&inst, ATOMIC) &&
                   (plan.components != 0) == isa_is(&inst, FORMATTED),
               "the ACCESS of %s is at odds with its flags", isa_rows[op].name);
    }
}

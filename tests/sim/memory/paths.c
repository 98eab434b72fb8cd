/* The fast paths against the general one, on random addresses of every shape. */
#include "core/random.h"
#include "sim/memory/plan.h"
#include "tests/sim/sample.h"

#include <stdio.h>

static const char *const widths[] = {"ubyte", "sbyte",   "ushort", "sshort",
                                     "dword", "dwordx2", "dwordx4"};
static const char *const stored_widths[] = {"byte",  "byte",    "short",  "short",
                                            "dword", "dwordx2", "dwordx4"};
static const char *const ds_widths[] = {"u8", "i8", "u16", "i16", "b32", "b64", "b64"};
static const char *const ds_stored_widths[] = {"b8", "b8", "b16", "b16", "b32", "b64", "b64"};
static const char *const data[] = {"v8", "v8", "v8", "v8", "v8", "v[8:9]", "v[8:11]"};

/* Leaves offsets in v4 and addresses in v[6:7]. */
static void add_addresses(Random *random, const Target *target, Text *code)
{
    static const int strides[] = {0, 1, 2, 4, 8, 16, 12, 52};
    static const int masks[] = {0x1ff, 0x1fc, 0x1f0, 0x1e0, 0x1ff};
    text_printf(code, "s_mov_b64 exec, -1\nv_mul_u32_u24 v4, %d, v0\nv_and_b32 v4, %d, v4\n",
                RANDOM_PICK(random, strides), RANDOM_PICK(random, masks));
    text_printf(code, "%s v6, %s, s4, v4\nv_mov_b32 v7, s5\n",
                isa_mnemonic(target, OP_v_add_co_u32),
                target_wave_lanes(target) == 32 ? "vcc_lo" : "vcc");
    if (random_chance(random, 30))
        text_printf(code, "s_mov_b32 exec_lo, %u\n", (unsigned)random_bits(random));
    text_printf(code,
                "s_mov_b32 s10, %d\ns_mov_b32 m0, s10\ns_mov_b32 s19, s11\ns_mov_b64 s[20:21], 8\n",
                random_chance(random, 80) ? 1000 : 200);
}

static void add_access(Random *random, const Target *target, Text *code)
{
    size_t width = random_below(random, COUNT_OF(widths));
    unsigned offset = (unsigned)random_below(random, 64) & (random_chance(random, 70) ? ~15u : ~0u);
    bool loads = random_chance(random, 50);
    const char *verb = loads ? "load" : "store", *suffix = (loads ? widths : stored_widths)[width];
    const char *registers = data[width], *ds_registers = data[MIN_OF(width, 5)];
    switch (random_below(random, isa_available(target, OP_scratch_load_dword) ? 6 : 5)) {
    case 0:
        text_printf(code, "buffer_%s_%s %s, v4, s[8:11], s20 offen", verb, suffix, registers);
        break;
    case 1:
        text_printf(code, "buffer_%s_%s %s, v4, s[12:15], s21 offen", verb, suffix, registers);
        break;
    case 2:
        if (loads)
            text_printf(code, "ds_read_%s %s, v4", ds_widths[width], ds_registers);
        else
            text_printf(code, "ds_write_%s v4, %s", ds_stored_widths[width], ds_registers);
        break;
    case 3:
        text_printf(code, "ds_%s offset0:%u offset1:3\n",
                    loads ? "read2_b32 v[8:9], v4" : "write2_b32 v4, v9, v8", offset);
        text_add(code,
                 random_chance(random, 50) ? "ds_add_u32 v4, v8" : "ds_max_rtn_i32 v9, v4, v8");
        break;
    case 5:
        if (loads)
            text_printf(code, "scratch_load_%s %s, v4, off", suffix, registers);
        else
            text_printf(code, "scratch_store_%s v4, %s, off", suffix, registers);
        break;
    default:
        if (target_has(target, FEATURE_ADDR64))
            text_printf(code, "buffer_%s_%s %s, v[6:7], s[16:19], 0 addr64", verb, suffix,
                        registers);
        else if (loads)
            text_printf(code, "global_load_%s %s, v[6:7], off", suffix, registers);
        else
            text_printf(code, "global_store_%s v4, %s, s[4:5]", suffix, registers);
    }
    text_printf(code, " offset:%u\n", offset);
    for (int i = 8; i < 12; i++)
        text_printf(code, "v_mad_u32_u24 v%d, v%d, 33, v%d\nv_xor_b32 v%d, v%d, v1\n", i + 4, i + 4,
                    i, i, i + 4);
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

TEST_ROWS(every_path_gives_the_same_bits, 42)
{
    static const char *const chips[] = {"gfx600",  "gfx700",  "gfx900",
                                        "gfx1030", "gfx1100", "gfx1200"};
    const Target *target = target_by_name(chips[row % COUNT_OF(chips)]);
    char chip[TARGET_ID_SIZE];
    snprintf(chip, sizeof chip, "%s/%u", target->name, target_wave_lanes(target));
    Random random = {(uint64_t)row};
    Text code = {0};
    for (int i = 0; i < 60; i++) {
        add_addresses(&random, target, &code);
        add_access(&random, target, &code);
    }
    uint64_t seen = 0;
    const Observer observer = {&seen, .access = hash_access};
    Sample *general = sample_run_general((SamplePlan){chip, code.data, .observer = &observer});
    uint64_t wanted = seen;
    for (int best = 0; best < 2; best++) {
        seen = 0;
        Sample *fast = sample_run(
            (SamplePlan){chip, code.data, .host = best ? NULL : "baseline", .observer = &observer});
        ck_assert_mem_eq(fast->buffer->bytes, general->buffer->bytes, SAMPLE_BYTES);
        ck_assert_mem_eq(fast->result.registers.vector[8], general->result.registers.vector[8],
                         8 * sizeof(Vreg));
        ck_assert_uint_eq(seen, wanted);
        sample_free(fast);
    }
    sample_free(general);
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

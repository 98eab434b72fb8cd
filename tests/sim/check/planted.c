/*
 * Each kernel runs twice under all checkers: as written, when it must be clean, and without its
 * lines that begin with '+', when it must give one finding, of the planted kind.
 */
#include "tests/sim/sample.h"

typedef struct {
    const char *mcpu, *code;
    const char *said; /* in the finding as it is printed; NULL if there is no '+' line */
    uint32_t items, group_items;
} Plant;

static Sample *run_plant(const Plant *plant, bool repaired)
{
    Text code = {0};
    for (const char *line = plant->code; *line;) {
        size_t length = strcspn(line, "\n");
        if (*line != '+' || repaired)
            text_add_bytes(&code, line + (*line == '+'), length - (*line == '+'));
        text_add_char(&code, '\n');
        line += length + (line[length] != 0);
    }
    Sample *sample = sample_run((SamplePlan){plant->mcpu, code.data, .grid = {plant->items},
                                             .group = {plant->group_items}, .zeroed = true,
                                             .checks = CHECK_ALL, .max_steps = 20000});
    sample_expect(sample, "");
    text_free(&code);
    return sample;
}

static void check_plant(const char *kind, const Plant *plant)
{
    for (int broken = 0; broken <= (plant->said != NULL); broken++) {
        Sample *sample = run_plant(plant, !broken);
        Text said = {0};
        FOR_EACH(finding, &sample->findings.list)
            finding_render(finding, false, &said);
        EXPECT(sample->findings.list.count == (size_t)broken, "%s\ngave:\n%s", plant->code,
               text_string(&said));
        if (broken) {
            ck_assert_str_eq(sample->findings.list.items[0].kind, kind);
            EXPECT_CONTAINS(said.data, plant->said);
        }
        text_free(&said);
        sample_free(sample);
    }
}

#define NAMED_PLANTS(name, kind, ...)                   \
    static const Plant name##_plants[] = {__VA_ARGS__}; \
    TEST_ROWS(name##_is_found, COUNT_OF(name##_plants)) \
    {                                                   \
        check_plant(kind, &name##_plants[row]);         \
    }
#define PLANTS(kind, ...) NAMED_PLANTS(kind, #kind, __VA_ARGS__)
#define WAVE(chip, text, message)                         \
    {                                                     \
        .mcpu = (chip), .code = (text), .said = (message) \
    }
#define WAVES(text, message)              \
    {                                     \
        "gfx900", text, message, 128, 128 \
    }
#define GROUPS(text, message)            \
    {                                    \
        "gfx900", text, message, 128, 64 \
    }

#define LOAD(reg) "global_load_dword " reg ", v[2:3], off\n"
#define STORE(reg) "global_store_dword v[2:3], " reg ", off\n"
#define LOAD_TO_LDS "buffer_load_dword v1, s[8:11], 0 offen lds\n"
#define LDS_DIRECT "s_mov_b32 m0, 0x20000\ns_nop 0\nv_mov_b32 v4, lds_direct\n"
#define OWN_SLOT "v_lshlrev_b32 v4, 2, v0\nv_xor_b32 v5, 256, v4\n"
#define WAIT_ALL "s_waitcnt vmcnt(0) lgkmcnt(0)\n"

/* clang-format off */
PLANTS(waitcnt,
    WAVE("gfx900", LOAD("v4") LOAD("v5") "+s_waitcnt vmcnt(1)\nv_mov_b32 v6, v4", "needs `s_waitcnt vmcnt(1)` before line 4"),
    WAVE("gfx900", LOAD("v4") STORE("v0") "+s_waitcnt vmcnt(1)\nv_mov_b32 v4, 0", "v4 is overwritten"),
    WAVE("gfx900", "s_load_dword s20, s[4:5], 0\ns_load_dword s21, s[4:5], 4\ns_waitcnt lgkmcnt(1)\n"
                   "+s_waitcnt lgkmcnt(0)\ns_mov_b32 s22, s20", "lgkmcnt(0)"),
    WAVE("gfx900", "ds_read_b32 v4, v1\ns_load_dword s21, s[4:5], 4\ns_waitcnt lgkmcnt(1)\n"
                   "+s_waitcnt lgkmcnt(0)\nv_mov_b32 v5, v4", "lgkmcnt(0)"),
    WAVE("gfx900", "ds_read_b32 v4, v1\n+s_waitcnt lgkmcnt(0)\n" LOAD("v4"), "v4 is overwritten"),
    WAVE("gfx900", LOAD("v4") LOAD("v4") "ds_read_b32 v5, v1\nds_read_b32 v5, v1", NULL),
    WAVE("gfx803", "flat_load_dword v4, v[2:3]\nflat_load_dword v5, v[2:3]\ns_waitcnt vmcnt(1)\nv_mov_b32 v6, v4", NULL),
    WAVE("gfx803", "v_mov_b32 v2, 0x10000\nflat_load_dword v4, v[1:2]\ns_waitcnt vmcnt(0)\n"
                   "+s_waitcnt lgkmcnt(0)\nv_mov_b32 v6, v4", "lgkmcnt(0)"),
    WAVE("gfx803", "flat_load_dword v4, v[2:3]\n.rept 14\nflat_load_dword v5, v[2:3]\n.endr\ns_waitcnt vmcnt(15)\n"
                   "+flat_load_dword v5, v[2:3]\nv_mov_b32 v6, v4", "vmcnt(14)"),
    WAVE("gfx600", "buffer_store_dword v0, v1, s[8:11], 0 offen\n+s_waitcnt expcnt(0)\nv_mov_b32 v0, 0", "expcnt(0)"),
    WAVE("gfx700", "buffer_store_dword v0, v1, s[8:11], 0 offen\nv_mov_b32 v0, 0", NULL),
    WAVE("gfx900", "s_mov_b64 exec, 1\n" LOAD("v4") "s_mov_b64 exec, 2\nv_mov_b32 v4, 0", NULL),
    WAVE("gfx803", "flat_load_dword v9, v[2:3]\ns_mov_b32 m0, 5\n+s_waitcnt vmcnt(0)\nv_movrels_b32 v6, v4", "v9 is read"),
    WAVE("gfx803", "s_mov_b32 m0, 0x10000\n" LOAD_TO_LDS LOAD_TO_LDS "+s_waitcnt vmcnt(0)\nds_read_b32 v4, v1 offset:128", "`s_waitcnt vmcnt(0)` before line 5"),
    WAVE("gfx803", "s_mov_b32 m0, 0x10000\n" LOAD_TO_LDS "ds_read_b32 v4, v1 offset:256", NULL),
    WAVES("v_readfirstlane_b32 s20, v0\ns_lshl_b32 m0, s20, 2\n" OWN_SLOT LOAD_TO_LDS "+s_waitcnt vmcnt(0)\ns_barrier\n"
          "ds_read_b32 v6, v5", "`s_waitcnt vmcnt(0)` before line 7"),
    WAVES("ds_add_u32 v1, v0\ns_barrier\nds_add_u32 v1, v0", NULL),
    WAVES(OWN_SLOT "ds_write_b32 v4, v0\n+s_waitcnt lgkmcnt(0)\ns_barrier\nds_add_u32 v5, v0", "warning: LDS address 256 is used before wave 1's store"),
    WAVES(OWN_SLOT "ds_write_b32 v4, v0\n+s_waitcnt lgkmcnt(0)\ns_barrier\nds_read_b32 v6, v5", "`s_waitcnt lgkmcnt(0)` before line 5"))

PLANTS(hazard,
    WAVE("gfx900", "v_mov_b32 v4, v0\ns_nop 0\n+s_nop 0\nv_mov_b32 v5, v4 row_shr:1 bound_ctrl:0", "needs `s_nop 0` before line 4"),
    WAVE("gfx803", "v_readfirstlane_b32 s20, v0\n+s_nop 4\nbuffer_load_dword v4, off, s[8:11], s20", "`s_nop 4`"),
    WAVE("gfx600", "s_mov_b32 s10, 64\n+s_nop 3\ns_buffer_load_dword s20, s[8:11], 0", "warning: s_buffer_load needs 4"),
    WAVE("gfx700", "v_readfirstlane_b32 s20, v0\nbuffer_load_dword v4, off, s[8:11], s20", NULL),
    WAVE("gfx600", "v_cmp_eq_u32 vcc, 0, v0\n+s_nop 3\nv_div_fmas_f32 v4, v0, v0, v0", "v_div_fmas needs 4"))

PLANTS(bounds,
    WAVE("gfx900", "s_movk_i32 s10, 252\n+s_movk_i32 s10, 256\nbuffer_store_dword v0, v1, s[8:11], 0 offen", "offset 252 is outside"),
    WAVE("gfx900", "s_mov_b32 s10, 4\n+s_mov_b32 s10, 8\ns_buffer_load_dwordx2 s[20:21], s[8:11], 0", "gives 0"),
    WAVE("gfx803", "s_mov_b32 m0, 0\n+s_mov_b32 m0, -1\nds_write_b32 v1, v0", "`s_mov_b32 m0, -1`"),
    WAVE("gfx900", "+v_lshrrev_b32 v1, 4, v1\nds_write_b8 v1, v0 offset:65500", "workgroup's 65536 bytes"))

/* Group 0 writes data and then a flag; group 1 waits for the flag and reads the data. */
#define MESSAGE(release, acquire)                                                                 \
    "v_mov_b32 v4, 0\nv_mov_b32 v5, 1\ns_cmp_eq_u32 s2, 0\ns_cbranch_scc0 wait\n" STORE("v0")     \
    release "s_waitcnt vmcnt(0)\nglobal_atomic_add v4, v5, s[4:5] offset:512\ns_endpgm\n"         \
    "wait: global_load_dword v6, v4, s[4:5] offset:512 glc\n" WAIT_ALL "v_cmp_eq_u32 vcc, 0, v6\n" \
    "s_cbranch_vccnz wait\n" acquire "buffer_wbinvl1_vol\n" LOAD("v7")

/* Each wave in turn adds to a word at `flag`, before and after a store that all of them make. */
#define TURNS(flag)                                                                      \
    "v_readfirstlane_b32 s20, v0\ns_add_u32 s20, s20, s2\ns_lshl_b32 s20, s20, 2\n"      \
    "v_and_b32 v1, 252, v1\nv_mov_b32 v4, s20\n" flag                                    \
    ".rept 2\nglobal_atomic_add v6, v4, v0, s[4:5] offset:512 glc\n" WAIT_ALL ".endr\n" \
    "global_store_dword v1, v0, s[4:5]\n" WAIT_ALL "global_atomic_add v4, v0, s[4:5] offset:512"

/* One lane of each wave takes a lock, adds to a word, and frees the lock with a plain store. */
#define LOCKED(take)                                                                         \
    "s_mov_b64 exec, 1\nv_mov_b32 v4, 0\nv_mov_b32 v5, 1\nspin:\n" take WAIT_ALL             \
    "v_cmp_ne_u32 vcc, 0, v6\ns_cbranch_vccnz spin\nbuffer_wbinvl1_vol\n"                    \
    "global_atomic_add v4, v5, s[4:5] offset:4\n" WAIT_ALL "global_store_dword v4, v4, s[4:5]"
#define SWAP "v_mov_b32 v6, 0\n+global_atomic_swap v6, v4, v5, s[4:5] glc\n"

PLANTS(race,
    WAVES(LOCKED(SWAP), "races with a store"),
    GROUPS(LOCKED(SWAP), "races with a store"),
    GROUPS(LOCKED("v_mov_b32 v6, 0\n+global_load_dword v6, v4, s[4:5] glc\n"), "races with a store"),
    WAVES(OWN_SLOT "ds_write_b32 v4, v0\n" WAIT_ALL "+s_barrier\n" LDS_DIRECT, "load at LDS address 0 races"),
    WAVES(TURNS("+v_mov_b32 v4, 0\n"), "races with a store by wave 0"),
    GROUPS(TURNS("+v_mov_b32 v4, 0\n"), "races with a store by wave 0"),
    /* Group 2 hears of group 0's store only through group 1. */
    {"gfx900", "v_lshlrev_b32 v4, 2, s2\nglobal_load_dword v6, v4, s[4:5] offset:512 glc\n" WAIT_ALL "buffer_wbinvl1_vol\n"
               "s_cmp_eq_u32 s2, 1\ns_cbranch_scc1 pass\n" STORE("v0") WAIT_ALL
               "pass: v_add_u32 v4, 4, v4\nv_mov_b32 v5, 0x100\nv_cmp_eq_u32 vcc, 8, v4\n+s_mov_b64 vcc, 0\n"
               "v_cndmask_b32 v4, v4, v5, vcc\nglobal_store_dword v4, v0, s[4:5] offset:512", "workgroup (0, 0, 0)", 192, 64},
    WAVES(OWN_SLOT "ds_write_b32 v4, v0\n" WAIT_ALL "+s_barrier\nv_cmpx_lt_u32 vcc, 63, v0\nds_read_b32 v6, v5",
          "load at LDS address 0 races with a store by wave 0, with no s_barrier between them"),
    WAVES(OWN_SLOT "ds_read_b32 v6, v5\n" WAIT_ALL "+s_barrier\nv_cmpx_lt_u32 vcc, 63, v0\nds_write_b32 v4, v0",
          "store at LDS address 256 races with a load by wave 0"),
    WAVES("v_lshlrev_b32 v4, 2, v0\nds_write_b32 v4, v0\n" WAIT_ALL "+s_barrier\nv_or_b32 v5, 256, v4\n"
          "ds_read_b32 v6, v5\n" WAIT_ALL "global_store_dword v4, v6, s[4:5]", "races with a load"),
    WAVES("+v_lshlrev_b32 v1, 2, v0\nglobal_store_dword v1, v0, s[4:5]", "races with a store by wave 0 [race]"),
    GROUPS("+v_lshl_add_u32 v1, s2, 8, v1\nglobal_store_dword v1, v0, s[4:5]", "wave 0 of workgroup (0, 0, 0)"),
    GROUPS("v_add_u32 v1, s2, v1\nglobal_store_byte v1, v0, s[4:5]\nglobal_load_ubyte v4, v1, s[4:5] offset:2", NULL),
    GROUPS("global_atomic_add v[2:3], v0, off\n" "global_load_dword v4, v[2:3], off offset:256", NULL),
    GROUPS(MESSAGE("+", ""), "load at data+0x0 races with a store"),
    GROUPS(MESSAGE("", "+"), "fix: needs `buffer_wbinvl1` before line"),
    /* The load that starts a compare-and-swap loop may see any value. */
    WAVES("global_atomic_add v1, v0, s[4:5] offset:256\nv_or_b32 v4, 256, v1\nglobal_load_dword v7, v4, s[4:5]\n" WAIT_ALL
          "v_mov_b32 v6, 1\n+global_atomic_cmpswap v4, v[6:7], s[4:5]", "races with a"),
    WAVES("v_readfirstlane_b32 s20, v0\ns_cmp_eq_u32 s20, 0\n+s_cmp_eq_u32 0, 0\ns_cbranch_scc0 end\ns_barrier\nend: s_endpgm",
          "wave 1 never reaches this barrier"))

PLANTS(uninit,
    WAVE("gfx900", "+ds_write_b32 v1, v0\n" WAIT_ALL LDS_DIRECT STORE("v4"), "(LDS)"),
    WAVE("gfx900", "+v_mov_b32 v4, 0\nv_add_u32 v5, v4, v0\n" STORE("v5"), "unwritten v4 is first read here"),
    WAVE("gfx900", "+v_mov_b32 v4, 0\nv_mul_f32 v5, 2.0, v4\n" STORE("v5"), "(v4)"),
    WAVE("gfx900", "v_add_u32 v5, v4, v6\n+v_mov_b32 v5, 0\n" STORE("v5"), "(v4)"),
    WAVE("gfx900", "s_mov_b32 exec_hi, 0\n+s_mov_b64 exec, -1\nv_mov_b32 v4, 0\ns_mov_b64 exec, -1\n" STORE("v4"), "lane 32"),
    WAVE("gfx900", "+s_mov_b32 s20, 0\ns_load_dword s21, s[4:5], s20", "this address"),
    WAVE("gfx900", "+s_mov_b32 s20, 0\ns_cmp_eq_u32 s20, 7\ns_cbranch_scc1 end\ns_nop 0\nend: s_endpgm", "this branch"),
    WAVE("gfx900", "+v_mov_b32 v4, 0\nv_cmp_eq_u32 vcc, 7, v4\ns_and_saveexec_b64 s[20:21], vcc\ns_cbranch_execz end\nend: s_endpgm", "this branch"),
    WAVE("gfx900", "+ds_write_b32 v1, v0\nds_read_b32 v4, v1\n" WAIT_ALL STORE("v4"), "(LDS)"),
    WAVE("gfx900", "+v_mov_b32 v5, 0\nds_write_b32 v1, v5\nds_read_b32 v4, v1\n" WAIT_ALL STORE("v4"), "(v5)"),
    WAVE("gfx900", "buffer_store_short v0, off, s[12:15], 0\n+buffer_store_short v0, off, s[12:15], 0 offset:2\n"
                   "buffer_load_dword v4, off, s[12:15], 0\n" WAIT_ALL STORE("v4"), "(scratch)"),
    WAVE("gfx900", "+ds_write_b32 v1, v0\nds_add_u32 v1, v0\nds_read_b32 v4, v1\n" WAIT_ALL STORE("v4"), "(LDS)"),
    /* What compilers do with undefined values. */
    WAVE("gfx900", "v_cmp_eq_u32 vcc, 0, v0\ns_andn2_b64 s[20:21], s[20:21], exec\ns_or_b64 s[20:21], s[20:21], vcc\n"
                   "s_and_saveexec_b64 s[22:23], s[20:21]", NULL),
    WAVE("gfx900", "v_mov_b32 v4, v0\nv_mad_u64_u32 v[4:5], vcc, v0, v0, v[4:5]\n" STORE("v4"), NULL),
    WAVE("gfx900", "global_load_short_d16 v4, v[2:3], off\n" WAIT_ALL "v_and_b32 v5, 0xffff, v4\n" STORE("v5")
                   "global_store_short v[2:3], v4, off", NULL),
    WAVE("gfx900", "v_writelane_b32 v4, s2, 3\nbuffer_store_dword v4, off, s[12:15], 0\n"
                   "buffer_load_dword v5, off, s[12:15], 0\n" WAIT_ALL "v_readlane_b32 s20, v5, 3\nv_mov_b32 v6, s20\n" STORE("v6"), NULL),
    WAVE("gfx900", "s_mov_b64 vcc, -1\nv_cndmask_b32 v5, v4, v0, vcc\n" STORE("v5"), NULL))

#define SCALAR_LOAD "s_load_dword s20, s[4:5], 4"
#define SCALAR_STORE "s_store_dword s2, s[4:5], 4\n" WAIT_ALL

NAMED_PLANTS(stale_data, "scalar-cache",
    WAVE("gfx900", STORE("v0") WAIT_ALL "+s_dcache_inv\n" SCALAR_LOAD, "scalar load at data+0x4 may miss a vector store"),
    WAVE("gfx600", "buffer_atomic_add v0, v1, s[8:11], 0 offen\n" WAIT_ALL "+s_dcache_inv\ns_buffer_load_dword s20, s[8:11], 1", "s_dcache_inv"),
    WAVE("gfx900", "s_dcache_inv\n" STORE("v0") WAIT_ALL "+s_dcache_inv\n" SCALAR_LOAD, "the store is here"),
    WAVE("gfx900", STORE("v0") WAIT_ALL SCALAR_LOAD " glc\ns_load_dword s21, s[4:5], 256", NULL),
    WAVE("gfx900", SCALAR_STORE "+s_dcache_wb", "may never reach memory"),
    WAVE("gfx900", SCALAR_STORE "+s_dcache_wb\n" WAIT_ALL LOAD("v4") "s_dcache_wb", "may miss a scalar store"),
    WAVE("gfx900", SCALAR_STORE SCALAR_LOAD "\ns_dcache_wb", NULL))

PLANTS(addressing,
    WAVE("gfx900", "s_add_u32 s4, s4, 32\ns_mov_b32 s21, 8\n+s_mov_b32 s21, 16\ns_load_dword s20, s[4:5], s21 offset:-16", "error: the offsets of this scalar access add up to -8"),
    WAVE("gfx900", "s_add_u32 s4, s4, 2\n+s_sub_u32 s4, s4, 2\ns_load_dword s20, s[4:5], 2", "warning: the sources disagree"),
    WAVE("gfx900", "ds_write_b32 v1, v0\ns_mov_b32 m0, 16\n+s_mov_b32 m0, 0\ns_nop 0\nds_append v4", "warning: the sources disagree on whether ds_append adds M0"))
/* clang-format on */

TEST(a_finding_is_listed_once_with_its_count)
{
    Sample *sample = sample_run(
        (SamplePlan){.code = LOAD("v4") "v_mov_b32 v5, v4", .grid = {640}, .checks = CHECK_ALL});
    ck_assert_uint_eq(sample->findings.list.count, 1);
    const Finding *finding = sample->findings.list.items;
    ck_assert(finding->count == 10 && finding->place.line == 2 && finding->cause.line == 1);
    sample_free(sample);
}

TEST(kinds_are_parsed)
{
    Diag diag = {0};
    unsigned kinds = 0;
    ck_assert(check_parse_kinds("waitcnt,Race", NO_LOC, &kinds, &diag));
    ck_assert_uint_eq(kinds, CHECK_WAITCNT | CHECK_RACE);
    ck_assert(!check_parse_kinds("race,", NO_LOC, &kinds, &diag));
    ck_assert(check_parse_kinds(NULL, NO_LOC, &kinds, &diag) && kinds == CHECK_ALL);
    diag_free(&diag);
}

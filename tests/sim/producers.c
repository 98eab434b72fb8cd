#include "sim/last_writer.h"
#include "tests/sim/sample.h"

#define SEVEN "s_movk_i32 s20, 0x7"
#define INVERTED "v_not_b32_e32 v10, v0"
#define THROUGH_LDS(store, load) \
    "v_lshlrev_b32 v8, 3, v0\n" store "\ns_waitcnt lgkmcnt(0)\n" load "\ns_waitcnt lgkmcnt(0)"

/* Each follows SEVEN and INVERTED, and leaves its value in v9. */
static const struct {
    const char *mcpu, *code, *producer;
} ROWS[] = {
    {NULL, "v_mov_b32 v9, s20", SEVEN},
    {NULL, "s_mov_b64 s[22:23], s[20:21]\nv_mov_b32 v9, s22", SEVEN},
    {NULL, "v_writelane_b32 v10, s20, 5\nv_readlane_b32 s21, v10, 5\nv_mov_b32 v9, s21", SEVEN},
    {NULL, "v_writelane_b32 v10, s20, 5\nv_readlane_b32 s21, v10, 4\nv_mov_b32 v9, s21", INVERTED},
    {NULL, "v_readfirstlane_b32 s21, v10\nv_mov_b32 v9, s21", INVERTED},
    {NULL, "v_mov_b32 v9, s20\nv_swap_b32 v10, v9", INVERTED},
    {NULL, "v_mov_b32 v9, s20\nv_swap_b32 v9, v10", INVERTED},
    {NULL, "v_add_u32 v9, s20, v10", "v_add_u32_e32 v9, s20, v10"},
    {NULL, THROUGH_LDS("ds_write_b32 v8, v10", "ds_read_b32 v9, v8"), INVERTED},
    {NULL, THROUGH_LDS("ds_write2_b32 v8, v8, v10 offset1:1", "ds_read_b64 v[8:9], v8"), INVERTED},
    {NULL, THROUGH_LDS("ds_write_b32 v8, v10", "ds_read_i8 v9, v8"), "ds_read_i8 v9, v8"},
    {NULL, THROUGH_LDS("ds_write_b32 v8, v10\nds_write_b8 v8, v0 offset:1", "ds_read_b32 v9, v8"),
     "ds_read_b32 v9, v8"},
    {"gfx90a", "v_accvgpr_write_b32 a0, v10\nv_accvgpr_read_b32 v9, a0", INVERTED},
    {"gfx90a", "v_pk_mov_b32 v[8:9], v[10:11], s[20:21] op_sel:[0,0]", SEVEN},
    {"gfx1100", "v_mov_b32 v9, s20\nv_dual_mov_b32 v10, v9 :: v_dual_mov_b32 v9, v10", INVERTED},
};

TEST_ROWS(the_producer_of_a_stored_value_is_found_past_its_copies, COUNT_OF(ROWS))
{
    Diag diag = {0};
    Sample *sample =
        sample_prepare((SamplePlan){.mcpu = ROWS[row].mcpu,
                                    .lds_argument = 512,
                                    .code = arena_printf(&diag.arena,
                                                         "s_nop 0\n" SEVEN "\n" INVERTED
                                                         "\n%s\nglobal_store_dword v[2:3], v9, off",
                                                         ROWS[row].code)});
    LastWriter writer = {sample->job.kernel->target, .finds_producer = true,
                         .watched = {.address = sample->buffer->base + 9, .size = 1}};
    Observer observer = last_writer_observer(&writer);
    sample->job.observers = &observer;
    sample->job.observer_count = 1;
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    ck_assert_int_eq(writer.lane, 2);
    ck_assert_str_eq(program_place(sample->program, writer.producer, &diag.arena).text,
                     ROWS[row].producer);
    diag_free(&diag);
    last_writer_free(&writer);
    sample_free(sample);
}

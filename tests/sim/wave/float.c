/* The rules of floating point that MPFR cannot vouch for: NaNs, modifiers, legacy forms. */
#include "tests/sim/sample.h"
#include "tests/sim/wave/rig.h"

#include <fenv.h>

TEST(the_callers_rounding_mode_is_neither_used_nor_lost)
{
    Sample *sample = sample_prepare(
        (SamplePlan){.code = "v_mov_b32 v4, 1\nv_add_f32 v4, 1.0, v4", .mcpu = "gfx900"});
    Diag diag = {0};
    fesetround(FE_UPWARD);
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    sample_expect(sample, "v4[0]=0x3f800000");
    sample_free(sample);
}

/* clang-format off */
TEST_EXAMPLES(constants,
    {"gfx900", "", "v_add_f32_e64 v0, 1, 0; v_add_f16_e64 v1, 1.0, 0; v_pk_add_f16 v2, 1.0, 0",
     "v0=1 v1=0x3c00 v2=0x3c00"},
    {"gfx900", "", "v_add_f16_e64 v0, 0.15915494, 0; v_add_f64 v[2:3], 0.5, 4.0",
     "v0=0x3118 V2=4.5d"},
    {"gfx900", "", "v_trunc_f64 v[0:1], 0x40240000", "V0=10.0d"},
)

TEST_EXAMPLES(halves,
    {"gfx803", "v0=0xffff3c00 v1=0x4000", "v_mac_f16 v0, v1, v1", "v0=0x4500"},
    {"gfx900", "v0=0xffff3c00 v2=-1 v1=0x4000",
     "v_mac_f16 v0, v1, v1; v_madak_f16 v2, v1, v1, 0x3c00",
     "v0=0xffff4500 v2=0xffff4500"},
    {"gfx803", "v0=-1 v1=0x4000", "v_fma_f16 v0, v1, v1, v1", "v0=0x4600"},
    {"gfx900", "v0=-1 v2=-1 v3=-1 v1=0x4000",
     "v_fma_f16 v0, v1, v1, v1; v_fma_legacy_f16 v2, v1, v1, v1; v_add_f16 v3, v1, v1",
     "v0=0xffff4600 v2=0x4600 v3=0x4400"},
    {"gfx900", "v1=0x40003c00", "v_pk_add_f16 v0, v1, v1 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]",
     "v0=0xbc004200"},
    {"gfx900", "v1=0xc0003c00 v2=3.0f",
     "v_mad_mix_f32 v0, abs(v1), v1, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
     "v0=5.0f"},
    {"gfx906", "v0=-1 v3=-1 v2=3.0f",
     "v_fma_mixlo_f16 v0, v2, v2, v2; v_fma_mixhi_f16 v3, v2, v2, -v2",
     "v0=0xffff4a00 v3=0x4600ffff"},
    {"gfx906", "v1=0x40003c00 v2=1.0f", "v_dot2_f32_f16 v0, v1, v1, v2 neg_lo:[1,0,0]", "v0=4.0f"},
    {"gfx900", "v1=0x40003c00", "v_pack_b32_f16 v0, v1, -v1 op_sel:[1,0,0]", "v0=0xbc004000"},
    {"gfx900", "v1=0x7bff mode=0x8003f0", "v_add_f16 v0, v1, v1", "v0=0x7bff"},
    {"gfx900", "v1=0x3c00 v2=0x1fffe", "v_ldexp_f16 v0, v1, v2; v_frexp_exp_i16_f16 v3, v0",
     "v0=0x3400 v3=0xffff"},
)

TEST_EXAMPLES(modifiers,
    {"gfx900", "v1=-3.0f", "v_add_f32_e64 v0, -abs(v1), 1.0; v_add_f64 v[2:3], -abs(2.0), 1.0",
     "v0=-2.0f V2=-1.0d"},
    {"gfx900", "mode=0x100 v1=0.375f",
     "v_add_f32_e64 v0, v1, 0 mul:2; v_add_f32_e64 v2, v1, 0 clamp mul:4",
     "v0=0.75f v2=1.0f"},
    {"gfx900", "mode=0x300", "v_add_f32_e64 v0, 1.0, 0 mul:2", "v0=1.0f"},
    {"gfx900", "mode=0x120", "v_add_f32_e64 v0, 1.0, 0 mul:2", "v0=1.0f"},
    {"gfx900", "mode=0x100 v1=-0.0f", "v_mul_f32_e64 v0, v1, 1.0 div:2", "v0=0"},
    {"gfx900", "v1=0x7fc00000",
     "v_mul_f32_e64 v0, v1, 1.0 clamp; v_mul_f32_e64 v2, -1.0, 1.0 clamp",
     "v0=0 v2=0"},
    {"gfx900", "v1=0x7fc00000 mode=0x2f0", "v_mul_f32_e64 v0, v1, 1.0 clamp", "v0=0x7fc00000"},
)

TEST_EXAMPLES(multiply_add,
    {"gfx900", "v1=0x3f800800 v2=0xbf801000", "v_mad_f32 v0, v1, v1, v2; v_fma_f32 v3, v1, v1, v2",
     "v0=0 v3=0x1p-24f"},
    {"gfx900", "v0=5 v1=5", "v_mac_f32 v0, 1.0, v1; v_fma_f32 v2, 1.0, v1, v1", "v0=0 v2=10"},
    {"gfx900", "v1=0x7f800000",
     "v_mul_legacy_f32 v0, 0, v1; v_mad_legacy_f32 v2, v1, 0, 2.0; v_mul_f32 v3, 0, v1",
     "v0=0 v2=2.0f v3=0xffc00000"},
)

TEST_EXAMPLES(nans,
    {"gfx900", "v1=0xffc12345 v2=0x7f800001", "v_add_f32 v0, v1, v2; v_sqrt_f32 v3, v2",
     "v0=0xffc12345 v3=0x7fc00001"},
    {"gfx900", "v1=0x7fc00001", "v_min_f32 v0, 2.0, v1; v_max_f32_e64 v2, v1, 2.0",
     "v0=2.0f v2=2.0f"},
    {"gfx900", "v1=0x7f800001 v2=0x7f800002", "v_min_f32 v0, 2.0, v1; v_max_f32 v3, v2, v1",
     "v0=0x7fc00001 v3=0x7fc00002"},
    {"gfx900", "v1=0x7f800001 mode=0x1f0", "v_min_f32 v0, 2.0, v1", "v0=2.0f"},
    {"gfx900", "v1=0x7c01", "v_max_f16 v0, 2.0, v1; v_cvt_f32_f16 v2, v1",
     "v0=0x7e01 v2=0x7fc02000"},
    {"gfx900", "v1=-0.0f", "v_min_f32 v0, 0, v1; v_max_f32_e64 v2, v1, 0; v_min_f32_e64 v3, v1, 0",
     "v0=-0.0f v2=0 v3=-0.0f"},
    {"gfx803", "v1=1 mode=0x3c0", "v_max_f32 v0, 0, v1", "v0=1"},
    {"gfx900", "v1=1 mode=0x3c0", "v_max_f32 v0, 0, v1", "v0=0"},
    {"gfx600", "v1=0x7fc00001 v2=2.0f", "v_min_legacy_f32 v0, v2, v1; v_max_legacy_f32 v3, v1, v2",
     "v0=0x7fc00001 v3=2.0f"},
    {"gfx900", "v1=0x7fc00000", "v_med3_f32 v0, 4.0, v1, 2.0; v_med3_f32 v2, 4.0, 1.0, 2.0",
     "v0=2.0f v2=2.0f"},
    {"gfx900", "v1=0x7fc00000",
     "v_cmp_u_f32_e64 s[0:1], 0, v1; v_cmp_u_f32_e64 s[2:3], v1, 0; "
     "v_cmp_lg_f32_e64 s[4:5], v1, 0",
     "S0=-1 S2=-1 S4=0"},
    {"gfx900", "v1.0=0x7f800001 v1.1=0x80000001 v1.2=0x7f800000 v1.3=1.0f v2=0x211 mode=0",
     "v_cmp_class_f32 vcc, v1, v2",
     "vcc=7"},
    {"gfx900", "v1.0=0x3ff v1.1=0x400 v2=0x80", "v_cmp_class_f16 vcc, v1, v2", "vcc=1"},
)

TEST_EXAMPLES(conversions,
    {"gfx900", "v1=0x1p32f v2=0x7fc00000",
     "v_cvt_i32_f32 v0, v1; v_cvt_u32_f32 v3, v1; v_cvt_i32_f32 v4, v2; "
     "v_cvt_u32_f32 v5, -4.0",
     "v0=0x7fffffff v3=-1 v4=0 v5=0"},
    {"gfx900", "v1=-2.5f",
     "v_cvt_i32_f32 v0, v1; v_cvt_flr_i32_f32 v2, v1; v_cvt_rpi_i32_f32 v3, v1; "
     "v_cvt_off_f32_i4 v4, 8",
     "v0=-2 v2=-3 v3=-2 v4=-0.5f"},
    {"gfx900", "v1=0x3f801fff v2=1e9f", "v_cvt_pkrtz_f16_f32 v0, v1, v2; v_cvt_f16_f32 v3, v1",
     "v0=0x7bff3c00 v3=0x3c01"},
    {"gfx900", "", "v_cvt_pkrtz_f16_f32 v0, 4.0, -1.0 clamp", "v0=0x3c00"},
    {"gfx600", "v1=0x3f801fff mode=0x3f3", "v_cvt_f16_f32 v0, v1", "v0=0x3c00"},
    {"gfx803", "v1=0x3f801fff mode=0x3f3", "v_cvt_f16_f32 v0, v1", "v0=0x3c01"},
    {"gfx900", "v1=300.0f", "v_cvt_pknorm_i16_f32 v0, -2.0, 0.5; v_cvt_pk_u8_f32 v2, v1, 1, 7",
     "v0=0x40008001 v2=0xff07"},
)

TEST_EXAMPLES(functions,
    {"gfx900", "v1=0.25f v2=300.25f", "v_sin_f32 v0, v1; v_cos_f32 v3, 0.5; v_sin_f32 v4, v2",
     "v0=1.0f v3=-1.0f v4=1.0f"},
    {"gfx803", "v2=300.25f", "v_sin_f32 v0, v2; v_cos_f32 v1, v2", "v0=0 v1=1.0f"},
    {"gfx900", "v1=-1e-20f v2=0x8001", "v_fract_f32 v0, v1; v_fract_f16 v3, v2",
     "v0=0x3f7fffff v3=0x3bff"},
    {"gfx600", "v1=0x7f800000",
     "v_frexp_mant_f32 v0, v1; v_rcp_clamp_f32 v2, 0; v_rsq_legacy_f32 v3, 0",
     "v0=0xffc00000 v2=0x7f7fffff v3=0"},
    {"gfx700", "v1=0x7f800000 v2=3",
     "v_frexp_mant_f32 v0, v1; v_frexp_mant_f32 v3, v2; v_frexp_exp_i32_f32 v4, v2",
     "v0=0x7f800000 v3=0.75f v4=-147"},
    {"gfx900", "v1=0x80000001", "v_rcp_f32 v0, v1; v_rsq_f32 v2, v1; v_log_f32 v3, v1",
     "v0=0xff800000 v2=0xff800000 v3=0xff800000"},
    {"gfx900", "",
     "v_cubeid_f32 v0, 1.0, -4.0, 2.0; v_cubema_f32 v1, 1.0, -4.0, 2.0; "
     "v_cubetc_f32 v2, 1.0, -4.0, 2.0",
     "v0=3.0f v1=-8.0f v2=-2.0f"},
    {"gfx900", "", "v_trig_preop_f64 v[0:1], 1.0, 0", "V0=0x3fe45f306dc9c882"},
)

TEST_EXAMPLES(division,
    {"gfx900", "v1=0x1p-100f exec=3 vcc=-1", "v_div_scale_f32 v0, vcc, v1, v1, 1.0",
     "v0.0=0x1p-36f vcc=3"},
    {"gfx900", "v1=0x1p127f", "v_div_scale_f32 v0, vcc, v1, v1, 1.0", "v0=0x1p63f vcc=-1"},
    {"gfx900", "", "v_div_scale_f32 v0, vcc, 1.0, 0, 1.0", "v0=0xffc00000 vcc=0"},
    {"gfx900", "vcc=1", "v_div_fmas_f32 v0, 1.0, 1.0, 2.0; v_div_fmas_f32 v1, 1.0, 1.0, 1.0",
     "v0.0=0x3p64f v0.1=3.0f v1.0=0x1p-63f"},
    {"gfx900", "v1=0x7f800001 v2=0x7f800002",
     "v_div_fixup_f32 v0, 0, v1, v2; v_div_fixup_f32 v3, v1, -1.0, 1.0",
     "v0=0x7fc00002 v3=0xff800000"},
)

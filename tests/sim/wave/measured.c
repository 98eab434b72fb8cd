/* The transcendentals of gfx11 and gfx12. */
#include "core/random.h"
#include "isa/element.h"
#include "tests/sim/wave/rig.h"

#include <inttypes.h>
#include <math.h>

enum { LANES = 32, BATCHES = 256 };

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

/*
 * Inputs are from `first` on, for `span`. A digest pins every bit of this sample, as it came from
 * code that gave the digests of a gfx1201 over whole ranges; docs/arithmetic.md has those checks.
 */
static const struct {
    const char *code;
    double (*exact)(double);
    Element element;
    uint64_t first, span, digest;
} functions[] = {
    {"v_rcp_f32 v2, v0", reciprocal, ELEMENT_F32, 0x80800000, 0x7e000000, 0x5fc9e55b162c54cb},
    {"v_rsq_f32 v2, v0", reciprocal_root, ELEMENT_F32, 0x00800000, 0x7f000000, 0x600f2c94c123d88b},
    {"v_sqrt_f32 v2, v0", sqrt, ELEMENT_F32, 0x00800000, 0x7f000000, 0x13b28e159a0f5dc6},
    {"v_exp_f32 v2, v0", exp2, ELEMENT_F32, 0x3c000000, 0x07000000, 0x46644122cda3231d},
    {"v_exp_f32 v2, v0", exp2, ELEMENT_F32, 0xb2000000, 0x10fc0000, 0x8b838bbbce724875},
    {"v_log_f32 v2, v0", log2, ELEMENT_F32, 0x3e800000, 0x02000000, 0x86fefb6b056a925e},
    {"v_log_f32 v2, v0", log2, ELEMENT_F32, 0x3f7b0000, 0x000a0000, 0x825943964b702a30},
    {"v_log_f32 v2, v0", log2, ELEMENT_F32, 0x3f7ff000, 0x00002000, 0x37bd703771654abc},
    {"v_rcp_f64 v[2:3], v[0:1]", reciprocal, ELEMENT_F64, UINT64_C(1) << 51, UINT64_C(0x7fc) << 52,
     0x392a97eb831ace9c},
    {"v_rsq_f64 v[2:3], v[0:1]", reciprocal_root, ELEMENT_F64, 1, UINT64_C(0x7fe) << 52,
     0x19c50f84e68fe286},
    {"v_sqrt_f64 v[2:3], v[0:1]", sqrt, ELEMENT_F64, 1, UINT64_C(0x7fe) << 52, 0xbc9ffc6fa9bb1d7f},
};

static uint64_t pair_at(const Wave *wave, unsigned first, unsigned lane)
{
    return wave->vgpr[first].u32[lane] | (uint64_t)wave->vgpr[first + 1].u32[lane] << 32;
}

TEST_ROWS(results_keep_their_bits_and_the_manuals_bounds, COUNT_OF(functions))
{
    Element element = functions[row].element;
    FOR_EACH_HOST_PATH(path) {
        Rig rig;
        Random random = {1};
        uint64_t digest = 0;
        rig_open(&rig, row % 2 ? "gfx1100" : "gfx1200", functions[row].code, path);
        for (unsigned batch = 0; batch < BATCHES; batch++) {
            for (unsigned lane = 0; lane < LANES; lane++) {
                uint64_t bits = functions[row].first + random_bits(&random) % functions[row].span;
                rig.wave->vgpr[0].u32[lane] = (uint32_t)bits;
                rig.wave->vgpr[1].u32[lane] = (uint32_t)(bits >> 32);
            }
            rig_run(&rig);
            for (unsigned lane = 0; lane < LANES; lane++) {
                double x = element_value(element, pair_at(rig.wave, 0, lane));
                double result = element_value(element, pair_at(rig.wave, 2, lane));
                double exact = functions[row].exact(x);
                if (result != exact && !(fabs(result - exact) <= ldexp(1, ilogb(exact) - 23)))
                    ck_abort_msg("%s of %a is %a, far from %a", functions[row].code, x, result,
                                 exact);
                digest = mix_bits(digest ^ pair_at(rig.wave, 2, lane));
            }
        }
        EXPECT(digest == functions[row].digest, "row %d has the digest 0x%016" PRIx64, row, digest);
        rig_close(&rig);
    }
}

/* Rounding through f32 would get one of the exponentials wrong. */
TEST_ROWS(exponentials_and_logarithms_of_f16_are_correctly_rounded, 2)
{
    Rig rig;
    rig_open(&rig, "gfx1200", row ? "v_log_f16 v2, v0" : "v_exp_f16 v2, v0", best_host_path());
    for (uint32_t first = row; first < (row ? 0x7c00 - LANES : 0x4c00); first += LANES) {
        for (unsigned lane = 0; lane < LANES; lane++)
            rig.wave->vgpr[0].u32[lane] = first + lane;
        rig_run(&rig);
        for (unsigned lane = 0; lane < LANES; lane++) {
            double exact = (row ? log2 : exp2)(element_value(ELEMENT_F16, first + lane));
            int unit = exact == 0 ? 0 : MAX_OF(ilogb(exact), -14) - 10;
            if (element_value(ELEMENT_F16, rig.wave->vgpr[2].u32[lane]) !=
                ldexp(rint(ldexp(exact, -unit)), unit))
                ck_abort_msg("wrong for 0x%x", first + lane);
        }
    }
    rig_close(&rig);
}

TEST_EXAMPLES(
    edges_are_as_documented,
    {"gfx1100", "v0=0x7e800000 v1=0x7e800001", "v_rcp_f32 v2, v0; v_rcp_f32 v3, v1",
     "v2=0x800000 v3=0"},
    {"gfx1100", "v0=0x80000001",
     "v_rcp_f32 v1, v0; v_rsq_f32 v2, v0; v_sqrt_f32 v3, v0; v_log_f32 v4, v0",
     "v1=0xff800000 v2=0xff800000 v3=0x80000000 v4=0xff800000"},
    {"gfx1100", "v0=0xff800000",
     "v_rcp_f32 v1, v0; v_rsq_f32 v2, v0; v_exp_f32 v3, v0; v_log_f32 v4, v0",
     "v1=0x80000000 v2=0xffc00000 v3=0 v4=0xffc00000"},
    {"gfx1200", "v0=0xff800001",
     "v_rcp_f32 v1, v0; v_sqrt_f32 v2, v0; v_exp_f32 v3, v0; v_log_f32 v4, v0",
     "v1=0xffc00001 v2=0xffc00001 v3=0xffc00001 v4=0xffc00001"},
    {"gfx1200", "v0=-126f v1=-126.5f v2=128f",
     "v_exp_f32 v0, v0; v_exp_f32 v1, v1; v_exp_f32 v2, v2", "v0=0x800000 v1=0 v2=0x7f800000"},
    {"gfx1200", "v0=0.25f",
     "v_log_f32 v1, v0; v_log_f32 v2, 1.0; v_rsq_f32 v3, v0; v_exp_f32 v4, -1.0",
     "v1=-2f v2=0 v3=2f v4=0.5f"},
    {"gfx1200", "v0=0 mode=0x8000f0", "v_rcp_f16 v1, v0; v_log_f16 v2, v0", "v1=0x7bff v2=0xfbff"},
    {"gfx1200", "v0=0x7c00 v1=0x7000 mode=0x8000f0", "v_exp_f16 v2, v0; v_exp_f16 v3, v1",
     "v2=0x7c00 v3=0x7bff"},
    /* The unit does not see the last 23 bits of an f64, but for these. */
    {"gfx1100", "V0=0x3ff0000000000001", "v_rcp_f64 v[2:3], v[0:1]; v_rsq_f64 v[4:5], v[0:1]",
     "V2=0x3fefffffffffffff V4=0x3fefffffffffffff"},
    {"gfx1100", "V0=0x3fffffffffffffff", "v_rcp_f64 v[2:3], v[0:1]", "V2=0x3fe0000000000001"},
    {"gfx1100", "V0=0x7fe0000000000000 V4=1", "v_rcp_f64 v[2:3], v[0:1]; v_rcp_f64 v[4:5], v[4:5]",
     "V2=0x8000000000000 V4=0x7ff0000000000000"})

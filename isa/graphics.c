#include "isa/graphics.h"

#include "isa/encoding_set.h"
#include "isa/table.h"

typedef enum { IMAGE, EXPORT, INTERPOLATION, RAY_TRACING } Kind;

static const char *const kinds[] = {"an image", "an export", "an interpolation", "a ray-tracing"};

/* The first that matches counts. */
static const struct {
    const char *prefix;
    Kind kind;
} prefixes[] = {
    {"image_bvh", RAY_TRACING},
    {"ds_bvh_", RAY_TRACING},
    {"image_", IMAGE},
    {"v_interp_", INTERPOLATION},
    {"lds_param_load", INTERPOLATION},
    {"ds_param_load", INTERPOLATION},
    {"lds_direct_load", INTERPOLATION},
    {"ds_direct_load", INTERPOLATION},
};

/* Likewise. Where a row has several instructions, its name is the start of theirs. */
static const struct {
    unsigned encodings;
    uint32_t mask, match;
    const char *name;
} patterns[] = {
    {GFX10, 0xfdf80001, 0xf1980001, "image_bvh*"},
    {GFX10, 0xfd800001, 0xf0800000, "image_sample*"},
    {GFX10 | GFX11, 0xfc000000, 0xf8000000, "exp"},
    {GFX10, 0xfc000000, 0xc8000000, "v_interp_*"},
    {GFX10, 0xfffc0000, 0xd6000000, "v_interp_*"},
    {GFX10, 0xfffe0000, 0xd7420000, "v_interp_p1l*"},
    {GFX10, 0xffff0000, 0xd75a0000, "v_interp_p2_f16"},
    {GFX11, 0xfffc0000, 0xf0640000, "image_bvh_intersect_ray"},
    {GFX11, 0xfffc0000, 0xf0680000, "image_bvh64_intersect_ray"},
    {GFX10 | GFX11, 0xfc000000, 0xf0000000, "image_*"},
    {GFX11, 0xfffc0000, 0xdab40000, "ds_bvh_stack_rtn_b32"},
    {GFX11, 0xff300000, 0xce000000, "lds_param_load"},
    {GFX11, 0xff300000, 0xce100000, "lds_direct_load"},
    {GFX11 | GFX12, 0xff000000, 0xcd000000, "v_interp_*"},
    {GFX12, 0xfc000000, 0xf8000000, "export"},
    {GFX12, 0xfc3fc000, 0xd0064000, "image_bvh_intersect_ray"},
    {GFX12, 0xfc3fc000, 0xd0068000, "image_bvh64_intersect_ray"},
    {GFX12, 0xfc3f8000, 0xd0200000, "image_bvh*"},
    {GFX12, 0xfc000000, 0xd0000000, "image_*"},
    {GFX12, 0xfc000000, 0xe4000000, "image_*"},
    {GFX12, 0xfff00000, 0xdb800000, "ds_bvh_stack_*"},
    {GFX12, 0xff300000, 0xce000000, "ds_param_load"},
    {GFX12, 0xff300000, 0xce100000, "ds_direct_load"},
};

static bool find_kind(const char *name, Kind *kind)
{
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i].prefix)) {
            *kind = prefixes[i].kind;
            return true;
        }
    *kind = EXPORT;
    return string_equal(name, "exp") || string_equal(name, "export");
}

bool graphics_refuses_name(const Target *target, const char *mnemonic, Problem *problem)
{
    Kind kind;
    if (!target_is_encoded_as(target, RDNA) || !find_kind(mnemonic, &kind))
        return false;
    problem_set(problem, NO_OPERAND, "%s is %s instruction, which is not supported on %s", mnemonic,
                kinds[kind], target->name);
    return true;
}

bool graphics_refuses_bits(const Target *target, uint32_t first_dword, Problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (target_is_encoded_as(target, patterns[i].encodings) &&
            (first_dword & patterns[i].mask) == patterns[i].match)
            return graphics_refuses_name(target, patterns[i].name, problem);
    return false;
}

#include "sim/timing/occupancy.h"

enum { CU_LDS_BYTES = 65536, CU_BARRIERS = 16, VCC_SGPRS = 2 };

static void count_registers(const Target *target, const Inst *inst, Occupancy *occupancy)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Operand *operand = isa_operand(inst, i);
        unsigned end = operand->code + operand->dwords;
        if (code_is_vgpr(operand->code))
            occupancy->vgprs = MAX_OF(occupancy->vgprs, end - REG_VGPR);
        else if (end <= target_sgprs(target))
            occupancy->sgprs = MAX_OF(occupancy->sgprs, end + VCC_SGPRS);
    }
}

/* Without a descriptor, a kernel is taken to have the registers that the program names. */
static void count_program_registers(const Program *program, Occupancy *occupancy)
{
    FOR_EACH(segment, &program->segments) {
        uint64_t size = segment->executable && segment->bytes ? segment->size : 0;
        Inst inst;
        for (uint64_t at = 0; at < size; at += inst.size)
            if (isa_decode(program->target, segment->bytes + at, size - at, &inst))
                count_registers(program->target, &inst, occupancy);
            else
                inst.size = 4;
    }
}

/* Such a kernel may use all of the LDS, but is charged only for what its launch asks for. */
static unsigned requested_lds(const Launch *launch)
{
    uint64_t bytes = launch->dynamic_lds_bytes;
    FOR_EACH(argument, &launch->arguments)
        bytes += argument->lds_bytes;
    return (unsigned)MIN_OF(bytes, CU_LDS_BYTES);
}

static void allocate(const Dispatch *dispatch, const Family *family, Occupancy *occupancy)
{
    const SimJob *job = dispatch_job(dispatch);
    const Launch *launch = job->launch;
    unsigned items = 1, lds_bytes = dispatch_lds_bytes(dispatch);
    if (job->kernel->abi == ABI_LISTING || job->kernel->abi == ABI_SHADER) {
        count_program_registers(dispatch_program(dispatch), occupancy);
        lds_bytes = requested_lds(launch);
    } else {
        occupancy->vgprs = job->kernel->descriptor.vgpr_count;
        occupancy->sgprs = job->kernel->descriptor.sgpr_count;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        items *= MIN_OF(launch->group[axis], launch->grid[axis]);
    occupancy->group_waves = (unsigned)divide_up(items, dispatch_wave_lanes(dispatch));
    occupancy->vgprs = (unsigned)align_up(MAX_OF(occupancy->vgprs, 1), family->vgpr_granule);
    occupancy->sgprs = (unsigned)align_up(MAX_OF(occupancy->sgprs, 1), family->sgpr_granule);
    occupancy->lds_bytes = (unsigned)align_up(lds_bytes, family->lds_granule);
}

static void lower_to(Occupancy *occupancy, double waves, OccupancyLimit limit)
{
    if (waves < occupancy->possible) {
        occupancy->possible = waves;
        occupancy->limit = limit;
    }
}

bool occupancy_of(const Dispatch *dispatch, const Board *board, Occupancy *occupancy, Diag *diag)
{
    const Family *family = board->target.family;
    *occupancy = (Occupancy){.possible = SIMD_WAVES};
    allocate(dispatch, family, occupancy);
    unsigned group_waves = occupancy->group_waves, most = CU_SIMDS * SIMD_WAVES;
    unsigned by_vgprs = MAX_VGPRS / occupancy->vgprs;
    unsigned by_sgprs = family->simd_sgprs / occupancy->sgprs;
    unsigned by_lds = occupancy->lds_bytes ? CU_LDS_BYTES / occupancy->lds_bytes : most;
    unsigned by_barriers = group_waves > 1 ? CU_BARRIERS : most;
    occupancy->simd_waves = MIN_OF(SIMD_WAVES, MIN_OF(by_vgprs, by_sgprs));
    occupancy->cu_groups = MIN_OF(by_lds, by_barriers);
    unsigned whole_groups = CU_SIMDS * occupancy->simd_waves / group_waves;
    if (!whole_groups)
        return diag_error(diag, NO_LOC,
                          "a workgroup of %u waves does not fit on a compute unit of %s: with %u "
                          "VGPRs and %u SGPRs it holds %u",
                          group_waves, board->name, occupancy->vgprs, occupancy->sgprs,
                          CU_SIMDS * occupancy->simd_waves);

    double per_group = (double)group_waves / CU_SIMDS;
    uint64_t groups =
        divide_up(launch_group_count(dispatch_job(dispatch)->launch), board->compute_units);
    lower_to(occupancy, by_vgprs, LIMITED_BY_VGPRS);
    lower_to(occupancy, by_sgprs, LIMITED_BY_SGPRS);
    lower_to(occupancy, by_lds * per_group, LIMITED_BY_LDS);
    lower_to(occupancy, by_barriers * per_group, LIMITED_BY_BARRIERS);
    /* Rounding down to whole groups is the registers' doing, if they were the limit. */
    lower_to(occupancy, whole_groups * per_group,
             occupancy->simd_waves < SIMD_WAVES
                 ? (by_vgprs <= by_sgprs ? LIMITED_BY_VGPRS : LIMITED_BY_SGPRS)
                 : LIMITED_BY_GROUP_SIZE);
    lower_to(occupancy, (double)groups * per_group, LIMITED_BY_GRID);
    return true;
}

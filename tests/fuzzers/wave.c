/*
 * Runs arbitrary bytes as ALU and control instructions, on each host path built, which must agree.
 * The first two bytes choose the target, its wave size and the mode.
 */
#include "sim/wave/wave.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { HEADER_BYTES = 2, STEP_LIMIT = 300, SEEDED_REGISTERS = 24 };

static bool is_alu(const Inst *inst)
{
    Format format = isa_row(inst)->format;
    return format_is_in(format, SCALAR_ALU_FORMATS | VECTOR_ALU_FORMATS);
}

static Wave *new_wave(const Target *target, const uint8_t *data, size_t size)
{
    Wave *wave = aligned_alloc(_Alignof(Wave), sizeof(Wave));
    memset(wave, 0, sizeof *wave);
    for (size_t i = 0; i < SEEDED_REGISTERS * sizeof(Vreg); i++)
        ((uint8_t *)wave->vgpr)[i] = data[i * 7 / 3 % size];
    memcpy(wave->sgpr, wave->vgpr[1].u32, sizeof(Vreg));
    wave->lane_count = target_wave_lanes(target);
    wave_set_pair(wave, SLOT_EXEC, low_bits(wave->lane_count));
    wave->mode = data[1] | (data[0] >> 6) * MODE_DX10_CLAMP;
    wave->pc = ADDRESS_PROGRAM;
    return wave;
}

/* Memory instructions need a launch, and have a fuzzer of their own. */
static Wave *run(const Memory *memory, HostPath path, const uint8_t *data, size_t size)
{
    const Target *chip = target_at(data[0] % target_count());
    Target target = data[0] & 0x80 ? target_with_wave(chip, 64) : *chip;
    Engine *engine = engine_new(&target, memory, path);
    Wave *wave = new_wave(&target, data, size);
    while (wave->steps < STEP_LIMIT && wave->status <= WAVE_BARRIER) {
        const Inst *inst = engine_inst(engine, wave->pc);
        if (inst && !is_alu(inst))
            break;
        wave_step(engine, wave);
        if (wave_exec(wave) != wave_mask(wave, SLOT_EXEC) || wave->sgpr[REG_NULL])
            abort();
    }
    engine_free(engine);
    return wave;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= HEADER_BYTES)
        return 0;
    Memory memory = {0};
    Diag diag = {0};
    Region *code = memory_add_at(&memory, REGION_PROGRAM, ".text", ADDRESS_PROGRAM,
                                 size - HEADER_BYTES, &diag);
    memcpy(code->bytes, data + HEADER_BYTES, code->size);
    Wave *a = run(&memory, HOST_BASELINE, data, size),
         *b = run(&memory, best_host_path(), data, size);
    if (a->pc != b->pc || memcmp(a->sgpr, b->sgpr, SLOT_REGISTERS * sizeof a->sgpr[0]) != 0 ||
        memcmp(a->vgpr[0].u32, b->vgpr[0].u32, sizeof a->vgpr) != 0)
        abort();
    free(a);
    free(b);
    memory_free(&memory);
    return 0;
}

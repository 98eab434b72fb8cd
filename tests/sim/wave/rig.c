#include "tests/sim/wave/rig.h"

#include "core/random.h"
#include "isa/syntax/parse.h"

#include <inttypes.h>

enum { STEP_LIMIT = 10000 };

const char *const rig_targets[RIG_TARGET_COUNT] = {
    "gfx600", "gfx700",  "gfx803",     "gfx900",  "gfx906",     "gfx90a", "gfx942",
    "gfx950", "gfx1012", "gfx1030w64", "gfx1100", "gfx1150w64", "gfx1200"};

const Target *rig_target(const char *name)
{
    static Arena arena;
    if (!ends_with(name, "w64"))
        return target_by_name(name);
    const char *chip = arena_substring(&arena, name, strlen(name) - strlen("w64"));
    Target target = target_with_wave(target_by_name(chip), 64);
    return arena_copy(&arena, &target, sizeof target);
}

void rig_set_mask(Wave *wave, unsigned slot, uint64_t mask)
{
    memcpy(&wave->sgpr[slot], &mask, wave_lanes(wave) / 8);
}

void rig_open_bytes(Rig *rig, const Target *target, const void *code, size_t size, HostPath path)
{
    *rig = (Rig){.target = target};
    Diag diag = {0};
    Region *text =
        memory_add_at(&rig->memory, REGION_PROGRAM, ".text", ADDRESS_PROGRAM, size, &diag);
    memcpy(text->bytes, code, size);
    rig->engine = engine_new(target, &rig->memory, path);
    engine_end_at(rig->engine, ADDRESS_PROGRAM + size);
    rig->wave = aligned_alloc(_Alignof(Wave), sizeof(Wave));
    memset(rig->wave, 0, sizeof(Wave));
    rig->wave->mode = RIG_MODE;
    rig->wave->pc = ADDRESS_PROGRAM;
    rig->wave->lane_count = target_wave_lanes(target);
    rig_set_mask(rig->wave, SLOT_EXEC, UINT64_MAX);
}

void rig_open(Rig *rig, const char *target, const char *code, HostPath path)
{
    Syntax syntax = {.target = rig_target(target)};
    Text bytes = {0};
    for (const char *line = code; *line; line += strspn(line, "; ")) {
        Cursor cursor = {.at = line, .end = line + strcspn(line, ";")};
        ParsedInst parsed;
        EXPECT(isa_parse(&syntax, &cursor, &parsed), "%s: %s", line, cursor.error);
        uint8_t encoded[MAX_INST_BYTES];
        text_add_bytes(&bytes, encoded, isa_encode(syntax.target, &parsed.inst, encoded));
        line = cursor.end;
    }
    rig_open_bytes(rig, syntax.target, bytes.data, bytes.length, path);
    text_free(&bytes);
}

void rig_open_inst(Rig *rig, const Target *target, const Inst *inst, HostPath path)
{
    uint8_t bytes[MAX_INST_BYTES];
    rig_open_bytes(rig, target, bytes, isa_encode(target, inst, bytes), path);
}

WaveStatus rig_run(Rig *rig)
{
    rig->wave->pc = ADDRESS_PROGRAM;
    return wave_run(rig->engine, rig->wave, rig->wave->steps + STEP_LIMIT);
}

WaveStatus rig_finish(Rig *rig, bool stepping)
{
    rig->wave->pc = ADDRESS_PROGRAM;
    WaveStatus status = stepping ? WAVE_READY : rig_run(rig);
    while (status == WAVE_READY && rig->wave->steps < STEP_LIMIT)
        status = wave_step(rig->engine, rig->wave);
    return status;
}

void rig_close(Rig *rig)
{
    engine_free(rig->engine);
    memory_free(&rig->memory);
    free(rig->wave);
}

bool rig_choose_operands(const Target *target, Inst *inst, unsigned scalars)
{
    enum { SAME_LANE = 0xe4 /* quad_perm:[0,1,2,3] */ };
    inst->dpp.control = SAME_LANE;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Operand *operand = i < MAX_DSTS ? &inst->dst[i] : &inst->src[i - MAX_DSTS];
        unsigned accepts = operand->dwords ? isa_accepts(target, inst, i) : 0;
        bool scalar = scalars << MAX_DSTS >> i & 1;
        if (scalar && !(accepts & ACCEPTS_VGPR && accepts & ACCEPTS_SGPR))
            return false;
        if (accepts & ACCEPTS_VGPR && !scalar)
            operand->code = (uint16_t)(REG_VGPR + (i ? 4 * (i - 1) : 0));
        else if (accepts & ACCEPTS_SGPR)
            operand->code = (uint16_t)(8 * i);
        else if (accepts & ACCEPTS_INLINE)
            operand->code = CODE_INT_ZERO;
    }
    isa_complete(target, inst);
    return isa_check(target, inst, NULL);
}

void rig_scramble(Wave *wave)
{
    static Wave junk;
    if (!junk.mode) {
        Random random = {1};
        for (unsigned i = 0; i < SLOT_REGISTERS; i++)
            junk.sgpr[i] = (uint32_t)random_bits(&random);
        for (unsigned i = 0; i < RIG_VGPRS * WAVE_LANES; i++)
            junk.vgpr[i / WAVE_LANES].u32[i % WAVE_LANES] = (uint32_t)random_bits(&random);
        junk.mode = RIG_MODE;
        junk.sgpr[REG_NULL] = junk.sgpr[REG_EXEC_HI] = 0;
    }
    junk.lane_count = wave->lane_count;
    memcpy(wave, &junk, wave_bytes(RIG_VGPRS));
    rig_set_mask(wave, SLOT_EXEC, UINT64_MAX);
}

void rig_fail(Rig *rig, const char *why)
{
    Text listing = {0};
    const Inst *inst;
    for (uint64_t pc = ADDRESS_PROGRAM; (inst = engine_inst(rig->engine, pc)); pc += inst->size) {
        isa_print(rig->target, inst, &listing);
        text_add_char(&listing, '\n');
    }
    ck_abort_msg("%s on %s, in mode 0x%x:\n%s", why, rig->target->name, rig->wave->mode,
                 listing.data);
}

static void expect_words(Rig *rig, const char *place, const char *name, const void *held,
                         const void *wanted, unsigned count)
{
    const uint32_t *have = held, *want = wanted;
    if (!memcmp(have, want, count * sizeof *have))
        return;
    unsigned i = 0;
    while (have[i] == want[i])
        i++;
    unsigned lanes = count > SLOT_REGISTERS ? WAVE_LANES : 1;
    Text why = {0};
    text_printf(&why, "%s: %s %u, lane %u, is 0x%" PRIx32 " and not 0x%" PRIx32, place, name,
                i / lanes, i % lanes, have[i], want[i]);
    rig_fail(rig, why.data);
}

void rig_expect_state(Rig *rig, const Wave *wanted, const char *place)
{
    const Wave *wave = rig->wave;
    expect_words(rig, place, "SGPR", wave->sgpr, wanted->sgpr, SLOT_REGISTERS);
    expect_words(rig, place, "VGPR", wave->vgpr, wanted->vgpr, RIG_VGPRS * WAVE_LANES);
    expect_words(rig, place, "SCC", &wave->scc, &wanted->scc, 1);
    expect_words(rig, place, "MODE", &wave->mode, &wanted->mode, 1);
    expect_words(rig, place, "TRAPSTS", &wave->trap_status, &wanted->trap_status, 1);
}

void rig_set_operand(Wave *wave, const Operand *operand, unsigned lane, uint64_t bits,
                     bool keeps_high_half)
{
    for (unsigned i = 0; i < operand->dwords; i++) {
        unsigned code = operand->code + i;
        uint32_t *held =
            code_is_vgpr(code) ? &wave->vgpr[code - REG_VGPR].u32[lane] : &wave->sgpr[code];
        uint32_t kept = keeps_high_half && operand_is_half(operand) ? *held & 0xffff0000 : 0;
        *held = kept | (uint32_t)(bits >> 32 * i);
    }
}

/* Where an item of an example's list lies: `dwords` values for each of `lanes` lanes. */
typedef struct {
    uint32_t *first;
    unsigned dwords;
    ptrdiff_t dword_stride;
    unsigned lanes;
} Storage;

static Storage storage_named(Wave *wave, const char *name)
{
    if (starts_with(name, "scc="))
        return (Storage){&wave->scc, 1, 1, 1};
    if (starts_with(name, "mode="))
        return (Storage){&wave->mode, 1, 1, 1};
    if (starts_with(name, "trapsts="))
        return (Storage){&wave->trap_status, 1, 1, 1};
    if (starts_with(name, "m0="))
        return (Storage){&wave->sgpr[SLOT_M0], 1, 1, 1};
    if (starts_with(name, "vcc="))
        return (Storage){&wave->sgpr[SLOT_VCC], 2, 1, 1};
    if (starts_with(name, "scratch="))
        return (Storage){&wave->sgpr[REG_FLAT_SCRATCH], 2, 1, 1};
    if (starts_with(name, "exec="))
        return (Storage){&wave->sgpr[SLOT_EXEC], 2,
                         (ptrdiff_t)wave_slot_of(wave, REG_EXEC_HI) - SLOT_EXEC, 1};
    char *end;
    unsigned long index = strtoul(name + 1, &end, 10);
    unsigned dwords = *name == 'S' || *name == 'V' ? 2 : 1;
    if (*name == 's' || *name == 'S')
        return (Storage){&wave->sgpr[index], dwords, 1, 1};
    uint32_t *lanes = (uint32_t *)wave->vgpr + index * WAVE_LANES;
    if (*end == '.')
        return (Storage){lanes + strtoul(end + 1, NULL, 10), dwords, WAVE_LANES, 1};
    return (Storage){lanes, dwords, WAVE_LANES, wave_lanes(wave)};
}

static uint64_t value_of(const char *text, unsigned lane)
{
    if (starts_with(text, "lane"))
        return lane;
    char *end;
    uint64_t bits = strtoull(text, &end, 0);
    if (!*end || *end == ' ')
        return bits;
    double wide = strtod(text, &end);
    float narrow = (float)wide;
    bits = 0;
    if (*end == 'd')
        memcpy(&bits, &wide, sizeof wide);
    else
        memcpy(&bits, &narrow, sizeof narrow);
    return bits;
}

/* Sets the registers, or checks them against an example. */
static void visit_list(Wave *wave, const Example *example, const char *list)
{
    for (const char *item = list; *item; item += strcspn(item, " "), item += strspn(item, " ")) {
        Storage storage = storage_named(wave, item);
        for (unsigned i = 0; i < storage.lanes * storage.dwords; i++) {
            unsigned lane = i / storage.dwords, dword = i % storage.dwords;
            uint32_t value = (uint32_t)(value_of(strchr(item, '=') + 1, lane) >> 32 * dword);
            uint32_t *held = &storage.first[lane + dword * storage.dword_stride];
            if (!example)
                *held = value;
            else
                EXPECT(*held == value,
                       "%s on %s from %s: wanted %s, but lane %u dword %u is 0x%" PRIx32,
                       example->code, example->target, example->before, item, lane, dword, *held);
        }
    }
}

void rig_set(Wave *wave, const char *list)
{
    visit_list(wave, NULL, list);
}

static uint64_t check_once(const Example *example, HostPath path, bool stepping)
{
    Rig rig;
    rig_open(&rig, example->target, example->code, path);
    rig_set(rig.wave, example->before);
    WaveStatus status = rig_finish(&rig, stepping);
    const char *fault = status == WAVE_FAULTED ? engine_fault(rig.engine)->message : "no fault";
    if (starts_with(example->after, "fault: ")) {
        EXPECT_CONTAINS(fault, example->after + strlen("fault: "));
    } else {
        EXPECT(status == WAVE_ENDED, "%s did not end: %s", example->code, fault);
        visit_list(rig.wave, example, example->after);
    }
    uint64_t steps = rig.wave->steps;
    rig_close(&rig);
    return steps;
}

void check_example(const Example *example)
{
    FOR_EACH_HOST_PATH(path)
        EXPECT(check_once(example, path, false) == check_once(example, path, true),
               "%s: running and stepping count different steps", example->code);
}

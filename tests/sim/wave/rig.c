#include "tests/sim/wave/rig.h"

#include "isa/syntax/parse.h"

#include <inttypes.h>

enum { STEP_LIMIT = 10000 };

void rig_open_bytes(Rig *rig, const Target *target, const void *code, size_t size, HostPath path)
{
    *rig = (Rig){0};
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
    wave_set_pair(rig->wave, SLOT_EXEC, UINT64_MAX);
}

void rig_open(Rig *rig, const char *target, const char *code, HostPath path)
{
    Syntax syntax = {.target = target_by_name(target)};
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

WaveStatus rig_run(Rig *rig)
{
    rig->wave->pc = ADDRESS_PROGRAM;
    return wave_run(rig->engine, rig->wave, rig->wave->steps + STEP_LIMIT);
}

void rig_close(Rig *rig)
{
    engine_free(rig->engine);
    memory_free(&rig->memory);
    free(rig->wave);
}

/* Where an item of an example's list lies: `dwords` values for each of `lanes` lanes. */
typedef struct {
    uint32_t *first;
    unsigned dwords, dword_stride, lanes;
} Storage;

static Storage storage_named(Wave *wave, const char *name)
{
    if (starts_with(name, "scc="))
        return (Storage){&wave->scc, 1, 1, 1};
    if (starts_with(name, "mode="))
        return (Storage){&wave->mode, 1, 1, 1};
    if (starts_with(name, "m0="))
        return (Storage){&wave->sgpr[SLOT_M0], 1, 1, 1};
    if (starts_with(name, "vcc=") || starts_with(name, "exec="))
        return (Storage){&wave->sgpr[*name == 'v' ? SLOT_VCC : SLOT_EXEC], 2, 1, 1};
    char *end;
    unsigned long index = strtoul(name + 1, &end, 10);
    unsigned dwords = *name == 'S' || *name == 'V' ? 2 : 1;
    if (*name == 's' || *name == 'S')
        return (Storage){&wave->sgpr[index], dwords, 1, 1};
    uint32_t *lanes = (uint32_t *)wave->vgpr + index * WAVE_LANES;
    if (*end == '.')
        return (Storage){lanes + strtoul(end + 1, NULL, 10), dwords, WAVE_LANES, 1};
    return (Storage){lanes, dwords, WAVE_LANES, WAVE_LANES};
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

static void visit_list(Wave *wave, const Example *example, const char *list)
{
    for (const char *item = list; *item; item += strcspn(item, " "), item += strspn(item, " ")) {
        Storage storage = storage_named(wave, item);
        for (unsigned i = 0; i < storage.lanes * storage.dwords; i++) {
            unsigned lane = i / storage.dwords, dword = i % storage.dwords;
            uint32_t value = (uint32_t)(value_of(strchr(item, '=') + 1, lane) >> 32 * dword);
            uint32_t *held = &storage.first[lane + dword * storage.dword_stride];
            if (list == example->before)
                *held = value;
            EXPECT(*held == value,
                   "%s on %s from %s: wanted %s, but lane %u dword %u is 0x%" PRIx32, example->code,
                   example->target, example->before, item, lane, dword, *held);
        }
    }
}

static uint64_t check_once(const Example *example, HostPath path, bool stepping)
{
    Rig rig;
    rig_open(&rig, example->target, example->code, path);
    visit_list(rig.wave, example, example->before);
    WaveStatus status = stepping ? WAVE_READY : rig_run(&rig);
    while (status == WAVE_READY && rig.wave->steps < STEP_LIMIT)
        status = wave_step(rig.engine, rig.wave);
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
    for (HostPath path = HOST_BASELINE; path <= HOST_AVX2 && host_path_available(path); path++)
        EXPECT(check_once(example, path, false) == check_once(example, path, true),
               "%s: running and stepping count different steps", example->code);
}

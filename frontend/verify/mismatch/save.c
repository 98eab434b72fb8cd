#include "frontend/verify/mismatch/save.h"

#include "core/case_text.h"
#include "core/dump.h"
#include "core/file.h"
#include "frontend/verify/inputs/shader.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Destination *destination;
    const Witness *witness;
    const InputPlan *plan;
    const Candidate *candidate;
    const IrModule *other; /* the IR under test, or NULL */
    TrialSetup setup;      /* the inputs */
    Arena arena;
    Text lines;
    bool ok;
} Saver;

static const char *path_of(Saver *saver, const char *file)
{
    return arena_printf(&saver->arena, "%s/%s", saver->destination->folder, file);
}

static const char *write_text(Saver *saver, const char *extension, const Text *text)
{
    const char *file = arena_printf(&saver->arena, "%s%s", saver->destination->name, extension);
    saver->ok = saver->ok && file_write(path_of(saver, file), text_string(text), text->length,
                                        saver->destination->diag);
    return file;
}

static void write_dump(Saver *saver, const char *file, ScalarType type, const uint8_t *bytes,
                       const uint8_t *care, uint64_t size)
{
    OutputFile output;
    saver->ok = saver->ok && output_open(&output, path_of(saver, file), saver->destination->diag);
    if (!saver->ok)
        return;
    dump_write(output.stream, scalar_fitting(type, size), bytes, care, size);
    saver->ok = output_commit(&output, saver->destination->diag);
}

static void end_line(Saver *saver, const Slot *slot)
{
    text_add(&saver->lines, "  ");
    case_add_comment(&saver->lines, slot->name);
}

static void add_value(Saver *saver, size_t index)
{
    const Slot *slot = &saver->plan->slots.items[index];
    if (!slot->param.size)
        return;
    ScalarType type = scalar_fitting(slot->param.type, slot->param.size);
    unsigned size = scalar_size(type);
    text_printf(&saver->lines, "--arg %zu=%s", index, scalar_name(type));
    for (uint32_t offset = 0; offset < slot->param.size; offset += size)
        text_printf(&saver->lines, "%c0x%" PRIx64, offset ? ',' : ':',
                    scalar_load(type, saver->setup.bytes[index] + offset));
    end_line(saver, slot);
}

/* A buffer that is no argument, as all of a shader's are, goes by a name. */
static const char *key_of(Saver *saver, size_t index)
{
    bool named = index >= saver->plan->param_count ||
                 (saver->candidate->program && ir_is_shader(saver->plan->harness->function));
    return arena_printf(&saver->arena, "%s%zu", named ? "arg" : "", index);
}

static void add_data(Saver *saver, const Region *region, const char *file)
{
    if (!region->size) {
        text_add(&saver->lines, "=u8:0");
        return;
    }
    write_dump(saver, file, region->type, region->bytes, NULL, region->size);
    text_printf(&saver->lines, "=@%s", file);
}

static void add_buffer(Saver *saver, size_t index, bool is_argument)
{
    const Region *region = saver->setup.regions[index];
    const char *key = key_of(saver, index);
    text_printf(&saver->lines, "--buf %s", key);
    add_data(saver, region, arena_printf(&saver->arena, "arg%zu.txt", index));
    if (!is_argument || straddling_base(saver->plan, &saver->witness->trial, index))
        text_printf(&saver->lines, " --buf-address %s=0x%" PRIx64, key, region->base);
}

static void add_pointer(Saver *saver, size_t index)
{
    const Trial *trial = &saver->witness->trial;
    const Pointer *pointer = &trial->pointers[index];
    if (pointer->is_null)
        text_printf(&saver->lines, "--arg %zu=u64:0", index);
    else if (pointer->owner != index)
        text_printf(&saver->lines, "--buf-alias %zu=%u", index, pointer->owner);
    else
        add_buffer(saver, index, true);
    int64_t offset = (int64_t)(trial->extents[pointer->owner].before + (uint64_t)pointer->shift);
    if (offset && !pointer->is_null)
        text_printf(&saver->lines, " --buf-offset %zu=%+" PRId64, index, offset);
    end_line(saver, &saver->plan->slots.items[index]);
}

/* The bits that have one allowed value. Where the wrong value lies, they are always some. */
static uint8_t *care_for(Saver *saver, const Region *region)
{
    const Outcome *outcome = &saver->witness->outcome;
    uint8_t *care = arena_array(&saver->arena, region->size, 1);
    for (uint64_t i = 0; i < region->size; i++)
        care[i] = interp_byte_is_exact(saver->witness->reference.run, region, i) ? UINT8_MAX : 0;
    if (region == outcome->region) {
        const InterpComparison *comparison = &outcome->comparison;
        uint64_t bits = comparison->type && comparison->type->store_size == comparison->size
                            ? low_bits(comparison->type->bits)
                            : UINT64_MAX;
        memcpy(care + comparison->offset, &bits, comparison->size);
    }
    return care;
}

static void add_expectation(Saver *saver, const Region *region, const char *key, const char *file)
{
    const uint8_t *care = care_for(saver, region);
    bool written = false;
    for (uint64_t i = 0; i < region->size && !written; i++)
        written =
            care[i] && interp_last_writer(saver->witness->reference.run, region, i, &(uint64_t){0});
    if (!written && region != saver->witness->outcome.region)
        return;
    write_dump(saver, file, region->type, region->bytes, care, region->size);
    text_add(&saver->lines, "--expect ");
    case_add_word(&saver->lines, key);
    text_printf(&saver->lines, "=@%s\n", file);
}

static void add_slot_expectation(Saver *saver, size_t index)
{
    add_expectation(saver, saver->witness->reference.setup.regions[index], key_of(saver, index),
                    arena_printf(&saver->arena, "arg%zu.expected.txt", index));
}

/* Registers or other inputs hold its address. */
static void add_loose_buffer(Saver *saver, size_t index, bool is_compared)
{
    add_buffer(saver, index, false);
    end_line(saver, &saver->plan->slots.items[index]);
    if (is_compared)
        add_slot_expectation(saver, index);
}

static void add_arguments(Saver *saver)
{
    const InputPlan *plan = saver->plan;
    for (size_t i = 0; i < plan->param_count; i++) {
        if (plan->slots.items[i].param.kind == PARAM_VALUE)
            add_value(saver, i);
        else
            add_pointer(saver, i);
    }
    for (size_t i = 0; i < plan->param_count; i++)
        if (saver->setup.regions[i])
            add_slot_expectation(saver, i);
}

/* Compiled code has no place for one that it never uses. */
static void add_declared_variables(Saver *saver)
{
    const InputPlan *plan = saver->plan;
    const Program *program = saver->candidate->program;
    for (size_t i = plan->param_count; i < plan->slots.count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (!slot->variable || (program ? !compiled_symbol(program, slot->name)
                                        : !ir_find_global(saver->other, slot->name)))
            continue;
        text_add(&saver->lines, "--variable ");
        case_add_word(&saver->lines, slot->name);
        add_data(saver, saver->setup.regions[i], arena_printf(&saver->arena, "variable%zu.txt", i));
        text_add_char(&saver->lines, '\n');
        add_expectation(saver, saver->witness->reference.setup.regions[i], slot->name,
                        arena_printf(&saver->arena, "variable%zu.expected.txt", i));
    }
}

static void add_result_register(Saver *saver, const Part *part, const Region *results,
                                uint64_t size)
{
    const uint8_t *care = care_for(saver, results);
    uint32_t values[WAVE_LANES] = {0}, cares[WAVE_LANES] = {0}, any = 0, count = 0;
    bool vector = code_is_vgpr(part->code);
    uint64_t active = shader_lanes(saver->plan, &saver->witness->trial);
    FOR_EACH_BIT(lane, vector ? active : active & -active) {
        count = vector ? (uint32_t)lane + 1 : 1;
        memcpy(&values[count - 1], results->bytes + lane * size + part->offset, part->size);
        memcpy(&cares[count - 1], care + lane * size + part->offset, part->size);
        any |= cares[count - 1];
    }
    if (!any)
        return;
    const char *name = arena_printf(&saver->arena, "%c%u", vector ? 'v' : 's',
                                    part->code - (vector ? REG_VGPR : 0));
    const char *file = arena_printf(&saver->arena, "%s.expected.txt", name);
    write_dump(saver, file, SCALAR_U32, (const uint8_t *)values, (const uint8_t *)cares,
               (vector ? saver->witness->trial.group[0] : 1) * sizeof *values);
    text_printf(&saver->lines, "--expect %s=@%s\n", name, file);
}

static void add_setting(Saver *saver, const RegisterSetting *setting)
{
    if (setting->kind != SETTING_PER_LANE) {
        text_printf(&saver->lines, "--set %s=0x%" PRIx64 "\n", setting->name, setting->number);
        return;
    }
    const char *file = arena_printf(&saver->arena, "%s.txt", setting->name);
    write_dump(saver, file, SCALAR_U32, (const uint8_t *)setting->lanes, NULL,
               saver->plan->wave_lanes * sizeof *setting->lanes);
    text_printf(&saver->lines, "--set %s=@%s\n", setting->name, file);
}

static void add_registers(Saver *saver)
{
    const InputPlan *plan = saver->plan;
    for (size_t i = 0; i < plan->param_count; i++)
        if (saver->setup.regions[i])
            add_loose_buffer(saver, i, !shader_returns_in(plan, i));
    FOR_EACH(setting, &saver->setup.launch.settings)
        add_setting(saver, setting);
    Parts parts = shader_result_parts(plan, saver->candidate->program->target);
    FOR_EACH(part, &parts)
        add_result_register(saver, part,
                            saver->witness->reference.setup.regions[plan->harness->argument_count],
                            plan->harness->function->type->element->size);
    VEC_FREE(&parts);
}

static void add_program(Saver *saver, const Job *job, const Judgement *judgement)
{
    Text text = {0};
    text_add(&text, saver->destination->header);
    print_harnessed(&job->harness, &text);
    write_text(saver, ".ll", &text);
    text_truncate(&text, 0);
    const IrFunction *entry = harness_entry(&job->harness);
    if (saver->candidate->program) {
        const Text *code = &job->build->code;
        bool is_object = memchr(code->data, '\0', code->length);
        case_add_word(&saver->lines, write_text(saver, is_object ? ".o" : ".s", code));
        text_printf(&saver->lines, " --mcpu %s --check=", judgement->mcpu);
        check_print_kinds(CHECK_WAITCNT | CHECK_HAZARD | saver->witness->outcome.checker,
                          &saver->lines);
    } else {
        entry = job->other.kernel;
        saver->other = entry->module;
        ir_print_module(&text, entry->module);
        case_add_word(&saver->lines, write_text(saver, ".other.ll", &text));
        text_add(&saver->lines, " --interp");
        if (judgement->wave_lanes)
            text_printf(&saver->lines, " --mcpu %s", judgement->mcpu);
    }
    if (judgement->wave_lanes)
        text_printf(&saver->lines, " --wave %u", judgement->wave_lanes);
    text_free(&text);
    text_add(&saver->lines, "\n--kernel ");
    case_add_word(&saver->lines, entry->name);
    text_add_char(&saver->lines, '\n');
}

static void add_launch(Saver *saver)
{
    const Launch *launch = &saver->setup.launch;
    const uint32_t *grid = launch->grid, *group = launch->group;
    if (trial_items(&saver->witness->trial) == group[0])
        text_printf(&saver->lines, "--lanes %u", group[0]);
    else
        text_printf(&saver->lines, "--grid %u,%u,%u --group %u,%u,%u", grid[0], grid[1], grid[2],
                    group[0], group[1], group[2]);
    const uint64_t *offset = launch->offset;
    if (offset[0] || offset[1] || offset[2])
        text_printf(&saver->lines, " --global-offset %" PRIu64 ",%" PRIu64 ",%" PRIu64, offset[0],
                    offset[1], offset[2]);
    if (launch->dynamic_lds_bytes)
        text_printf(&saver->lines, " --dynamic-lds %u", launch->dynamic_lds_bytes);
    if (launch->garbage_seed && saver->candidate->program)
        text_printf(&saver->lines, " --garbage %" PRIu64, launch->garbage_seed);
    if (string_equal(saver->witness->outcome.mismatch, MISMATCH_FAULT))
        text_printf(&saver->lines, " --max-steps %" PRIu64, launch->max_steps);
    text_add_char(&saver->lines, '\n');
}

bool save_case(const Destination *destination, const Failure *failure)
{
    const Witness *witness = failure->witness;
    const Candidate *candidate = failure->candidate;
    const Judgement *judgement = failure->judgement;
    InputPlan *plan = failure->plan;
    Saver saver = {
        .destination = destination, .witness = witness, .plan = plan, .candidate = candidate};
    saver.ok = candidate_setup(candidate, plan, &witness->trial, &witness->reference, &saver.setup,
                               destination->diag);
    if (saver.ok) {
        case_add_comment(&saver.lines,
                         arena_printf(&saver.arena, "@%s of %s, against %s", judgement->function,
                                      judgement->file, destination->subject));
        case_add_comment(&saver.lines, judgement->reason);
        if (saver.setup.poison.count)
            case_add_comment(&saver.lines,
                             "A case cannot hold the input that was poison; run diff again.");
        add_program(&saver, failure->job, judgement);
        add_launch(&saver);
        if (candidate->program && ir_is_shader(plan->harness->function))
            add_registers(&saver);
        else
            add_arguments(&saver);
        if (plan->pointees != NO_SLOT && plan->pointees >= plan->param_count)
            add_loose_buffer(&saver, plan->pointees, true);
        add_declared_variables(&saver);
        const Outcome *outcome = &witness->outcome;
        if (outcome->region && outcome->slot == SIZE_MAX)
            add_expectation(&saver, outcome->region, outcome->region->name,
                            "variable.expected.txt");
        write_text(&saver, ".case", &saver.lines);
    }
    trial_setup_free(&saver.setup);
    text_free(&saver.lines);
    arena_free(&saver.arena);
    return saver.ok;
}

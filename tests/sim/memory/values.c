/* The value of every memory instruction, on every family that has it; see values/. */
#include "tests/sim/memory/one_lane.h"
#include "tests/sim/sample.h"

static const char *const chips[] = {"gfx600", "gfx700", "gfx803",  "gfx900",  "gfx908",  "gfx90a",
                                    "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1200"};

typedef void Runner(const Target *target, Opcode op, const char *modifiers, const WaveCase *wanted);

typedef struct {
    const Target *target;
    Runner *run; /* NULL only to note what is covered */
    bool covered[OP_COUNT];
} Pass;

static void expect_program(const Target *target, Opcode op, const char *modifiers UNUSED,
                           const WaveCase *wanted)
{
    Text code = {0}, chip = {0};
    text_printf(&chip, "%s/64", target->name);
    const char *start = wanted->before;
    for (const char *at = starts_with(start, "on=") ? strchr(start, ' ') : start; *at; at++) {
        if (*at == '$')
            text_add(&code, isa_mnemonic(target, op));
        else
            text_add_char(&code, *at == ';' ? '\n' : *at);
    }
    EXPECT(strchr(wanted->before, '$') && *wanted->after, "%s tests nothing", wanted->place);
    if (!strchr(wanted->after, '=')) { /* then it names a fault */
        Sample *sample =
            sample_run((SamplePlan){chip.data, code.data, .max_steps = 100, .work_limit = 10000});
        const Finding *fault = sample->result.fault;
        EXPECT(fault && string_equal(fault->kind, wanted->after), "%s: no such fault",
               wanted->place);
        sample_free(sample);
    } else {
        expect_on_both_paths(chip.data, code.data, wanted->after);
    }
    text_free(&code);
    text_free(&chip);
}

static const struct {
    const char *name;
    Runner *run;
} files[] = {
    {"moves.txt", expect_one_lane},
    {"atomics.txt", expect_one_lane},
    {"programs.txt", expect_program},
};

/* gfx10.1 runs only what gfx10.3 has dropped; the rest is one encoding and one set of rules. */
static bool is_worth_running(const Target *target, Opcode op)
{
    return isa_available(target, op) &&
           !(string_equal(target->name, "gfx1010") && isa_available(target_by_name("gfx1030"), op));
}

/* Visits each instruction that a word with braces stands for. */
static void visit_names(Pass *pass, const char *word, const char *modifiers, const WaveCase *wanted)
{
    const char *open = strchr(word, '{'), *close = strchr(word, '}');
    if (!open) {
        Opcode op = row_named(word);
        pass->covered[op] = true;
        if (pass->run && is_worth_running(pass->target, op))
            pass->run(pass->target, op, modifiers, wanted);
        return;
    }
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1) {
        Text name = {0};
        text_printf(&name, "%.*s%.*s%s", (int)(open - word), word, (int)strcspn(choice, ",}"),
                    choice, close + 1);
        visit_names(pass, name.data, modifiers, wanted);
        text_free(&name);
    }
}

/* `on=` lists the starts of names, with commas between them. */
static bool runs_on(const char *before, const Target *target)
{
    if (!starts_with(before, "on="))
        return true;
    for (const char *at = strchr(before, '='); *at == '=' || *at == ','; at += strcspn(at, ", ")) {
        at++;
        if (strncmp(at, target->name, strcspn(at, ", ")) == 0)
            return true;
    }
    return false;
}

static void visit_file(Pass *pass, const char *name)
{
    WaveCases cases = read_wave_cases("tests/sim/memory/values", name);
    FOR_EACH(wanted, &cases) {
        const char *names = wanted->heading;
        if (!runs_on(wanted->before, pass->target))
            continue;
        const char *modifiers = strstr(names, " offset");
        for (const char *word; names != modifiers && (word = take_word(&names));)
            visit_names(pass, word, modifiers ? modifiers : "", wanted);
    }
    VEC_FREE(&cases);
}

TEST_ROWS(memory_instructions_give_the_manuals_values, COUNT_OF(files) * COUNT_OF(chips))
{
    size_t file = (size_t)row / COUNT_OF(chips);
    Pass pass = {target_by_name(chips[row % COUNT_OF(chips)]), .run = files[file].run};
    visit_file(&pass, files[file].name);
}

/* The tests in tests/sim/wave cover all other rows. */
TEST_ROWS(every_memory_instruction_has_a_case, COUNT_OF(chips))
{
    Pass pass = {.target = target_by_name(chips[row])};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        visit_file(&pass, files[i].name);
    for (Opcode op = 0; op < OP_COUNT; op++) {
        Inst inst = isa_make(op, FORM_PLAIN);
        Unit unit = isa_unit(&inst);
        bool is_memory =
            (unit == UNIT_SMEM || unit == UNIT_LDS || unit == UNIT_VMEM) && !isa_is_graphics(op);
        EXPECT(pass.covered[op] || !is_memory || !isa_available(pass.target, op),
               "%s has no case on %s", isa_rows[op].name, chips[row]);
    }
}

/*
 * Each kernel of the files in promises/ takes a buffer %p, the pointer %q = %p + %x, and %x. It
 * breaks a promise if %x is 0, and keeps it if %x is 16. The comment before it says how that shows:
 * `Breaks: TEXT` for undefined behaviour with that message, or `Loosens:` for a result that is no
 * longer compared. `Launch: GRID GROUP, GRID GROUP` gives the two runs more than one work-item.
 */
#include "frontend/interp/decode/understood.h"
#include "frontend/ir/build.h"
#include "tests/frontend/interp/probe.h"

static const char *const FILES[] = {"aliasing", "types", "effects", "values", "launch"};

typedef struct {
    const char *kernel, *message; /* the message is NULL for `Loosens` */
    uint32_t grid[2], group[2];
} Case;

static Source *load(const char *path)
{
    Diag diag = {0};
    Source *source = source_load(path, &diag);
    EXPECT(source, "%s", diag_first_error(&diag)->message);
    return source;
}

static void run_case(const IrModule *module, const Case *test, bool keeps)
{
    Diag diag = {0};
    Probe probe = {.launch = {.grid = {test->grid[keeps], 1, 1},
                              .group = {test->group[keeps], 1, 1},
                              .dimensions = 1,
                              .max_steps = 100000}};
    probe.program = interp_prepare(module, ir_find_function(module, test->kernel), NULL);
    probe.out = memory_add(&probe.memory, REGION_BUFFER, "p", PROBE_BYTES, &diag);
    uint64_t x = keeps ? 16 : 0, values[] = {probe.out->base, probe.out->base + x, x};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        VEC_PUSH(&probe.launch.arguments,
                 (Argument){.param = interp_signature(probe.program)->params[i],
                            .value = (const uint8_t *)&values[i]});
    probe_start(&probe, &(InterpOptions){.track = true});
    const InterpResult *result = interp_run(probe.run);
    const char *message = result->outcome == INTERP_DONE ? "done" : result->finding.message;
    EXPECT(!interp_not_understood(probe.program), "%s", interp_not_understood(probe.program));
    if (!keeps && test->message) {
        EXPECT((result->outcome == INTERP_UNDEFINED || result->outcome == INTERP_OUT_OF_BOUNDS) &&
                   strstr(message, test->message),
               "@%s does not break %s: %s", test->kernel, test->message, message);
    } else {
        EXPECT(result->outcome == INTERP_DONE, "@%s(%d): %s", test->kernel, (int)x, message);
        InterpComparison comparison = probe_compare(&probe);
        EXPECT(keeps ? comparison.bytes_compared && !comparison.bytes_dropped
                     : comparison.bytes_dropped,
               "@%s(%d) has %d bytes compared and %d dropped", test->kernel, (int)x,
               (int)comparison.bytes_compared, (int)comparison.bytes_dropped);
    }
    interp_free(probe.run);
    interp_program_free(probe.program);
    memory_free(&probe.memory);
    VEC_FREE(&probe.launch.arguments);
}

static void read_launch(const char *text, Case *test)
{
    for (unsigned i = 0; i < 4; i++) {
        char *end;
        (i % 2 ? test->group : test->grid)[i / 2] = (uint32_t)strtoul(text, &end, 10);
        text = end + 1;
    }
}

TEST_ROWS(one_input_breaks_each_promise_and_one_keeps_it, COUNT_OF(FILES))
{
    Arena arena = {0};
    Diag diag = {0};
    Source *source = load(arena_printf(&arena, "tests/frontend/interp/promises/%s.ll", FILES[row]));
    IrModule *module = ir_parse(source, &diag);
    EXPECT(module, "line %u: %s", diag_first_error(&diag)->line, diag_first_error(&diag)->message);
    const Case plain = {.grid = {1, 1}, .group = {1, 1}};
    Case test = plain;
    unsigned count = 0;
    for (const char *line = source->text; *line; line += strcspn(line, "\n") + 1) {
        const char *rest = line + strlen("; Breaks: ");
        if (starts_with(line, "; Breaks: "))
            test.message = arena_substring(&arena, rest, strcspn(rest, "\n"));
        if (starts_with(line, "; Launch: "))
            read_launch(rest, &test);
        if (!starts_with(line, "define amdgpu_kernel"))
            continue;
        const char *name = strchr(line, '@') + 1;
        test.kernel = arena_substring(&arena, name, strcspn(name, "("));
        run_case(module, &test, false);
        run_case(module, &test, true);
        test = plain;
        count++;
    }
    ck_assert_uint_gt(count, 0);
    ir_module_free(module);
    source_free(source);
    arena_free(&arena);
}

/* clang-format off */
static const struct {
    const char *name, *body;
} NOT_UNDERSTOOD[] = {
    {"the attribute sanitize_address in @k", "attributes #0 = { sanitize_address }\n---\n"},
    {"the attribute new-thing in @k", "attributes #0 = { \"new-thing\"=\"1\" }\n---\n"},
    {"the metadata !new.thing in @k", "store i8 0, ptr addrspace(1) %out, !new.thing !{}"},
    {"the operand bundle deopt", "call void @llvm.donothing() [\"deopt\"()]"},
    {"the operand bundle align", "call void @llvm.donothing() [\"align\"(ptr null, i8 1)]"},
    {"the module flag new flag", "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"new flag\", i32 1}\n---\n"},
    {"the return attribute noalias in @f", "define noalias ptr @f() {\nret ptr null\n}\n---\ncall ptr @f()"},
    {"speculatable", "define i8 @f(i8 %x) speculatable {\n%r = udiv i8 1, %x\nret i8 %r\n}\n---\ncall i8 @f(i8 1)"},
    {"sanitize_memtag in @g", "@g = addrspace(1) global i8 0, sanitize_memtag\n---\nstore i8 0, ptr addrspace(1) @g"},
    {"absolute_symbol in @g", "@g = addrspace(3) global i8 poison, !absolute_symbol !{i32 8, i32 9}\n"
     "attributes #0 = { \"amdgpu-lds-size\"=\"8\" }\n---\nstore i8 0, ptr addrspace(3) @g"},
    {NULL, "@g = addrspace(3) global i8 poison, !absolute_symbol !{i32 8, i32 9}\n"
     "attributes #0 = { \"amdgpu-lds-size\"=\"9\" }\n---\nstore i8 0, ptr addrspace(3) @g"},
    {"amdgpu-no-implicitarg-ptr", "attributes #0 = { \"amdgpu-no-implicitarg-ptr\" }\n---\n"
     "call i1 @llvm.amdgcn.is.shared(ptr null)"},
    {NULL, "define void @unused() ssp {\nret void\n}\nattributes #0 = { \"no-builtin-sin\" cold }\n---\n"},
};
/* clang-format on */

TEST_ROWS(what_is_not_understood_is_named, COUNT_OF(NOT_UNDERSTOOD))
{
    Probe probe;
    probe_prepare(&probe, NOT_UNDERSTOOD[row].body, 1);
    const char *name = interp_not_understood(probe.program);
    EXPECT(!name == !NOT_UNDERSTOOD[row].name, "%s", name ? name : "all is understood");
    if (name)
        EXPECT_CONTAINS(name, NOT_UNDERSTOOD[row].name);
    probe_free(&probe);
}

static const char *const HEADINGS[PROMISE_PLACE_COUNT] = {"### Parameter and return attributes",
                                                          "### Return attributes alone",
                                                          "### Function and call-site attributes",
                                                          "### Attributes of variables",
                                                          "### Metadata",
                                                          "### Module flags",
                                                          "### Instruction flags",
                                                          "### Operand bundles"};
static const char *const LABELS[PROMISE_TREATMENT_COUNT] = {
    "- Honoured:", "- Hints:", "- Not understood:"};

TEST_ROWS(the_manual_lists_what_the_table_does, PROMISE_PLACE_COUNT)
{
    Source *manual = load("docs/attributes.md");
    const char *section = strstr(manual->text, HEADINGS[row]);
    EXPECT(section, "no \"%s\"", HEADINGS[row]);
    const char *end = strstr(section, "\n#");
    for (PromiseTreatment treatment = 0; treatment < PROMISE_TREATMENT_COUNT; treatment++) {
        const char *at = strstr(section, LABELS[treatment]);
        Text listed = {0};
        bool quoted = false;
        for (; at && (!end || at < end) && (quoted || *at != '.'); at++) {
            if (quoted)
                text_add_char(&listed, (char)(*at == '`' ? ' ' : *at == ' ' ? '+' : *at));
            quoted ^= *at == '`';
        }
        ck_assert_str_eq(text_string(&listed), promise_names((PromisePlace)row, treatment));
        text_free(&listed);
    }
    source_free(manual);
}

TEST(a_variable_keeps_its_attributes_when_it_is_copied_and_printed)
{
    const char *line =
        "@g = global i8 0, code_model \"small\", no_sanitize_address \"key\"=\"1\"\n";
    Diag diag = {0};
    Source *source = source_from_bytes("g.ll", line, strlen(line), &diag);
    IrModule *module = ir_parse(source, &diag), *copy = ir_clone_module(module);
    Text text = {0};
    ir_print_module(&text, copy);
    ck_assert_str_eq(text_string(&text), line);
    text_free(&text);
    ir_module_free(copy);
    ir_module_free(module);
    source_free(source);
}

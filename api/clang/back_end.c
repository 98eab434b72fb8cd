#include "api/clang/back_end.h"

#include "api/clang/library.h"
#include "api/clang/mangling.h"

#include <string.h>

#define HIDDEN_PRINTF "@\"printf call\"("

/* clang's default depends on the chip, and the device says that it has denormals. */
void step_add_denormal_mode(ClangStep *step, unsigned effects)
{
    STEP_ADD(step, CC1(effects & OPTION_FLUSH_DENORMALS ? "-fdenormal-fp-math-f32=preserve-sign"
                                                        : "-fdenormal-fp-math-f32=ieee"));
}

enum { FIRST_CLANG_TO_DISABLE_PASSES = 22 };

/* The debugger finds LDS variables by their sizes, so at -O0 none may be split or dropped. */
static void keep_variables_whole(ClangStep *step)
{
    if (step->clang->level == '0' &&
        step->clang->toolchain.version >= FIRST_CLANG_TO_DISABLE_PASSES)
        STEP_ADD(step, LLVM("-opt-disable=globalopt"));
}

/* The library's printf is a stub, so LLVM must turn the calls into stores before it is linked. */
static bool lower_printf(Clang *clang, Text *ir)
{
    if (!strstr(text_string(ir), " @printf("))
        return true;
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-O1", "-S", "-emit-llvm", "-fno-discard-value-names");
    keep_variables_whole(&step);
    step_add_file(&step, ".ll", ir);
    text_truncate(ir, 0);
    return step_run(&step, ir);
}

/* An access that LLVM moves out of a loop, or merges with another, loses its line. It must not
 * borrow the line before. At -O2 the back end moves some that no option stops. */
static void add_optimisation(ClangStep *step)
{
    Clang *clang = step->clang;
    bool keeps_lines = clang->level == 'g' || clang->level == '0';
    STEP_ADD(step, arena_printf(&clang->arena, "-O%c", keeps_lines ? '1' : clang->level),
             LLVM("-use-unknown-locations=Enable"));
    if (keeps_lines && clang->toolchain.version >= FIRST_CLANG_TO_DISABLE_PASSES)
        STEP_ADD(step, LLVM("-opt-disable=licm"), LLVM("-pick-merged-source-locations"));
    else if (keeps_lines)
        STEP_ADD(step, LLVM("-disable-licm-promotion"));
}

/* Functions that the front end left unoptimised say so themselves. */
static bool link_and_run(ClangStep *step, const Text *ir, unsigned effects, Text *out)
{
    add_optimisation(step);
    keep_variables_whole(step);
    step_add_denormal_mode(step, effects);
    if (!step_link_library(step, text_string(ir), effects))
        return false;
    step_add_file(step, ".ll", ir);
    return step_run(step, out);
}

bool generate_code(Clang *clang, const Text *ir, unsigned effects, bool kernels_only,
                   Text *code_object)
{
    Text renamed = {0};
    number_address_spaces(text_string(ir), &renamed);
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-c");
    if (kernels_only)
        STEP_ADD(&step, LLVM("-amdgpu-internalize-symbols"));
    bool ok = lower_printf(clang, &renamed) && link_and_run(&step, &renamed, effects, code_object);
    text_free(&renamed);
    return ok;
}

/* String constants, which hold no plain quote, are left alone. */
static void rename_function(const char *ir, const char *from, const char *to, Text *out)
{
    for (bool in_string = false; *ir;) {
        if (!in_string && starts_with(ir, from)) {
            text_add(out, to);
            ir += strlen(from);
            continue;
        }
        in_string = *ir != '\n' && in_string != (*ir == '"');
        size_t plain = 1 + strcspn(ir + 1, "\"@\n");
        text_add_bytes(out, ir, plain);
        ir += plain;
    }
}

/* The interpreter and our compiler take calls of printf, so LLVM must not know them for that. */
bool generate_ir(Clang *clang, const Text *ir, unsigned effects, Text *out)
{
    Text renamed = {0}, hidden = {0}, optimised = {0};
    number_address_spaces(text_string(ir), &renamed);
    rename_function(text_string(&renamed), "@printf(", HIDDEN_PRINTF, &hidden);
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-S", "-emit-llvm", "-fno-discard-value-names");
    bool ok = link_and_run(&step, &hidden, effects, &optimised);
    /* The first line is a comment that names the file in passing. */
    const char *text = text_string(&optimised);
    rename_function(starts_with(text, "; ModuleID") ? strchrnul(text, '\n') + 1 : text,
                    HIDDEN_PRINTF, "@printf(", out);
    text_free(&renamed);
    text_free(&hidden);
    text_free(&optimised);
    return ok;
}

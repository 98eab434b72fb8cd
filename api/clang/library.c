#include "api/clang/library.h"

#include "api/clang/mangling.h"
#include "core/embed.h"

#include <string.h>

EMBED_TEXT(library_corrections, "api/clang/corrections.cl");

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* IR that only declares the functions which `ir` does. Their types do not matter to the linker. */
static void list_needs(const char *ir, Arena *arena, Text *out)
{
    WordList names = {0};
    for (const char *at = ir; (at = strstr(at, "\ndeclare "));) {
        at += 1 + strcspn(at + 1, "@\n");
        if (*at == '@' && at[1] != '"' && !starts_with(at, "@llvm."))
            VEC_PUSH_IN(arena, &names, arena_substring(arena, at, strcspn(at, "(")));
    }
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    FOR_EACH(name, &names)
        text_printf(out, "declare void %s()\n", *name);
}

static bool compile_corrections(Clang *clang, Text *bitcode)
{
    Text ir = {0}, renamed = {0};
    ClangStep front = step_start(clang), assembler = step_start(clang);
    STEP_ADD(&front, "-x", "cl", "-cl-std=CL2.0", "-O2", "-S", WITHOUT_PASSES,
             CC1("-fdenormal-fp-math-f32=dynamic"));
    step_add_mangling(&front);
    step_add_file(&front, ".cl",
                  &(Text){(char *)library_corrections, strlen(library_corrections), 0});
    bool ok = step_run(&front, &ir);
    number_address_spaces(text_string(&ir), &renamed);
    STEP_ADD(&assembler, "-c", WITHOUT_PASSES);
    step_add_file(&assembler, ".ll", &renamed);
    text_free(&ir);
    text_free(&renamed);
    return ok && step_run(&assembler, bitcode);
}

static bool add_corrections(ClangStep *step, const char *needs)
{
    static const char *const corrected[] = {"@_Z3abs", "@_Z8abs_diff", "@_Z6mad_hi",  "@_Z3sinD",
                                            "atan2",   "a_half3",      "convert_half"};
    bool wanted = false;
    for (size_t i = 0; i < COUNT_OF(corrected); i++)
        wanted |= strstr(needs, corrected[i]) != NULL;
    if (!wanted)
        return true;
    Text bitcode = {0};
    bool ok = compile_corrections(step->clang, &bitcode);
    STEP_ADD(step, CC1("-mlink-bitcode-file"), "-Xclang");
    step_add_file(step, ".bc", &bitcode);
    text_free(&bitcode);
    return ok;
}

static void add_installed(ClangStep *step, const char *option, WordList files)
{
    FOR_EACH(file, &files) {
        STEP_ADD(step, CC1(option), CC1(*file));
        key_add_installed_file(&step->key, *file);
    }
}

/* The library's functions are linkonce, so even a plain link takes only those that are named. */
static bool extract(Clang *clang, const Text *needs, Text *bitcode)
{
    ClangStep step = step_start(clang);
    STEP_ADD(&step, "-w", "-c", WITHOUT_PASSES);
    if (!add_corrections(&step, text_string(needs)))
        return false;
    add_installed(&step, "-mlink-bitcode-file",
                  toolchain_function_files(&clang->toolchain, &clang->arena));
    step_add_file(&step, ".ll", needs);
    return step_run(&step, bitcode);
}

/* All that the library's file for a chip holds is its number, so a missing one is made here. */
static bool add_chip_number(ClangStep *step)
{
    const Target *target = &step->clang->target;
    Text ir = {0}, bitcode = {0};
    text_printf(&ir, "@__oclc_ISA_version = linkonce_odr protected addrspace(4) constant i32 %d\n",
                target->major * 1000 + target->minor * 100 + target->stepping);
    ClangStep assembler = step_start(step->clang);
    STEP_ADD(&assembler, "-w", "-c", WITHOUT_PASSES);
    step_add_file(&assembler, ".ll", &ir);
    bool ok = step_run(&assembler, &bitcode);
    STEP_ADD(step, CC1("-mlink-builtin-bitcode"), "-Xclang");
    step_add_file(step, ".bc", &bitcode);
    text_free(&ir);
    text_free(&bitcode);
    return ok;
}

bool step_link_library(ClangStep *step, const char *ir, unsigned effects)
{
    Clang *clang = step->clang;
    Text needs = {0}, bitcode = {0};
    list_needs(ir, &clang->arena, &needs);
    bool ok = !needs.length || extract(clang, &needs, &bitcode);
    if (needs.length) {
        STEP_ADD(step, CC1("-mlink-builtin-bitcode"), "-Xclang");
        step_add_file(step, ".bc", &bitcode);
    }
    add_installed(
        step, "-mlink-builtin-bitcode",
        toolchain_switch_files(&clang->toolchain, &clang->target, effects, &clang->arena));
    ok = ok && (!needs.length || clang->toolchain.chip_file || add_chip_number(step));
    text_free(&needs);
    text_free(&bitcode);
    return ok;
}

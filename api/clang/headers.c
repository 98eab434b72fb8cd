#include "api/clang/headers.h"

#include <string.h>

bool is_system_header(const char *path)
{
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") ||
           starts_with(path, "/opt/rocm") || strstr(path, "/include/hip/") ||
           strstr(path, "/include/c++/") || strstr(path, "/lib/clang/");
}

static bool is_from_header(Listing *listing, const char *line)
{
    const char *subprogram = listing_node(listing, definition_subprogram(line));
    const char *file = node_string(listing, node_child(listing, subprogram, "file"), "filename");
    const char *unit = node_child(listing, node_child(listing, subprogram, "unit"), "file");
    return is_system_header(file) && !string_equal(file, node_string(listing, unit, "filename"));
}

/* From release 21, clang moves the body of an OpenCL kernel into a function. */
static bool is_kernel_body(const char *line)
{
    return strstr(line, "__clang_ocl_kern_imp_") != NULL;
}

bool definition_is_authors(Listing *listing, const char *line)
{
    return !is_from_header(listing, line) && !is_kernel_body(line);
}

/* With the first `old` replaced, if there is one. */
static const char *replaced(Listing *listing, const char *line, const char *old, const char *new)
{
    const char *at = strstr(line, old);
    return at ? arena_printf(&listing->arena, "%.*s%s%s", (int)(at - line), line, new,
                             at + strlen(old))
              : line;
}

static bool is_debug_record(const char *line)
{
    return strstr(line, " #dbg_") || strstr(line, " @llvm.dbg.");
}

static const char *without_place(Listing *listing, const char *line)
{
    if (is_debug_record(line))
        return "";
    const char *at = strstr(line, " !dbg !");
    if (!at)
        return line;
    const char *number = at + strlen(" !dbg !");
    return arena_printf(&listing->arena, "%.*s%s", (int)(at - line) - (at[-1] == ','), line,
                        number + strspn(number, "0123456789"));
}

static const char *made_droppable(Listing *listing, const char *line)
{
    if (starts_with(line, "define internal ") || starts_with(line, "define linkonce") ||
        strstr(line, " amdgpu_kernel "))
        return line;
    line = replaced(listing, line, "define weak ", "define ");
    line = replaced(listing, line, "define weak_odr ", "define ");
    return replaced(listing, line, "define ", "define linkonce_odr ");
}

/* Unless `always`, only if it would stay a call for lack of optimisation. */
static const char *made_inline(Listing *listing, const char *line, bool always)
{
    const char *reference = strrchr(line, '#');
    const char *group = listing_group(listing, reference ? reference : "");
    if (!reference || !*group || !(always || strstr(group, " optnone")))
        return line;
    group = replaced(listing, replaced(listing, group, " optnone", ""), " noinline", "");
    return arena_printf(&listing->arena, "%.*salwaysinline%.*s%s", (int)(reference - line), line,
                        (int)(strlen(group) - strlen("{ }")), group + 1, strchrnul(reference, ' '));
}

/* HIP's own would call the host to print, and there is none. The trap names the line instead. */
static bool is_failed_assertion(const char *line)
{
    return strstr(line, " @__assert_fail(") || strstr(line, " @__assertfail(");
}

static void hide_definition(Listing *listing, const char **line)
{
    const char **last = &VEC_LAST(&listing->lines);
    bool traps = is_failed_assertion(*line);
    *line = made_inline(listing, without_place(listing, *line), traps);
    if (traps)
        *line = arena_printf(&listing->arena, "%s\n  call void @llvm.trap()\n  unreachable", *line);
    for (line++; line < last && **line != '}'; line++)
        *line = traps ? "" : without_place(listing, *line);
}

void hide_headers(Listing *listing, bool keeps_variables)
{
    FOR_EACH(line, &listing->lines) {
        if (!starts_with(*line, "define ") || definition_is_authors(listing, *line))
            continue;
        *line = made_droppable(listing, *line);
        if (!is_kernel_body(*line))
            hide_definition(listing, line);
        else if (!keeps_variables) /* LLVM optimises a function before it inlines it */
            *line = made_inline(listing, *line, false);
    }
}

void drop_space_marks(Listing *listing)
{
    static const char opening[] = "!DIExpression(", first[] = "!DIExpression(DW_OP_constu, ";
    static const char rest[] = ", DW_OP_swap, DW_OP_xderef";
    FOR_EACH(line, &listing->lines) {
        const char *start = is_debug_record(*line) ? strstr(*line, first) : NULL;
        if (!start)
            continue;
        const char *end = start + strlen(first) + strspn(start + strlen(first), "0123456789");
        if (!starts_with(end, rest))
            continue;
        end += strlen(rest);
        *line = arena_printf(&listing->arena, "%.*s%s%s", (int)(start - *line), *line, opening,
                             end + strspn(end, ", "));
    }
}

void drop_debug_info(Listing *listing)
{
    FOR_EACH(line, &listing->lines)
        if (**line == '!')
            *line = replaced(listing, *line, "!\"Debug Info Version\", i32 3",
                             "!\"Debug Info Version\", i32 0");
}

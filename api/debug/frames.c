/* The frames of a wave, and the lines that they are on. */
#include "api/debug/debugger.h"
#include "api/debug/source_operators.h"

#include <inttypes.h>

uint64_t focused_pc(Debugger *debugger)
{
    return debugger->ops->frame_pc(debugger->machine, debugger->focus.wave, debugger->focus.frame);
}

Site site_in_frame(Debugger *debugger, uint64_t pc, unsigned inlined, Arena *arena)
{
    Site site = debugger->ops->site(debugger->machine, pc, arena);
    for (; inlined && scope_inlined_depth(site.scope); inlined--) {
        site.source = scope_function(site.scope)->call;
        site.scope = scope_caller(site.scope, 1);
    }
    if (site.scope)
        site.function = scope_function(site.scope)->name;
    return site;
}

static ProgramLine line_in_frame(Debugger *debugger, uint64_t pc, unsigned inlined)
{
    Arena arena = {0};
    Site site = site_in_frame(debugger, pc, inlined, &arena);
    arena_free(&arena);
    return site.source.file || site.scope ? site.source : site.line;
}

LineOrigin line_origin(Debugger *debugger, bool enters_calls)
{
    Focus focus = debugger->focus;
    uint64_t pc = focused_pc(debugger);
    const SourceScope *scope = debugger->ops->scope(debugger->machine, pc);
    const SourceScope *function = scope_function(scope_caller(scope, focus.inlined));
    return (LineOrigin){.depth = focused_wave(debugger).depth - focus.frame,
                        .function = function,
                        .line = line_in_frame(debugger, pc, focus.inlined),
                        .enters_calls = enters_calls || focused_wave(debugger).ended ||
                                        is_kernel_stub(debugger->machine, function)};
}

/* How many inlined calls hold `scope`, but not `origin`. */
static unsigned calls_entered(const SourceScope *scope, const SourceScope *origin)
{
    unsigned count = 0;
    for (; scope; scope = scope->parent) {
        for (const SourceScope *outer = origin; outer; outer = outer->parent)
            if (outer == scope)
                return count;
        count += scope->kind == SCOPE_INLINED;
    }
    return 0;
}

ProgramLine line_reached(Debugger *debugger, const LineOrigin *origin, const WaveView *wave,
                         unsigned *inlined)
{
    const SourceScope *scope = debugger->ops->scope(debugger->machine, wave->pc);
    *inlined = origin->enters_calls ? 0 : calls_entered(scope, origin->function);
    ProgramLine line = line_in_frame(debugger, wave->pc, *inlined);
    /* No lane runs a line that the wave passes with EXEC at zero, and a prologue has no column. */
    bool is_prologue =
        scope && !*inlined && !line.column && debugger->machine->debug_info->has_columns;
    bool is_stub = is_kernel_stub(debugger->machine, scope_function(scope_caller(scope, *inlined)));
    return scope && (!wave->active || is_prologue || is_stub) ? (ProgramLine){0} : line;
}

static unsigned inlined_calls(Debugger *debugger, Focus focus)
{
    uint64_t pc = debugger->ops->frame_pc(debugger->machine, focus.wave, focus.frame);
    return scope_inlined_depth(debugger->ops->scope(debugger->machine, pc));
}

/* False, and no change, at the outermost frame. */
static bool move_out(Debugger *debugger, Focus *focus)
{
    Focus outer = *focus;
    if (outer.inlined++ == inlined_calls(debugger, *focus)) {
        outer.frame++;
        outer.inlined = 0;
    }
    if (outer.frame + machine_has_added_caller(debugger->machine) > focused_wave(debugger).depth ||
        is_kernel_stub(debugger->machine, scope_function(focused_scope(debugger->machine, outer))))
        return false;
    *focus = outer;
    return true;
}

static Focus innermost(Debugger *debugger)
{
    Focus focus = debugger->focus;
    focus.frame = focus.inlined = 0;
    return focus;
}

const SourceScope *focused_inlined_call(Debugger *debugger, Focus focus)
{
    const SourceScope *function = scope_function(focused_scope(debugger->machine, focus));
    return function && function->kind == SCOPE_INLINED &&
                   !is_kernel_stub(debugger->machine, scope_function(function->parent))
               ? function
               : NULL;
}

bool has_caller(Debugger *debugger, Focus focus)
{
    return move_out(debugger, &focus);
}

static void show_frame(Debugger *debugger, uint64_t number, Focus focus)
{
    Text text = {0};
    describe_frame(debugger, debugger->ops->frame_pc(debugger->machine, focus.wave, focus.frame),
                   focus.inlined, &text);
    console_printf(debugger->console, "#%-2" PRIu64 " %s%s\n", number, text.data,
                   focused_inlined_call(debugger, focus) ? " (inlined)" : "");
    text_free(&text);
}

bool command_backtrace(Debugger *debugger, const char *arguments)
{
    enum { USUAL_MOST = 100 };
    uint64_t most, count = 0;
    if (!debugger_number(debugger, arguments, USUAL_MOST, &most))
        return false;
    if (focused_wave(debugger).ended)
        return debugger_error(debugger, "wave %" PRIu64 " has ended", debugger->focus.wave);
    Focus focus = innermost(debugger);
    do {
        if (count++ < most)
            show_frame(debugger, count - 1, focus);
    } while (count <= most && move_out(debugger, &focus));
    if (count > most)
        console_printf(debugger->console, "(%u more)\n",
                       focused_wave(debugger).depth - focus.frame + 1);
    return true;
}

static bool select_frame(Debugger *debugger, const char *arguments, int direction)
{
    uint64_t count, now = 0;
    for (Focus at = innermost(debugger);
         (at.frame != debugger->focus.frame || at.inlined != debugger->focus.inlined) &&
         move_out(debugger, &at);)
        now++;
    if (!debugger_number(debugger, arguments, direction ? 1 : now, &count))
        return false;
    uint64_t wanted = direction ? now + (uint64_t)direction * count : count;
    Focus focus = innermost(debugger);
    for (uint64_t number = 0; number < wanted; number++)
        if (!move_out(debugger, &focus))
            return debugger_error(debugger, "the frames run from 0 to %" PRIu64, number);
    debugger->focus = focus;
    show_frame(debugger, wanted, focus);
    show_position(debugger);
    return true;
}

bool command_frame(Debugger *debugger, const char *arguments)
{
    return select_frame(debugger, arguments, 0);
}

bool command_up(Debugger *debugger, const char *arguments)
{
    return select_frame(debugger, arguments, 1);
}

bool command_down(Debugger *debugger, const char *arguments)
{
    return select_frame(debugger, arguments, -1);
}

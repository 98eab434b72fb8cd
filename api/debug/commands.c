/* The table of commands, and running a line or a script of them. */
#include "api/debug/debugger.h"

#include <ctype.h>
#include <string.h>

enum { LIMIT_SCRIPT_NESTING = 16 };

static CommandFunction command_info, command_help, command_source, command_echo, command_quit;

/* clang-format off */
const DebugCommand debug_commands[] = {
    {"run", "r", "", "Start the launch again, and run until something stops it", command_run, COMPLETE_NOTHING, REPEAT_NEVER},
    {"start", "starti", "", "Start it again, and stop at the first instruction", command_start, COMPLETE_NOTHING, REPEAT_NEVER},
    {"continue", "c cont", "", "Run on until something stops it", command_continue, COMPLETE_NOTHING, REPEAT_SAME},
    {"step", "s si stepi", "[N]", "Run N instructions of this wave, and show what they change", command_step, COMPLETE_NOTHING, REPEAT_SAME},
    {"next", "n ne nex ni nexti", "[N]", "The same, but a call counts as one", command_next, COMPLETE_NOTHING, REPEAT_SAME},
    {"step-line", "sl", "[N]", "Run this wave to another source line", command_step_line, COMPLETE_NOTHING, REPEAT_SAME},
    {"next-line", "nl", "[N]", "The same, but not into a call", command_next_line, COMPLETE_NOTHING, REPEAT_SAME},
    {"until", "u", "[LOCATION]", "Run to a later line, past the rest of a loop; or to a location, unless the function returns", command_until, COMPLETE_LABEL, REPEAT_SAME},
    {"finish", "fin", "", "Run until the function returns; in the kernel, until the wave ends", command_finish, COMPLETE_NOTHING, REPEAT_SAME},
    {"reverse-step", "rs rsi reverse-stepi", "[N]", "Undo N instructions of this wave", command_reverse_step, COMPLETE_NOTHING, REPEAT_SAME},
    {"reverse-next", "rn rni reverse-nexti", "[N]", "The same, but a call counts as one", command_reverse_next, COMPLETE_NOTHING, REPEAT_SAME},
    {"reverse-step-line", "rsl", "[N]", "Go back to the start of a source line", command_reverse_step_line, COMPLETE_NOTHING, REPEAT_SAME},
    {"reverse-next-line", "rnl", "[N]", "The same, but not into a call", command_reverse_next_line, COMPLETE_NOTHING, REPEAT_SAME},
    {"reverse-continue", "rc", "", "Go back to the last breakpoint or change of a watched value", command_reverse_continue, COMPLETE_NOTHING, REPEAT_SAME},
    {"why", "", "PLACE", "Show the instruction that last wrote a register, a lane or memory, and its inputs", command_why, COMPLETE_VALUE, REPEAT_NEVER},
    {"goto", "", "[STEP]", "Go to a moment of the run; by default the one that 'why' found", command_goto, COMPLETE_NOTHING, REPEAT_NEVER},
    {"break", "b br", "[LOCATION] [if EXPR]", "Stop at a LABEL, a [FILE:]LINE or *PC", command_break, COMPLETE_LABEL, REPEAT_NEVER},
    {"tbreak", "", "[LOCATION] [if EXPR]", "The same, once", command_tbreak, COMPLETE_LABEL, REPEAT_NEVER},
    {"watch", "", "EXPR [if EXPR]", "Stop when a value changes, or at any store into a buffer", command_watch, COMPLETE_VALUE, REPEAT_NEVER},
    {"delete", "d", "[N...]", "Remove breakpoints and watchpoints; by default all", command_delete, COMPLETE_NOTHING, REPEAT_NEVER},
    {"clear", "", "[LOCATION]", "Remove the breakpoints there", command_clear, COMPLETE_LABEL, REPEAT_NEVER},
    {"condition", "", "N [EXPR]", "Give one a new condition, or none", command_condition, COMPLETE_VALUE, REPEAT_NEVER},
    {"disable", "", "[N...]", "Turn them off", command_disable, COMPLETE_NOTHING, REPEAT_NEVER},
    {"enable", "", "[N...]", "Turn them on again", command_enable, COMPLETE_NOTHING, REPEAT_NEVER},
    {"print", "p", "[/x|u|d|f|t|c|m] EXPR", "Show a value, or with /m a matrix; see 'help expressions'", command_print, COMPLETE_VALUE, REPEAT_SAME},
    {"display", "disp", "[/FORMAT] EXPR", "Show it at every stop", command_display, COMPLETE_VALUE, REPEAT_NEVER},
    {"undisplay", "", "[N]", "No longer show it", command_undisplay, COMPLETE_NOTHING, REPEAT_NEVER},
    {"set", "", "PLACE = EXPR", "Change a variable, a register, a lane or memory", command_set, COMPLETE_VALUE, REPEAT_NEVER},
    {"x", "", "[/N][FORMAT][b|h|w|g] ADDRESS", "Show global memory, lds+OFFSET, gds+OFFSET or scratch+OFFSET", command_examine, COMPLETE_VALUE, REPEAT_BARE},
    {"list", "l", "[LOCATION[,LAST]]", "Show source lines", command_list, COMPLETE_LABEL, REPEAT_BARE},
    {"disassemble", "disas", "[LOCATION]", "Show a function's instructions", command_disassemble, COMPLETE_LABEL, REPEAT_NEVER},
    {"backtrace", "bt where", "[N]", "Show the calls that led here", command_backtrace, COMPLETE_NOTHING, REPEAT_NEVER},
    {"frame", "f", "[N]", "Choose one of them", command_frame, COMPLETE_NOTHING, REPEAT_NEVER},
    {"up", "", "[N]", "Choose the caller", command_up, COMPLETE_NOTHING, REPEAT_SAME},
    {"down", "", "[N]", "Choose the callee", command_down, COMPLETE_NOTHING, REPEAT_SAME},
    {"wave", "thread", "[N]", "Choose the wave to show and step", command_wave, COMPLETE_NOTHING, REPEAT_NEVER},
    {"lane", "", "[N|all]", "Choose the lane whose variables are shown, and whose scratch 'x' reads", command_lane, COMPLETE_NOTHING, REPEAT_NEVER},
    {"info", "i", "WHAT", "List locals, args, registers, waves, breakpoints, buffers or displays", command_info, COMPLETE_INFO, REPEAT_NEVER},
    {"source", "", "FILE", "Run the commands in a file", command_source, COMPLETE_FILE, REPEAT_NEVER},
    {"echo", "", "TEXT", "Print a line", command_echo, COMPLETE_NOTHING, REPEAT_NEVER},
    {"help", "h", "[COMMAND]", "List the commands, or explain one", command_help, COMPLETE_COMMAND, REPEAT_NEVER},
    {"quit", "q exit", "", "Leave", command_quit, COMPLETE_NOTHING, REPEAT_NEVER},
    {0},
};

const DebugCommand info_commands[] = {
    {"locals", "", "", "The frame's variables; without debug information, its registers", info_locals, COMPLETE_NOTHING, REPEAT_NEVER},
    {"registers", "r all-registers", "[NAME...]", "The wave's registers, or the frame's %values", info_registers, COMPLETE_VALUE, REPEAT_NEVER},
    {"waves", "w threads", "", "The waves in progress", info_waves, COMPLETE_NOTHING, REPEAT_NEVER},
    {"breakpoints", "b br watchpoints", "", "Breakpoints and watchpoints", info_breakpoints, COMPLETE_NOTHING, REPEAT_NEVER},
    {"buffers", "", "", "Everything in global memory", info_buffers, COMPLETE_NOTHING, REPEAT_NEVER},
    {"args", "", "", "The function's arguments; without debug information, the kernel's", info_arguments, COMPLETE_NOTHING, REPEAT_NEVER},
    {"displays", "", "", "What is shown at every stop", info_display, COMPLETE_NOTHING, REPEAT_NEVER},
    {0},
};
/* clang-format on */

static const char expression_help[] =
    "Expressions have C's operators, and are worked out for each lane where an operand has lanes.\n"
    "  i  i[7]  p.x  q->x  a[i]  *q  &a[1]    variables of the source; i[7] is a lane of a number\n"
    "  *q@8  threadIdx.x  $v1                 8 elements; HIP's ids; a register that a variable "
    "hides\n"
    "  v1  v1[7]  s[4:5]  exec  vcc[3]  pc    registers, a lane of one, a bit of a mask\n"
    "  a0  a0[7]  a[0:15]                     accumulation registers; a[3] is an element of a\n"
    "  %sum  %sum[7]                          values of the IR, with --interp\n"
    "  out  out[5]  out+20  &out[5]  *ADDRESS  arguments and symbols; + counts bytes\n"
    "  lds[3]  gds[0]  scratch[2]  *(lds+12)  dwords of the other spaces\n"
    "  f32(v1)  i16(v2[0])  f32(lds)[3]       the same bits as another type\n"
    "  $lane  $wave  $group  $step            where and when the run is\n"
    "A condition that has lanes holds if it does in any active one.\n";

bool debugger_error(Debugger *debugger, const char *format, ...)
{
    bool colour = debugger->console->colour[CHANNEL_MESSAGES];
    Text text = {0};
    if (debugger->origin)
        text_printf(&text, "%s: ", debugger->origin);
    text_printf(&text, "%serror:%s ", style_code(colour, STYLE_BAD),
                style_code(colour, STYLE_PLAIN));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    text_add_char(&text, '\n');
    console_take_text(debugger->console, CHANNEL_MESSAGES, &text);
    return false;
}

bool debugger_number(Debugger *debugger, const char *text, uint64_t fallback, uint64_t *number)
{
    Datum datum = integer_datum((int64_t)fallback);
    if (*text && !debugger_evaluate(debugger, text, &datum))
        return false;
    *number = (uint64_t)datum_integer(&datum, 0);
    return !*text || (!datum.per_lane && !datum.text && *number <= INT64_MAX) ||
           debugger_error(debugger, "expected one number that is not negative");
}

static size_t word_length(const char *line)
{
    size_t length = 0;
    while (isalpha((unsigned char)line[length]) || (length && line[length] == '-'))
        length++;
    return length;
}

static bool is_among(const char *words, const char *word, size_t length)
{
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t own = strcspn(at, " ");
        if (own == length && strncasecmp(at, word, length) == 0)
            return true;
        at += own;
    }
    return false;
}

/* By a name, an alias, or the start of only one name. */
const DebugCommand *debugger_find_command(const DebugCommand *table, const char *line)
{
    line += strspn(line, " \t");
    size_t length = word_length(line), starts = 0;
    const DebugCommand *found = NULL;
    for (const DebugCommand *command = table; length && command->name; command++) {
        if (is_among(command->name, line, length) || is_among(command->aliases, line, length))
            return command;
        if (strncasecmp(command->name, line, length) == 0 && starts++ == 0)
            found = command;
    }
    return starts == 1 ? found : NULL;
}

static bool unknown_command(Debugger *debugger, const DebugCommand *table, const char *line)
{
    Suggestion suggestion = {.typed =
                                 arena_substring(&debugger->scratch, line, strcspn(line, " \t/"))};
    Text starts = {0};
    for (const DebugCommand *command = table; command->name; command++) {
        suggestion_offer(&suggestion, command->name);
        if (starts_with(command->name, suggestion.typed))
            text_printf(&starts, "%s%s", starts.length ? ", " : "", command->name);
    }
    const char *prefix = table == info_commands ? "info " : "";
    if (starts.length)
        debugger_error(debugger, "'%s%s' could be any of %s", prefix, suggestion.typed,
                       starts.data);
    else if (suggestion.best)
        debugger_error(debugger, "unknown command '%s%s'; did you mean '%s%s'?", prefix,
                       suggestion.typed, prefix, suggestion.best);
    else
        debugger_error(debugger, "unknown command '%s%.80s'; 'help' lists them", prefix,
                       suggestion.typed);
    text_free(&starts);
    return false;
}

static bool dispatch(Debugger *debugger, const DebugCommand *table, const char *line)
{
    const DebugCommand *command = debugger_find_command(table, line);
    if (!command)
        return unknown_command(debugger, table, line);
    line += word_length(line);
    return command->run(debugger, line + strspn(line, " \t"));
}

bool debugger_execute(Debugger *debugger, const char *line)
{
    char *copy = heap_string(line + strspn(line, " \t"));
    size_t length = strlen(copy);
    while (length && isspace((unsigned char)copy[length - 1]))
        copy[--length] = 0;
    bool ok = !length || *copy == '#' || dispatch(debugger, debug_commands, copy);
    free(copy);
    arena_free(&debugger->scratch);
    console_flush(debugger->console);
    return ok;
}

/* As in gdb, the first error ends a script. */
bool debugger_run_script(Debugger *debugger, const char *path)
{
    if (debugger->script_depth == LIMIT_SCRIPT_NESTING)
        return debugger_error(debugger, "scripts nest more than %d deep", LIMIT_SCRIPT_NESTING);
    Diag diag = {0};
    Source *script = source_load(path, &diag);
    console_take_diag(debugger->console, &diag);
    if (!script)
        return false;
    const char *outer = debugger->origin, *text;
    Text origin = {0}, line = {0};
    bool ok = true;
    size_t length;
    debugger->script_depth++;
    for (uint32_t number = 1; ok && !debugger->quitting && !*debugger->interrupted &&
                              (text = source_line(script, number, &length));
         number++) {
        text_truncate(&origin, 0);
        text_truncate(&line, 0);
        text_printf(&origin, "%s:%u", script->name, number);
        text_add_bytes(&line, text, length);
        debugger->origin = origin.data;
        ok = debugger_execute(debugger, text_string(&line));
    }
    debugger->script_depth--;
    debugger->origin = outer;
    text_free(&origin);
    text_free(&line);
    source_free(script);
    return ok;
}

static void show_help(Debugger *debugger, const char *prefix, const DebugCommand *command,
                      bool with_aliases)
{
    enum { USAGE_COLUMNS = 34 };
    int length = (int)console_printf(debugger->console, "  %s%s %s", prefix, command->name,
                                     command->arguments);
    console_printf(debugger->console, "%*s%s\n", MAX_OF(USAGE_COLUMNS - length, 2), "",
                   command->help);
    if (with_aliases && *command->aliases)
        console_printf(debugger->console, "  Also written: %s\n", command->aliases);
}

static bool command_info(Debugger *debugger, const char *arguments)
{
    for (const DebugCommand *command = info_commands; !*arguments && command->name; command++)
        show_help(debugger, "info ", command, false);
    return !*arguments || dispatch(debugger, info_commands, arguments);
}

static bool command_help(Debugger *debugger, const char *arguments)
{
    const DebugCommand *wanted = debugger_find_command(debug_commands, arguments);
    if (starts_with(arguments, "expr")) {
        console_add(debugger->console, expression_help);
    } else if (!*arguments) {
        for (const DebugCommand *command = debug_commands; command->name; command++)
            show_help(debugger, "", command, false);
        console_line(
            debugger->console,
            "Any start of a name will do if no other shares it. An empty line repeats a step.");
    } else if (!wanted) {
        return unknown_command(debugger, debug_commands, arguments);
    } else if (wanted->run == command_info) {
        command_info(debugger, "");
    } else {
        show_help(debugger, "", wanted, true);
    }
    return true;
}

static bool command_source(Debugger *debugger, const char *arguments)
{
    return *arguments ? debugger_run_script(debugger, arguments)
                      : debugger_error(debugger, "'source' needs a file");
}

/* gdb's scripts end the text with \n, which is implied here. */
static bool command_echo(Debugger *debugger, const char *arguments)
{
    for (const char *end; (end = strstr(arguments, "\\n")) && end[2]; arguments = end + 2)
        console_printf(debugger->console, "%.*s\n", (int)(end - arguments), arguments);
    console_printf(debugger->console, "%.*s\n",
                   (int)(strlen(arguments) - (ends_with(arguments, "\\n") ? 2 : 0)), arguments);
    return true;
}

static bool command_quit(Debugger *debugger, const char *arguments UNUSED)
{
    debugger->quitting = true;
    return true;
}

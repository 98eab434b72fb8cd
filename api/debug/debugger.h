/* The debugger's state, and the commands that act on it. */
#ifndef API_DEBUG_DEBUGGER_H
#define API_DEBUG_DEBUGGER_H

#include "api/debug/clock.h"
#include "api/debug/expression.h"
#include "api/debug/session.h"

typedef enum {
    STOP_BREAK,
    STOP_WATCH_VALUE,  /* when an expression changes */
    STOP_WATCH_STORES, /* at every store into an object */
} StopKind;

typedef struct {
    unsigned number;
    StopKind kind;
    const char *text, *condition; /* the condition may be NULL */
    bool disabled, temporary;
    bool is_undecided; /* the condition was optimised out when it was last tried */
    uint64_t hits;
    Numbers pcs;

    Focus focus; /* in which a watched expression is read */
    bool uses_wave, uses_memory, has_value;
    Datum value, old; /* their texts lie in these: */
    Text value_text, old_text;

    /* For an expression of the source: */
    bool uses_source;
    unsigned depth;      /* of the frame that has its variables */
    Text known, absence; /* each lane's bytes as they last were */
    uint64_t read_time;
    uint64_t changed_lanes; /* 0 if it was all of them */
    bool is_shared;         /* by all lanes */
    bool has_kept_argument;
} Stop;

typedef struct {
    unsigned number;
    const char *text;
    char letter;
} Display;

typedef struct {
    Space space;
    uint64_t address;
    unsigned size, count;
    char letter;
} Examination;

typedef struct {
    uint64_t time, wave;
    Home home;
} Assigned;

struct Debugger {
    Machine *machine;
    const MachineOps *ops;
    const char *path;
    const ResultOptions *results;
    const Console *console;
    volatile sig_atomic_t *interrupted;
    Arena arena;   /* lasts as long as the debugger */
    Arena scratch; /* and this for one command */

    Focus focus;
    VEC(Stop) stops;
    VEC(Display) displays;
    VEC(Assigned) assigned; /* by `set`, in order of time */
    unsigned stops_made, displays_made;
    uint64_t start_time;    /* of the first instruction that is the user's */
    uint64_t reported_time; /* whose findings have been shown */
    uint64_t why_time;      /* of the instruction that `why` last found */
    size_t printed_length;  /* of the kernel's output that has been shown */

    WaveClock clock;
    SourceFiles files;
    ProgramLine shown_line;  /* the last source line that a stop showed */
    ProgramLine next_listed; /* where a bare `list` goes on; no file to start afresh */
    Examination examined;    /* where a bare `x` goes on */

    const char *origin; /* "script:3" while a script runs, else NULL */
    unsigned script_depth;
    Text repeat; /* what an empty line at the prompt stands for */
    bool quitting, saw_finding, saw_mismatch, has_noted_optimisation;
};

#define NO_TIME UINT64_MAX

typedef enum {
    COMPLETE_NOTHING,
    COMPLETE_VALUE,
    COMPLETE_LABEL,
    COMPLETE_COMMAND,
    COMPLETE_INFO,
    COMPLETE_FILE
} Completion;

/* `arguments` has no blanks around it. A command returns false after an error. */
typedef bool CommandFunction(Debugger *debugger, const char *arguments);

typedef struct {
    const char *name, *aliases; /* the aliases have blanks between them */
    const char *arguments, *help;
    CommandFunction *run;
    Completion completion;
    enum { REPEAT_NEVER, REPEAT_SAME, REPEAT_BARE } repeats; /* on an empty line */
} DebugCommand;

/* Both end with a row of zeros. */
extern const DebugCommand debug_commands[], info_commands[];

/* commands.c */
bool debugger_error(Debugger *debugger, const char *format, ...)
    PRINTF_LIKE(2, 3); /* returns false */
const DebugCommand *debugger_find_command(const DebugCommand *table, const char *line);
bool debugger_run_script(Debugger *debugger, const char *path);
bool debugger_number(Debugger *debugger, const char *text, uint64_t fallback, uint64_t *number);

/* motion.c, strides.c and reverse.c */
CommandFunction command_run, command_start, command_continue, command_step, command_next,
    command_step_line, command_finish, command_reverse_step, command_reverse_continue, command_goto,
    command_why, command_next_line, command_until, command_reverse_next, command_reverse_step_line,
    command_reverse_next_line;
WaveView focused_wave(Debugger *debugger);
void focus_on(Debugger *debugger, uint64_t wave); /* or on the current one, if that wave is gone */
void focus_on_current(Debugger *debugger);
void go_to_first_instruction(Debugger *debugger); /* from the start of the launch */

/* frames.c: a call that was inlined counts as a frame */
CommandFunction command_backtrace, command_frame, command_up, command_down;
const SourceScope *focused_inlined_call(Debugger *debugger, Focus focus); /* or NULL */
bool has_caller(Debugger *debugger, Focus focus);
uint64_t focused_pc(Debugger *debugger);
/* As the function that is `inlined` calls out sees it. */
Site site_in_frame(Debugger *debugger, uint64_t pc, unsigned inlined, Arena *arena);

/* Where a wave was when it began to step by lines. */
typedef struct {
    unsigned depth;
    const SourceScope *function; /* may be NULL */
    ProgramLine line;
    bool enters_calls;
} LineOrigin;

LineOrigin line_origin(Debugger *debugger, bool enters_calls);
/* The line that a wave is on for such a step, and in which frame; no file if it is to go on. */
ProgramLine line_reached(Debugger *debugger, const LineOrigin *origin, const WaveView *wave,
                         unsigned *inlined);

/* variables.c */
CommandFunction info_locals, info_arguments;
bool assign_variable(Debugger *debugger, const Datum *place, const Datum *value);
void note_optimisation(Debugger *debugger); /* once */
void note_assumption(Debugger *debugger, const Expression *expression);

/* source_watches.c */
/* Makes the stop's names keep their meaning. False after an error. */
bool bind_source_watch(Debugger *debugger, Stop *stop, const Expression *expression,
                       const Datum *datum);
Focus watched_focus(Debugger *debugger, const Stop *stop);
bool reread_source_watch(Debugger *debugger, Stop *stop); /* true if it has changed */

/* locations.c */
/* False unless the text is LINE or FILE:LINE. */
bool split_line_number(Debugger *debugger, const char *text, const char **file, uint32_t *line);
/* The addresses of a label, a line or `*PC`. */
bool find_location(Debugger *debugger, const char *text, Arena *arena, Numbers *pcs);

/* stops.c */
CommandFunction command_break, command_tbreak, command_watch, command_delete, command_enable,
    command_disable, command_clear, command_condition, info_breakpoints;
Stop *breakpoint_at(Debugger *debugger, const WaveView *wave); /* NULL if none holds */
Stop *triggered_watch(Debugger *debugger, uint64_t stepped_wave);
void refresh_watches(Debugger *debugger); /* after time has jumped */
/* Says why the run stopped, and deletes a temporary breakpoint. */
void announce_stop(Debugger *debugger, Stop *stop);
void free_stops(Debugger *debugger);
/* The last lane of the wave just `stepped` that stored into memory as wave `owner` sees it, or
 * NO_LANE. */
int lane_that_stored(const Machine *machine, const Home *home, uint64_t owner, uint64_t stepped);

/* inspect.c, examine.c and info.c */
CommandFunction command_print, command_set, command_display, command_undisplay, command_examine,
    command_wave, command_lane, info_registers, info_waves, info_buffers, info_launch_arguments,
    info_display;
Expression debugger_expression(Debugger *debugger, Focus focus, const char *text);
bool debugger_evaluate(Debugger *debugger, const char *text, Datum *datum);
void print_datum(Debugger *debugger, const char *label, const Datum *datum, char letter);
/* What `set` stores for a lane of the value. False after an error. */
bool convert_for_place(Debugger *debugger, const Datum *place, const Datum *value, unsigned lane,
                       uint64_t *bits);
bool write_lane(Debugger *debugger, const Home *home, unsigned lane, uint64_t bits);
void show_displays(Debugger *debugger);

/* effects.c: what one instruction takes and gives */
typedef struct {
    Focus focus;
    unsigned depth;
    uint64_t active;
    NamedOperands operands;
    bool crosses_lanes;
    Datum *before; /* one for each of operands.writes */
} StepRecord;

StepRecord record_step(Debugger *debugger); /* before the current wave steps */
void show_inputs(Debugger *debugger, const StepRecord *record, int lane);
void show_outputs(Debugger *debugger, const StepRecord *record, bool only_changes);
void show_touches(Debugger *debugger, const StepRecord *record, bool stores, int lane);

/* source.c */
CommandFunction command_list, command_disassemble;
void describe_wave(const WaveView *wave, Text *out);
void describe_site(Debugger *debugger, uint64_t pc, Text *out); /* "in f at k.s:12" */
void describe_frame(Debugger *debugger, uint64_t pc, unsigned inlined, Text *out);
void show_instruction(Debugger *debugger, uint64_t pc, const char *marker);
void show_position(Debugger *debugger); /* of the focused wave, with the displays */
void show_cycle(Debugger *debugger);    /* of the focused wave, under --timing */

/* verdict.c: holds the finished run against the launch's --expect options */
void show_verdict(Debugger *debugger);
void show_returned(Debugger *debugger); /* by a plain function, unless that is in registers */

#endif

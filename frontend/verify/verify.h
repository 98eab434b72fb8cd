/*
 * Judges a compiler by running what it made: each function of a module runs in the reference
 * interpreter and, compiled, in the simulator, on the same generated inputs.
 */
#ifndef FRONTEND_VERIFY_VERIFY_H
#define FRONTEND_VERIFY_VERIFY_H

#include "core/finding.h"
#include "core/request.h"
#include "isa/target.h"

typedef enum {
    SUBJECT_OWN,      /* our frontend */
    SUBJECT_COMMAND,  /* a compiler's command line */
    SUBJECT_COMPILED, /* assembly or a code object */
    SUBJECT_IR,       /* other IR, which is interpreted too */
} SubjectKind;

enum { DEFAULT_COMPILER_SECONDS = 20 };

/* What is under test. Zeroed, it is our frontend. */
typedef struct {
    SubjectKind kind;
    const char *text;         /* the command line or the path, as it was given */
    const Text *piped;        /* for "-", what standard input held; else NULL */
    const char *const *words; /* SUBJECT_COMMAND */
    size_t word_count;
    bool prints_ir;      /* its words show it; others are found out by running */
    const char *mcpu;    /* what the command line asks for, or NULL */
    unsigned wave_lanes; /* likewise, or 0 */
    unsigned seconds;    /* for one run of the command; 0 for the default */
    const struct Interruption *interruption; /* may be NULL; see core/interruption.h */
} Subject;

/* Reads `own`, a path or a command line into `subject`, whose last two fields stay. */
bool subject_parse(Arena *arena, const char *text, Loc loc, Subject *subject, Diag *diag);

typedef enum {
    VERDICT_MATCH,
    VERDICT_MISMATCH,
    VERDICT_VACUOUS,
    VERDICT_UNDEFINED,
    VERDICT_UNSUPPORTED,
    VERDICT_ERROR,
    VERDICT_COUNT,
} Verdict;

const char *verdict_name(Verdict verdict);

typedef struct {
    const char *name, *value;
} InputShown;

/* A mismatch, on the smallest input that was found to show it. */
typedef struct {
    const char *kind;     /* "value", "stray-store", "fault", or a checker's */
    const char *launch;   /* "1 lane" */
    const char *where;    /* "out[3]"; NULL unless memory or a register differs */
    const char *expected; /* what the IR allows there */
    const char *actual;
    const InputShown *inputs;
    size_t input_count;
    Place reference;      /* the IR instruction that wrote the expected value */
    Place writer;         /* the instruction that wrote the wrong one, or that faulted */
    Place producer;       /* the one that computed it, or else the other one involved */
    int lane;             /* or NO_LANE */
    const char *fix;      /* that a checker offers, or NULL */
    const char *disputed; /* a rule that it may rest on, on which the sources disagree; or NULL */
} Mismatch;

/* The pass that a mismatch or a crash is laid to. */
typedef struct {
    const char *pass;     /* as LLVM's options spell it, or "isel"; NULL if none can be named */
    bool is_certain;      /* a second check bore it out */
    const char *evidence; /* how it was told, or why it could not be */
    const char *change;   /* the lines that the pass removed and added, or NULL */
} GuiltyPass;

typedef struct {
    const char *function, *label; /* `label` is NULL if the block was only numbered */
    uint32_t line;
} BlockName;

typedef struct {
    const char *file, *function, *mcpu;
    unsigned wave_lanes; /* 0 unless the chip has a choice */
    Verdict verdict;
    const char *reason; /* NULL for a match */
    uint64_t bytes_compared, bytes_dropped;
    uint32_t trials; /* those on which the IR was defined */
    /* Of the function and those that it calls: all, and those that no such trial reached. */
    size_t blocks, unrun_count;
    const BlockName *unrun; /* NULL if there are none, or it was not tried */
    const Mismatch *mismatch;
    const struct Recollection *input; /* of that, to try first on its shrunk versions */
    const char *crash;                /* if the compiler crashed: its message, less what varies */
    const char *shrunk;               /* after verify_shrink: the module's text */
    const GuiltyPass *blame;          /* after verify_bisect */
    const char *report_path;          /* after verify_save */
    const char *case_path;            /* likewise, but a crash has none */
} Judgement;

typedef struct {
    Subject subject;
    /* Gives the target, the one function to judge (`kernel`), the seed, the threads to use on one
     * module, and any inputs that are pinned. */
    const LaunchRequest *request;
    uint32_t trials; /* 0 for as many as a fixed amount of work allows */
    /* Either may be NULL. `wanted` picks functions by their position among the definitions;
     * `judged` is called from any thread as each verdict is reached. */
    bool (*wanted)(void *context, size_t position);
    void (*judged)(void *context);
    void *context;
} VerifyOptions;

/* Gives `target` the wave size that the request or the command names, if either does. */
bool verify_choose_wave(const VerifyOptions *options, Target *target, Diag *diag);

/* Ready when zeroed. It holds copies, so it outlives the source. */
typedef struct {
    Arena arena;
    VEC(Judgement) list;
    VEC(Arena) details;
} Judgements;

/* Appends a judgement for each definition that is wanted, in their order. False, after an error,
 * if the module cannot be read or the options do not fit it. Threads may call it at once. */
bool verify_module(const Source *source, const VerifyOptions *options, Judgements *judgements,
                   Diag *diag);
/* How many functions the text defines, without parsing it. */
size_t verify_count_definitions(const Source *source);

/* These three take a mismatch or a crash of `source`. */

/* Shrinks the function while it fails in the same way, and sets `shrunk`. That stays NULL if it
 * does not fail alone, and for code or IR that is given, which cannot follow. */
void verify_shrink(const Source *source, const VerifyOptions *options, Judgement *judgement,
                   Arena *arena);
/* Sets `blame`, for the shrunk function if there is one. */
void verify_bisect(const Source *source, const VerifyOptions *options, Judgement *judgement,
                   Arena *arena);
/* Writes it, shrunk if it has been, into `folder`/`name`, and sets its paths. Its `reason` and
 * `mismatch` become those of what is saved. The folders are made. */
bool verify_save(const Source *source, const VerifyOptions *options, Judgement *judgement,
                 const char *folder, const char *name, Arena *arena, Diag *diag);

void judgements_free(Judgements *judgements);

#endif

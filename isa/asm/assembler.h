/*
 * The assembler's state, shared by its parts. It makes one pass: no instruction changes size once
 * it is placed, so whatever is not known yet becomes a fixup that is settled at the end.
 * Only a branch that turns out to need padding, on gfx10.1, makes it start again.
 */
#ifndef ISA_ASM_ASSEMBLER_H
#define ISA_ASM_ASSEMBLER_H

#include "core/map.h"
#include "isa/asm/assemble.h"
#include "isa/syntax/parse.h"

enum {
    LIMIT_NESTING = 256, /* of includes, macros and repetitions; and of parentheses */
    LIMIT_EXPANDED_LINES = 1 << 22,
    LIMIT_EXPANDED_BYTES = 1 << 27,
    LIMIT_DEFINITION_DEPTH = 4000, /* of symbols defined through later ones */
    LIMIT_DEFERRED = 1 << 21,
    LIMIT_EXPANSION_ERRORS = 50,
    LIMIT_WARNINGS = 1000,
    LIMIT_PASSES = 32,
};

typedef struct AsmSymbol AsmSymbol;
typedef struct Expr Expr;

/* `base@specifier - minus + number`, or an expression that waits for a later definition. */
typedef struct {
    int64_t number;
    AsmSymbol *base, *minus;
    RelocationType specifier;
    Expr *pending;
} Value;

static inline bool value_is_constant(const Value *value)
{
    return !value->base && !value->minus && !value->pending;
}

typedef enum {
    STATE_UNDEFINED,
    STATE_PLACED, /* a label, or a common or LDS symbol */
    STATE_VARIABLE,
} SymbolState;

/* LLVM predefines some symbols for HSA code objects from v3 on, and others for all the rest. */
typedef enum { DIALECT_ANY, DIALECT_V2, DIALECT_V3 } Dialect;

struct AsmSymbol {
    ObjectSymbol entry;
    SymbolState state;
    Loc loc;       /* of its definition, or else of its first use */
    Value value;   /* STATE_VARIABLE */
    Expr *forward; /* stands for it where it was used before it was defined */
    Value size;
    uint32_t index; /* in the object, or NO_SYMBOL */
    bool declared;  /* by .globl or the like */
    bool predefined;
    Dialect dialect; /* in which it counts as defined; its value can be used in any */
};

typedef struct {
    const char *text; /* without comments, and ending with a NUL */
    uint32_t length;
    uint32_t file, number; /* in the object's assembly_lines */
    bool rewritten;        /* by a macro's arguments, so that its columns are not the file's */
    uint8_t word_count;    /* of the encoding that a disassembler has put in its comment */
    const uint32_t *words;
} Line;

typedef struct {
    const Line *items;
    size_t count;
} LineList;

typedef struct {
    const char *name, *fallback;
    bool required, takes_rest;
} Parameter;

typedef struct {
    const char *name;
    VEC(Parameter) parameters;
    LineList body;
    uint64_t uses;
} Macro;

typedef enum { FRAME_FILE, FRAME_MACRO, FRAME_REPEAT } FrameKind;

/* Lines that are being read. Pass `pass` puts argument `pass * parameter_count + i` for each name.
 */
typedef struct {
    FrameKind kind;
    LineList lines;
    size_t next;
    uint64_t pass, passes;
    const Parameter *parameters;
    size_t parameter_count;
    bool bare_parameters; /* they are replaced without a backslash too */
    Text argument_text;
    VEC(size_t) arguments; /* offsets of strings in `argument_text` */
    const Macro *macro;
    uint64_t serial; /* what `\@` gives */
    size_t conditions;
    Loc origin;
} Frame;

typedef struct {
    Loc loc;
    bool active, taken, in_else;
} Condition;

typedef enum { PATCH_DATA, PATCH_LITERAL, PATCH_BRANCH, PATCH_ULEB, PATCH_SLEB } PatchKind;
enum { PADDED_LEB_BYTES = 5 };

typedef struct {
    PatchKind kind;
    uint32_t section;
    uint64_t offset;
    unsigned size;
    Value value;
    Loc loc;
    RelocationType forced; /* by .reloc */
} Patch;

typedef struct {
    uint32_t current, previous;
} SectionChoice;

/* As a scrap of metadata names it. */
typedef struct {
    const char *id;
    uint32_t line;
} PastedTarget;

typedef struct Assembler {
    const AssemblyOptions *options;
    Object *object;
    Diag *diag;
    Arena arena;
    bool stopped;

    Frame frames[LIMIT_NESTING];
    size_t depth;
    Line line;
    Text rewritten;
    NameMap files, included_files, macros, directives;
    VEC(Condition) conditions;
    uint64_t expanded_lines, expanded_bytes, expansions, deferred;
    unsigned expansion_errors, warnings;
    bool alternate_macros;

    NameMap symbols;
    VEC(AsmSymbol *) symbol_list;
    IntMap numbered_labels; /* how often each has been defined */
    AsmSymbol *last_label;
    AsmSymbol *next_free[2][2]; /* [per kernel][is VGPR]: the count of registers named so far */
    uint64_t evaluations;

    NameMap section_indices;
    SectionChoice section;
    VEC(SectionChoice) section_stack;
    uint64_t image_bytes;
    VEC(Patch) patches;
    /* By their numbers among the patches: the branches that an s_nop must follow. */
    IntMap *padded_branches;
    VEC(struct KernelBlock *) kernel_blocks;
    struct {
        bool may_differ;     /* between the functions of this file */
        unsigned lanes;      /* of the last instruction that showed it; 0 before the first */
        VEC(CodeSpan) clues; /* from such instructions, and from descriptors */
        VEC(Loc) locs;       /* of each */
    } waves;
    LineRow next_source_line;
    bool has_source_line, has_instructions;
    bool names_its_chip; /* a directive names the one that the file is read for */
    Dialect dialect;
    unsigned metadata_version; /* the code object version that the metadata implies, or 0 */

    /* What a paste says of itself, if anything. */
    PastedTarget pasted_target;
    const Target *likely_target;
    unsigned pasted_lanes;
} Assembler;

#define TOO_MANY_DEFERRED "more than 2097152 addresses and later symbols are in use"

/* Counts a value that takes memory until the end. */
static inline bool asm_may_defer(Assembler *as)
{
    as->stopped |= ++as->deferred > LIMIT_DEFERRED;
    return as->deferred <= LIMIT_DEFERRED;
}

/* A handler fails through the cursor, or after it has made a diagnostic itself. */
typedef struct {
    const char *name;
    bool (*handle)(Assembler *as, Cursor *cursor, int variant);
    int variant;
} Directive;

/* Each ends with a row of zeros. */
extern const Directive condition_directives[], macro_directives[], input_directives[],
    symbol_directives[], section_directives[], data_directives[], kernel_directives[],
    target_directives[], debug_directives[];

/* input.c */

bool input_start(Assembler *as, const Source *source);
/* Sets `as->line`. With `same_frame`, it is false at the end of the current file or expansion. */
bool input_next(Assembler *as, bool same_frame);
Frame *input_push(Assembler *as, FrameKind kind, LineList lines); /* NULL after an error */
void input_pop(Assembler *as);
void input_free(Assembler *as);
/* Finds a file that .include or .incbin names; NULL after failing the cursor. */
const char *input_find_file(Assembler *as, Cursor *cursor);
Cursor line_cursor(const Line *line);
Loc line_loc(const Assembler *as, const Line *line, const char *at);
/* The place of a character of the current line. */
Loc asm_loc(const Assembler *as, const char *at);
/* Makes a diagnostic of the cursor's error, if it has one, and clears it. */
void asm_report(Assembler *as, Cursor *cursor);
/* The next line of a block; false at its `end` directive, or after an error if there is none. */
bool asm_block_next(Assembler *as, const char *end, Loc start, Cursor *cursor);

/* paste.c */

/* The lines of the main file as assembly, if they are another tool's listing; else as they are. */
LineList asm_read_paste(Assembler *as, LineList lines);

/* tokens.c */

bool asm_expect_end(Cursor *cursor);
/* A symbol's name, plain or in quotes; its length is 0 if none is next. */
Lexeme asm_take_name(Assembler *as, Cursor *cursor);
Lexeme asm_take_until(Cursor *cursor, const char *stops); /* without the blanks around it */
bool asm_take_string(Cursor *cursor, Text *out);
const char *take_arena_string(Arena *arena, Cursor *cursor); /* NULL after an error */
bool asm_take_escape(Cursor *cursor, char *character);       /* after its backslash */

/* macros.c and conditions.c */

bool escapes_a_parameter(const Frame *frame); /* as `\name`, anywhere in its lines */
void substitute_arguments(const Frame *frame, const Line *line, Text *out);
bool expand_macro(Assembler *as, Macro *macro, Cursor *cursor);
bool conditions_hold(const Assembler *as);

/* expression.c and evaluate.c */

bool asm_parse_value(Assembler *as, Cursor *cursor, bool primary, Value *value);
bool asm_parse_constant(Assembler *as, Cursor *cursor, int64_t *number);
bool asm_parse_bounded(Assembler *as, Cursor *cursor, const char *what, uint64_t most,
                       uint64_t *number);
/* Works out a pending value if all that it needs is defined by now. */
void value_refresh(Assembler *as, Value *value);
/* At the end of the text, when what is still undefined is external. False after an error. */
bool value_settle(Assembler *as, Value *value);
bool value_settle_constant(Assembler *as, Value value, Loc loc, int64_t *number);
Value symbol_value(Assembler *as, AsmSymbol *symbol, Loc use);
/* Gives a newly defined symbol's value to the expressions that wait for it. */
void symbol_publish(AsmSymbol *symbol);

/* symbols.c */

AsmSymbol *symbol_named(Assembler *as, Lexeme name);
AsmSymbol *asm_take_symbol(Assembler *as, Cursor *cursor); /* NULL after an error */
AsmSymbol *symbol_here(Assembler *as);
AsmSymbol *numbered_label(Assembler *as, uint64_t number,
                          bool forward); /* NULL if none is behind */
bool asm_define_label(Assembler *as, Cursor *cursor, AsmSymbol *symbol, const char *at);
bool define_numbered_label(Assembler *as, Cursor *cursor, uint64_t number, const char *at);
bool assign_symbol(Assembler *as, Cursor *cursor, AsmSymbol *symbol, const char *at);
bool symbol_is_defined(const Assembler *as, const AsmSymbol *symbol);
void predefine_symbols(Assembler *as);
/* Sets the symbols of --defsym. */
bool define_given_symbols(Assembler *as);
uint32_t symbol_index(Assembler *as, AsmSymbol *symbol);
void finish_symbols(Assembler *as);

/* sections.c, data.c and patches.c */

Section *current_section(const Assembler *as);
/* Takes its type and flags from the name, if it is new. */
uint32_t section_named(Assembler *as, const char *name);
/* Adds `count` copies of the bytes to the current section. */
bool asm_emit_repeated(Assembler *as, Cursor *cursor, const void *bytes, size_t size,
                       uint64_t count);
bool asm_emit_bytes(Assembler *as, Cursor *cursor, const void *bytes, size_t size);
bool asm_emit_value(Assembler *as, Cursor *cursor, Value value, unsigned size, const char *at);
bool advance_to(Assembler *as, Cursor *cursor, Value place, uint8_t fill, const char *at);
bool asm_parse_alignment(Assembler *as, Cursor *cursor, bool as_power, uint64_t *alignment);
bool fits_in_bytes(int64_t number, unsigned size);
/* After an instruction: adds an s_nop if it is a branch that an earlier pass found to need one. */
bool pad_branch(Assembler *as, Cursor *cursor);
unsigned encode_nop(const Assembler *as, uint8_t bytes[MAX_INST_BYTES]);
void finish_patches(Assembler *as);

/* instruction.c, kernel_bytes.c and target.c */

bool assemble_instruction(Assembler *as, Cursor *cursor);
/* Records that the code of the current line begins at this offset. */
void asm_mark_line(Assembler *as, uint64_t offset, const char *start);
void find_kernel_waves(Assembler *as);
void finish_kernel_blocks(Assembler *as);
bool asm_choose_target(Assembler *as, LineList lines);
void finish_target(Assembler *as);

/* wave_size.c */

void asm_start_waves(Assembler *as, LineList lines);
unsigned asm_default_lanes(const Assembler *as);
/* isa_parse, in the wave size that the instruction fits, which `as->object->target` then has. */
bool asm_parse_instruction(Assembler *as, const Syntax *syntax, Cursor *cursor, ParsedInst *parsed);
void asm_add_wave_clue(Assembler *as, CodeSpan clue, Loc loc);
void finish_waves(Assembler *as);

#endif

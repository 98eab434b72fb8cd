/* Option tables, by which command lines and case files are read, and from which --help is made. */
#ifndef API_OPTIONS_OPTIONS_H
#define API_OPTIONS_OPTIONS_H

#include "api/options/words.h"

typedef struct {
    int id;
    const char *name;  /* "mcpu"; NULL for a short option alone */
    char letter;       /* 0 if it has no short form */
    const char *value; /* "NAME"; "[=FILE]" if it is optional; NULL for a flag */
    const char *help;
} Option;

#define WAVE_OPTION(id)                                                          \
    {                                                                            \
        (id), "wave", 0, "32|64",                                                \
            "the wave size from gfx10, where the code does not say (default 32)" \
    }

typedef struct {
    const char *title;
    const Option *options;
    size_t count;
    /* `value->text` is NULL if no value was given; it lives as long as the words do. */
    bool (*apply)(void *state, int id, const Word *value, Diag *diag);
    void *state;
} OptionGroup;

typedef struct {
    const Word *items; /* in the arena of the words */
    size_t count;
} Operands;

typedef enum { PARSED_ALL, PARSED_HELP, PARSED_ERROR } Parsed;

/* Applies each option, up to an error or a --help. `command` is named in messages. */
Parsed options_parse(const char *command, const OptionGroup *groups, size_t group_count,
                     Words *words, Operands *operands, Diag *diag);
/* The path of the one file among operands, of which there must be some; NULL after an error. */
const char *options_one_file(const char *command, Words *words, Operands operands, Diag *diag);
bool option_number(const Word *value, const char *option, uint64_t least, uint64_t most,
                   uint64_t *number, Diag *diag);
bool option_wave(const Word *value, unsigned *lanes, Diag *diag);
/* Splits KEY=REST; `usage` is shown if the value has another form. */
bool option_split(Arena *arena, const Word *value, const char *usage, const char **key, Word *rest,
                  Diag *diag);
/* Refuses an output that is the same file as an input. */
bool option_spares_input(const char *output, const char *input, Diag *diag);

#endif

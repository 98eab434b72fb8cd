#include "api/options/options.h"

#include "core/file.h"
#include "core/scalar.h"

#include <argp.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* An option's key is its letter, if it has one. */
enum { KEY_HELP = 'h', KEY_FIRST_ENTRY = 256 };

typedef struct {
    const OptionGroup *group;
    const Option *option;
    int key;
} Entry;

typedef struct {
    Words *words;
    VEC(Entry) entries;
    VEC(struct argp_option) table;
    VEC(Word) operands;
    Diag *diag;
    int at;         /* the position in argv of the word being read */
    Parsed outcome; /* still PARSED_ALL if argp itself refused a word */
    const Entry *last_found;
} Parser;

static void add_entry(Parser *parser, const OptionGroup *group, const Option *option)
{
    int key = option->letter ? option->letter : KEY_FIRST_ENTRY + (int)parser->entries.count;
    int flags = option->value && option->value[0] == '[' ? OPTION_ARG_OPTIONAL : 0;
    VEC_PUSH_IN(&parser->words->arena, &parser->entries, (Entry){group, option, key});
    VEC_PUSH_IN(&parser->words->arena, &parser->table,
                (struct argp_option){
                    .name = option->name, .key = key, .arg = option->value, .flags = flags});
}

static void make_tables(Parser *parser, const OptionGroup *groups, size_t group_count)
{
    Arena *arena = &parser->words->arena;
    for (size_t i = 0; i < group_count; i++)
        for (size_t j = 0; j < groups[i].count; j++)
            add_entry(parser, &groups[i], &groups[i].options[j]);
    VEC_PUSH_IN(arena, &parser->table, (struct argp_option){.name = "help", .key = KEY_HELP});
    VEC_PUSH_IN(arena, &parser->table, (struct argp_option){0});
}

static bool is_llvm_spelling(const char *word)
{
    return starts_with(word, "-mcpu") || starts_with(word, "-mtriple");
}

static char **make_argv(Words *words)
{
    char **argv = ARENA_NEW(&words->arena, char *, words->list.count + 2);
    argv[0] = "gcnsim";
    for (size_t i = 0; i < words->list.count; i++) {
        const char *text = words->list.items[i].text;
        argv[i + 1] = arena_printf(&words->arena, "%s%s", is_llvm_spelling(text) ? "-" : "", text);
    }
    return argv;
}

static const Entry *entry_for(const Parser *parser, int key)
{
    FOR_EACH(entry, &parser->entries)
        if (entry->key == key)
            return entry;
    return NULL;
}

/* Unlike getopt_long, argp keeps no global state. */
static bool run_argp(Parser *parser, argp_parser_t take, size_t argc, char **argv)
{
    struct argp argp = {.options = parser->table.items, .parser = take};
    error_t error = argp_parse(&argp, (int)argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, parser);
    if (error == ENOMEM)
        out_of_memory();
    return !error;
}

static error_t note_entry(int key, char *text UNUSED, struct argp_state *state)
{
    Parser *parser = state->input;
    const Entry *entry = entry_for(parser, key);
    parser->last_found = entry ? entry : parser->last_found;
    return 0;
}

/* argp does not say what is wrong with a word, so it is shown the name alone, and a value. */
static void report_bad_option(Parser *parser, const char *command, const Word *word)
{
    char *typed = arena_substring(&parser->words->arena, word->text, strcspn(word->text, "="));
    char *name =
        arena_printf(&parser->words->arena, "%s%s", is_llvm_spelling(typed) ? "-" : "", typed);
    bool can_be_known = starts_with(name, "--") || string_equal(typed, word->text);
    const Entry *entry =
        can_be_known && run_argp(parser, note_entry, 3, (char *[]){"gcnsim", name, "", NULL})
            ? parser->last_found
            : NULL;
    Suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    FOR_EACH(known, &parser->table)
        if (known->name)
            suggestion_offer(&suggestion, known->name);
    Diag *diag = parser->diag;
    if (entry && entry->option->value)
        diag_error(diag, word->loc, "%s needs a value: %s", typed, entry->option->value);
    else if (entry)
        diag_error(diag, word->loc, "%s takes no value", typed);
    else if (suggestion.best)
        diag_error(diag, word->loc, "unknown option '%s'; did you mean '--%s'?", typed,
                   suggestion.best);
    else
        diag_error(diag, word->loc, "unknown option '%s'; see 'gcnsim %s --help'", typed, command);
}

static error_t take_word(int key, char *text, struct argp_state *state)
{
    Parser *parser = state->input;
    const Entry *entry = entry_for(parser, key);
    if (!entry && key != KEY_HELP && key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    const Word *word = &parser->words->list.items[MAX_OF(state->next - 1, parser->at) - 1];
    parser->at = state->next;
    if (key == ARGP_KEY_ARG) {
        VEC_PUSH_IN(&parser->words->arena, &parser->operands, *word);
    } else if (entry) {
        if (!entry->group->apply(entry->group->state, entry->option->id, &(Word){text, word->loc},
                                 parser->diag))
            parser->outcome = PARSED_ERROR;
    } else if (word->loc.file) {
        diag_error(parser->diag, word->loc, "--help has no place in a case file");
        parser->outcome = PARSED_ERROR;
    } else {
        parser->outcome = PARSED_HELP;
    }
    return parser->outcome == PARSED_ALL ? 0 : ECANCELED;
}

Parsed options_parse(const char *command, const OptionGroup *groups, size_t group_count,
                     Words *words, Operands *operands, Diag *diag)
{
    Parser parser = {.words = words, .diag = diag, .at = 1};
    make_tables(&parser, groups, group_count);
    if (!run_argp(&parser, take_word, words->list.count + 1, make_argv(words)) &&
        parser.outcome == PARSED_ALL) {
        report_bad_option(&parser, command, &words->list.items[parser.at - 1]);
        parser.outcome = PARSED_ERROR;
    }
    *operands = (Operands){parser.operands.items, parser.operands.count};
    return parser.outcome;
}

/* A file on the command line stands in for a case's own, and a later case's for an earlier one's.
 */
const char *options_one_file(const char *command, Words *words, Operands operands, Diag *diag)
{
    const Word *chosen = NULL;
    FOR_EACH(operand, &operands) {
        if (chosen && chosen->loc.file == operand->loc.file) {
            diag_error(diag, operand->loc, "gcnsim %s takes one file, but was given '%s' and '%s'",
                       command, chosen->text, operand->text);
            if (operand->loc.file)
                diag_note(diag, NO_LOC, "in a case file, put # before a title or a comment");
            return NULL;
        }
        if (!chosen || chosen->loc.file)
            chosen = operand;
    }
    return word_path(&words->arena, chosen);
}

bool option_number(const Word *value, const char *option, uint64_t least, uint64_t most,
                   uint64_t *number, Diag *diag)
{
    if (scalar_parse(SCALAR_U64, value->text, strlen(value->text), number) && *number >= least &&
        *number <= most)
        return true;
    return diag_error(diag, value->loc,
                      "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                      least, most, value->text);
}

bool option_wave(const Word *value, unsigned *lanes, Diag *diag)
{
    *lanes = string_equal(value->text, "32") ? 32 : string_equal(value->text, "64") ? 64 : 0;
    return *lanes || diag_error(diag, value->loc, "--wave takes 32 or 64, not '%s'", value->text);
}

bool option_split(Arena *arena, const Word *value, const char *usage, const char **key, Word *rest,
                  Diag *diag)
{
    const char *equals = strchr(value->text, '=');
    if (!equals || equals == value->text || !equals[1])
        return diag_error(diag, value->loc, "expected %s, not '%s'", usage, value->text);
    *key = arena_substring(arena, value->text, (size_t)(equals - value->text));
    *rest = (Word){equals + 1, value->loc};
    return true;
}

bool option_spares_input(const char *output, const char *input, Diag *diag)
{
    return !file_is_same(output, input) ||
           diag_error_in(diag, output, "this file is an input, and will not be overwritten");
}

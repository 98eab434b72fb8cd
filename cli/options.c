#include "cli/options.h"

#include "cli/help.h"
#include "core/file.h"
#include "core/scalar.h"

#include <getopt.h>
#include <inttypes.h>
#include <string.h>

/* What getopt_long returns, besides letters. */
enum { CODE_OPERAND = 1, CODE_HELP = 'h', CODE_FIRST_ENTRY = 256 };

typedef struct {
    const OptionGroup *group;
    const Option *option;
} Entry;

typedef struct {
    const Command *command;
    Arena *arena;
    VEC(Entry) entries;
    VEC(struct option) long_options;
    VEC(char) letters;
} Parser;

static void add_letters(Parser *parser, const char *letters)
{
    for (; *letters; letters++)
        VEC_PUSH_IN(parser->arena, &parser->letters, *letters);
}

static void add_entry(Parser *parser, Entry entry)
{
    const Option *option = entry.option;
    int takes = !option->value            ? no_argument
                : option->value[0] == '[' ? optional_argument
                                          : required_argument;
    int code = CODE_FIRST_ENTRY + (int)parser->entries.count;
    VEC_PUSH_IN(parser->arena, &parser->entries, entry);
    if (option->name)
        VEC_PUSH_IN(parser->arena, &parser->long_options,
                    (struct option){option->name, takes, NULL, code});
    if (option->letter)
        add_letters(parser, arena_printf(parser->arena, "%c%.*s", option->letter, takes, "::"));
}

static void make_tables(Parser *parser, const OptionGroup *groups, size_t group_count)
{
    add_letters(parser, "-:h"); /* Operands arrive in order, and a missing value as ':'. */
    for (size_t i = 0; i < group_count; i++)
        for (size_t j = 0; j < groups[i].count; j++)
            add_entry(parser, (Entry){&groups[i], &groups[i].options[j]});
    VEC_PUSH_IN(parser->arena, &parser->long_options,
                (struct option){"help", no_argument, NULL, CODE_HELP});
    VEC_PUSH_IN(parser->arena, &parser->long_options, (struct option){0});
    VEC_PUSH_IN(parser->arena, &parser->letters, '\0');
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

static const Entry *entry_for(const Parser *parser, int code)
{
    if (code >= CODE_FIRST_ENTRY)
        return &parser->entries.items[code - CODE_FIRST_ENTRY];
    FOR_EACH(entry, &parser->entries)
        if (code && entry->option->letter == code)
            return entry;
    return NULL;
}

static bool report_bad_option(const Parser *parser, int code, const Word *word, Diag *diag)
{
    const char *typed = arena_substring(parser->arena, word->text, strcspn(word->text, "="));
    const Entry *entry = entry_for(parser, optopt);
    if (entry && code == ':')
        return diag_error(diag, word->loc, "%s needs a value: %s", typed, entry->option->value);
    if (entry)
        return diag_error(diag, word->loc, "%s takes no value", typed);
    Suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    FOR_EACH(known, &parser->long_options)
        if (known->name)
            suggestion_offer(&suggestion, known->name);
    if (suggestion.best)
        return diag_error(diag, word->loc, "unknown option '%s'; did you mean '--%s'?", typed,
                          suggestion.best);
    return diag_error(diag, word->loc, "unknown option '%s'; see 'gcnsim %s --help'", typed,
                      parser->command->name);
}

bool options_parse(const Command *command, const OptionGroup *groups, size_t group_count,
                   Words *words, Operands *operands, ExitStatus *status, Diag *diag)
{
    Parser parser = {.command = command, .arena = &words->arena};
    make_tables(&parser, groups, group_count);
    char **argv = make_argv(words);
    int argc = (int)words->list.count + 1;
    Word *found = ARENA_NEW(&words->arena, Word, words->list.count);
    *operands = (Operands){.items = found};
    *status = EXIT_BAD_INPUT;
    optind = 0;
    for (int code, at = 1; (code = getopt_long(argc, argv, parser.letters.items,
                                               parser.long_options.items, NULL)) != -1;
         at = optind) {
        Word value = {optarg, words->list.items[MAX_OF(optind - 1, at) - 1].loc};
        const Entry *entry = entry_for(&parser, code);
        if (code == CODE_HELP && value.loc.file)
            return diag_error(diag, value.loc, "--help has no place in a case file");
        if (code == CODE_HELP) {
            help_print_command(command, groups, group_count);
            *status = EXIT_OK;
            return false;
        }
        if (code == CODE_OPERAND)
            found[operands->count++] = words->list.items[at - 1];
        else if (!entry)
            return report_bad_option(&parser, code, &words->list.items[at - 1], diag);
        else if (!entry->group->apply(entry->group->state, entry->option->id, &value, diag))
            return false;
    }
    for (; optind < argc; optind++)
        found[operands->count++] = words->list.items[optind - 1];
    return true;
}

/* A file on the command line stands in for a case's own, and a later case's for an earlier one's.
 */
const char *options_one_file(const Command *command, Words *words, Operands operands, Diag *diag)
{
    const Word *chosen = NULL;
    FOR_EACH(operand, &operands) {
        if (chosen && chosen->loc.file == operand->loc.file) {
            diag_error(diag, operand->loc, "gcnsim %s takes one file, but was given '%s' and '%s'",
                       command->name, chosen->text, operand->text);
            if (operand->loc.file)
                diag_note(diag, NO_LOC, "in a case file, put # before a title or a comment");
            return NULL;
        }
        if (!chosen || chosen->loc.file)
            chosen = operand;
    }
    if (!chosen)
        diag_error(diag, NO_LOC, "no input file; usage: gcnsim %s %s", command->name,
                   command->operands);
    return chosen ? word_path(&words->arena, chosen) : NULL;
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

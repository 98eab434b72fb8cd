#include "cli/command.h"

#include "cli/help.h"
#include "core/file.h"

bool command_parse(const Command *command, const OptionGroup *groups, size_t group_count,
                   Words *words, Operands *operands, gcnsim_status *status, Diag *diag)
{
    Parsed parsed = options_parse(command->name, groups, group_count, words, operands, diag);
    if (parsed == PARSED_HELP)
        help_print_command(command, groups, group_count);
    *status = parsed == PARSED_HELP ? GCNSIM_OK : GCNSIM_ERROR;
    return parsed == PARSED_ALL;
}

const char *command_one_file(const Command *command, Words *words, Operands operands, Diag *diag)
{
    if (operands.count)
        return options_one_file(command->name, words, operands, diag);
    diag_error(diag, NO_LOC, "no input file; usage: gcnsim %s %s", command->name,
               command->operands);
    return NULL;
}

const char *command_input_for(const Command *command, Words *words, Operands operands,
                              const char *output, Diag *diag)
{
    const char *path = command_one_file(command, words, operands, diag);
    return path && (!output ||
                    (option_spares_input(output, path, diag) && output_check(output, diag)))
               ? path
               : NULL;
}

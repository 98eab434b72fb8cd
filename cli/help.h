/* The text of --help. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_print_overview(const Command *const *commands, size_t count);
void help_print_command(const Command *command, const OptionGroup *groups, size_t group_count);

#endif

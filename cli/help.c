#include "cli/help.h"

#include <string.h>

enum { HELP_COLUMN = 28, PAGE_WIDTH = 100 };

void help_print_overview(const Command *const *commands, size_t count)
{
    puts("Usage: gcnsim COMMAND [OPTION...] FILE...\n\n"
         "Runs AMD GCN and CDNA code without a GPU, and checks compilers by running their "
         "output.\n\n"
         "Commands:");
    for (size_t i = 0; i < count; i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nExamples:\n"
         "  gcnsim run kernel.s --lanes 64\n"
         "  gcnsim exec --check -- ./my_app\n"
         "  gcnsim diff test.ll --against llc\n\n"
         "Exit status: 0 all is well; 1 a mismatch or a checker's finding; 2 bad input or usage;\n"
         "3 the kernel faulted.\n\n"
         "'gcnsim COMMAND --help' lists a command's options, and 'gcnsim --version' gives the "
         "release.");
}

static void print_wrapped(const char *text, int column)
{
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > HELP_COLUMN && column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", MAX_OF(HELP_COLUMN - column, 1), "", length, text);
        text += length;
        text += strspn(text, " \n");
    }
    putchar('\n');
}

static void print_option(const Option *option)
{
    int column = printf("  ");
    if (option->letter)
        column += printf("-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        column += printf("--%s", option->name);
    if (option->value)
        column += printf("%s%s", option->value[0] == '[' ? "" : " ", option->value);
    print_wrapped(option->help, column);
}

void help_print_command(const Command *command, const OptionGroup *groups, size_t group_count)
{
    printf("Usage: gcnsim %s [OPTION...] %s\n\n%s\n", command->name, command->operands,
           command->summary);
    for (size_t i = 0; i < group_count; i++) {
        printf("\n%s:\n", groups[i].title);
        for (size_t j = 0; j < groups[i].count; j++)
            print_option(&groups[i].options[j]);
    }
    puts("\nExamples:");
    for (const char *line = command->examples; *(line += strspn(line, " \n"));) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}

/* The standard streams as a console, with colour and progress on a terminal only. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "core/console.h"

Console terminal_console(void);

#endif

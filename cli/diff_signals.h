/* Ends `diff` and `fuzz` on a signal only once their compilers and temporary files are gone. */
#ifndef CLI_DIFF_SIGNALS_H
#define CLI_DIFF_SIGNALS_H

#include "core/interruption.h"

const Interruption *clean_up_on_signals(void);

#endif

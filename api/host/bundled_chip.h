/* Chooses a chip from the code that a HIP program carries. */
#ifndef API_HOST_BUNDLED_CHIP_H
#define API_HOST_BUNDLED_CHIP_H

#include "isa/target.h"

/*
 * A chip that this process's program holds code for, and as many of its libraries as can be; the
 * default if that suits as well as any. Warns if the program holds code for none of ours.
 */
Target bundled_chip(Diag *diag);

#endif

/* The ways in which files name their chip. */
#ifndef ISA_OBJECT_TARGET_ID_H
#define ISA_OBJECT_TARGET_ID_H

#include "isa/target.h"

/* Reads "amdgcn-amd-amdhsa--gfx906:xnack-"; v3 wrote "gfx906+xnack+sram-ecc". */
bool target_parse_with_triple(const char *id, Target *target, Loc loc, Diag *diag);
/* The chip and its settings for an ISA version of code object v2; false if it is not ours. */
bool target_of_v2_version(unsigned major, unsigned minor, unsigned stepping, Target *target);
/* Whether neither turns a feature on that the other turns off. */
bool target_settings_agree(const Target *a, const Target *b);

#endif

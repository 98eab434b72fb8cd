/* Adds a finding to a folder that other runs may be adding to. */
#ifndef FRONTEND_VERIFY_MISMATCH_KEEP_H
#define FRONTEND_VERIFY_MISMATCH_KEEP_H

#include "frontend/verify/verify.h"

/* As verify_save, but the case appears whole and replaces nothing: if `name` holds another finding,
 * its folder is `name`-2, and so on. One that is there already is not kept twice. */
bool verify_keep(const Source *source, const VerifyOptions *options, Judgement *judgement,
                 const char *folder, const char *name, Arena *arena, Diag *diag);

#endif

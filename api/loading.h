/* Fills a new module from a program in any of the forms that are taken. */
#ifndef API_LOADING_H
#define API_LOADING_H

#include "api/module.h"

bool module_read(Module *module, const char *name, const void *bytes, size_t size,
                 const ModuleOptions *options, Diag *diag);

#endif

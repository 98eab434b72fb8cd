#ifndef CORE_VERSION_H
#define CORE_VERSION_H

const char *version_string(void);

#endif

/* What gcnsim adds to Jansson. */
#ifndef CORE_JSON_H
#define CORE_JSON_H

#include <jansson.h>

/* A JSON string of any bytes: if they are not UTF-8, each one past ASCII becomes '?'. */
json_t *json_text(const char *text);
/* Leaves the key out if `text` is NULL. */
void json_set_text(json_t *object, const char *key, const char *text);

#endif
